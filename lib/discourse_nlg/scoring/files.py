"""Scoring any system's output files against a corpus file."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from discourse_nlg.common.errors import UserError, notice
from discourse_nlg.realisation.checking.grammar.wording import KNOWN_PREDICATES
from discourse_nlg.realisation.corpora.folders import corpus_of_file, notice_null_metrics
from discourse_nlg.realisation.corpora.lexicon import Lexicon, read_lexicon
from discourse_nlg.realisation.corpora.splits import Corpus
from discourse_nlg.realisation.description import MUSEUM
from discourse_nlg.realisation.evaluation.scoring import (
    UNJUDGED,
    Scores,
    has_one_case,
    score_outputs,
    with_general_metrics,
)
from discourse_nlg.realisation.evaluation.values import ValueChecker
from discourse_nlg.realisation.items import Item
from discourse_nlg.realisation.plans import SEEN_MANY, SEEN_ONE
from discourse_nlg.realisation.reading.rows import has_other_notation, read_items
from discourse_nlg.scoring.reading.cleaning import visible, visible_item
from discourse_nlg.scoring.reading.outputs import Outputs, read_outputs
from discourse_nlg.scoring.resources import default_resources, vocabulary_of

_MANY_UNJUDGED = 0.1  # Of a file's texts. A model that writes like the corpus has fewer.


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
    items: list[Item]  # All the rows of the corpus.
    tokenize: str | None


def score_files(
    corpus_path: Path,
    paths: Sequence[Path],
    lexicon_path: Path | None = None,
    vocabulary_path: Path | None = None,
    column: str | None = None,
    own: Corpus | None = None,
    *,
    trust_order: bool = False,
    lowercase: bool = False,
    tokenize: str | None = None,
) -> Scoring:
    """Return the scores of the outputs at `paths` against the rows at `corpus_path`.

    `lexicon_path` and `vocabulary_path` replace those of the corpus that the rows come from.
    The rows are from a museum corpus, or else from a user's `own`. `column` and `trust_order` are
    as for `read_outputs`, and `lowercase` and `tokenize` are sacreBLEU's.
    """
    if own is None and has_other_notation(corpus_path):
        own = corpus_of_file(corpus_path)
    description = own.description if own else MUSEUM
    items = list(
        map(visible_item, read_items(corpus_path, any_labels=not description.about_exhibits))
    )
    systems = [read_outputs(path, items, corpus_path, column, trust_order) for path in paths]
    if own:
        notice_null_metrics(own, has_lexicon=bool(lexicon_path))
    if "faulty_items" in description.metrics:
        _notice_what_cannot_be_checked(items, corpus_path)
    lexicon, vocabulary, signature = _resources(items, systems, lexicon_path, vocabulary_path, own)
    context = [*items, *(own.items if own else ())]
    tokenize = tokenize or (own.tokenize if own else None)
    checker, files = ValueChecker(context, tokenize), []
    for outputs in systems:
        covered = [items[line - 1] for line in outputs.texts]
        texts = list(outputs.texts.values())
        scores = score_outputs(covered, texts, lexicon, vocabulary, context, description)
        scores = with_general_metrics(scores, items, outputs.texts, checker, lowercase, tokenize)
        notice_reading(outputs.path, texts, scores.totals[UNJUDGED])
        files.append(ScoredFile(outputs, covered, scores))
    return Scoring(files, signature, items, tokenize)


def notice_reading(path: Path, texts: Collection[str], unjudged: float | None) -> None:
    """Say if the `texts` of the file at `path` have one letter case, or many are `unjudged`."""
    if has_one_case(texts):
        notice(
            f"{path}: has no capitals, or only capitals, so every metric, BLEU and chrF included, "
            "compares it without regard to case"
        )
    if unjudged and unjudged > _MANY_UNJUDGED * len(texts):
        notice(
            f"{path}: {unjudged} of {len(texts)} texts are unjudged, since the fact "
            "checker cannot read all their wording. They count in faulty_items, but may be true"
        )


def _resources(
    items: list[Item],
    systems: list[Outputs],
    lexicon_path: Path | None,
    vocabulary_path: Path | None,
    own: Corpus | None,
) -> tuple[Lexicon | None, frozenset[str] | None, str]:
    lexicon = read_lexicon(lexicon_path) if lexicon_path else None
    vocabulary = (
        _read_vocabulary(vocabulary_path, any_labels=bool(own)) if vocabulary_path else None
    )
    if items[0].text is None:
        has_checker = not own or "faulty_items" in own.metrics
        checked = "facts and values" if has_checker else "values"
        notice(f"the plans have no reference texts, so only {checked} are checked")
        return None, None, "fact checker only" if has_checker else "values only"
    default = "none"
    if own and own.train:
        default = f"{own.name} corpus"
        lexicon, vocabulary = lexicon or own.lexicon or None, vocabulary or own.vocabulary
    elif not own and (lexicon is None or vocabulary is None):
        texts = (text for outputs in systems for text in outputs.texts.values())
        if found := default_resources(items, texts):
            default = f"{found.corpus} corpus"
            lexicon, vocabulary = lexicon or found.lexicon, vocabulary or found.vocabulary
    if lexicon is None and not own:
        notice("RHO is null, as the rows are from no known corpus; give --lexicon")
    if vocabulary is None:
        notice(
            "lexical hallucinations are null, as the rows are from no known corpus; "
            "give --vocabulary"
        )
    signature = f"lexicon: {lexicon_path or default}; vocabulary: {vocabulary_path or default}"
    return lexicon, vocabulary, signature


def _read_vocabulary(path: Path, any_labels: bool) -> frozenset[str]:
    vocabulary = vocabulary_of(
        visible(t) for item in read_items(path, any_labels) for t in item.texts
    )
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
