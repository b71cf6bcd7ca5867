"""Scoring any system's output files against a corpus file."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from discourse_nlg.common.errors import UserError, notice
from discourse_nlg.realisation.evaluation.facts.wording import KNOWN_PREDICATES
from discourse_nlg.realisation.evaluation.scoring import Scores, score_outputs
from discourse_nlg.realisation.items import Item, read_items
from discourse_nlg.realisation.lexicon import Lexicon, read_lexicon
from discourse_nlg.realisation.plans import SEEN_MANY, SEEN_ONE
from discourse_nlg.scoring.cleaning import visible, visible_item
from discourse_nlg.scoring.outputs import Outputs, read_outputs
from discourse_nlg.scoring.resources import default_resources, vocabulary_of


@dataclass(frozen=True)
class ScoredFile:
    """One system's outputs, with the items that they answer and their scores."""

    outputs: Outputs
    items: list[Item]  # These and the scores follow the order of `outputs.texts`.
    scores: Scores


@dataclass(frozen=True)
class Scoring:
    """Several files' scores on one corpus."""

    files: list[ScoredFile]
    signature: str  # Where the lexicon and the vocabulary came from.


def score_files(
    corpus_path: Path,
    paths: Sequence[Path],
    lexicon_path: Path | None = None,
    vocabulary_path: Path | None = None,
    column: str | None = None,
) -> Scoring:
    """Return the scores of the outputs at `paths` against the rows at `corpus_path`.

    `lexicon_path` and `vocabulary_path` replace those of the corpus that the rows come from.
    `column` names the column of texts in those of `paths` that are tables.
    """
    items = list(map(visible_item, read_items(corpus_path)))
    systems = [read_outputs(path, items, corpus_path, column) for path in paths]
    _notice_what_cannot_be_checked(items, corpus_path)
    lexicon, vocabulary, signature = _resources(items, systems, lexicon_path, vocabulary_path)
    files = []
    for outputs in systems:
        covered = [items[line - 1] for line in outputs.texts]
        scores = score_outputs(covered, list(outputs.texts.values()), lexicon, vocabulary, items)
        if scores.ignored_case:
            notice(
                f"{outputs.path}: has no capitals, or only capitals, "
                "so it is compared without regard to case"
            )
        files.append(ScoredFile(outputs, covered, scores))
    return Scoring(files, signature)


def _resources(
    items: list[Item],
    systems: list[Outputs],
    lexicon_path: Path | None,
    vocabulary_path: Path | None,
) -> tuple[Lexicon | None, frozenset[str] | None, str]:
    lexicon = read_lexicon(lexicon_path) if lexicon_path else None
    vocabulary = _read_vocabulary(vocabulary_path) if vocabulary_path else None
    if items[0].text is None:
        notice("the plans have no reference texts, so only the fact checker runs")
        return None, None, "fact checker only"
    default = "none"
    if lexicon is None or vocabulary is None:
        texts = (text for outputs in systems for text in outputs.texts.values())
        if found := default_resources(items, texts):
            default = f"{found.corpus} corpus"
            lexicon, vocabulary = lexicon or found.lexicon, vocabulary or found.vocabulary
    if lexicon is None:
        notice("RHO is null, as the rows are from no known corpus; give --lexicon")
    if vocabulary is None:
        notice(
            "lexical hallucinations are null, as the rows are from no known corpus; "
            "give --vocabulary"
        )
    signature = f"lexicon: {lexicon_path or default}; vocabulary: {vocabulary_path or default}"
    return lexicon, vocabulary, signature


def _read_vocabulary(path: Path) -> frozenset[str]:
    vocabulary = vocabulary_of(visible(item.text or "") for item in read_items(path))
    if not vocabulary:
        raise UserError(f"{path}: holds no texts to take a vocabulary from")
    return vocabulary


def _notice_what_cannot_be_checked(items: list[Item], path: Path) -> None:
    facts = [fact for item in items for fact in item.plan.facts]
    if unknown := sorted({fact.predicate for fact in facts} - KNOWN_PREDICATES):
        notice(
            f"{path}: the fact checker has no wording for {', '.join(unknown)}; it flags such a "
            "fact unless the text has its value word for word, as a verb phrase"
        )
    looks_back = any(fact.subject in (SEEN_ONE, SEEN_MANY) for fact in facts)
    if looks_back and not any(item.plan.comparisons for item in items):
        notice(
            f"{path}: its plans mention earlier exhibits but compare none, as FACTSTRUCT inputs "
            "do; the fact checker needs plans with their relations"
        )
