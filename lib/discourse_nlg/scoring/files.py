"""Scoring any system's outputs against a corpus's rows."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from discourse_nlg.common.errors import UserError, notice
from discourse_nlg.common.tables import Source, path_of
from discourse_nlg.realisation.checking.grammar.adapter import UNJUDGED
from discourse_nlg.realisation.checking.grammar.wording import KNOWN_PREDICATES
from discourse_nlg.realisation.checking.interface import Checker, Context
from discourse_nlg.realisation.checking.registry import GRAMMAR, VALUES, new_checker
from discourse_nlg.realisation.corpora.splits import Corpus
from discourse_nlg.realisation.description import Description
from discourse_nlg.realisation.evaluation.overlap import OverlapSettings, overlap_scores
from discourse_nlg.realisation.evaluation.scoring import (
    Scores,
    has_one_case,
    paper_scores,
    with_verdicts,
)
from discourse_nlg.realisation.items import Item
from discourse_nlg.realisation.lexicon import Lexicon
from discourse_nlg.realisation.plans import SEEN_MANY, SEEN_ONE
from discourse_nlg.realisation.reading.columns import Layout
from discourse_nlg.realisation.reading.lexicon import read_lexicon
from discourse_nlg.realisation.reading.references import with_parallel_references
from discourse_nlg.realisation.reading.rows import read_inputs, read_items
from discourse_nlg.scoring.reading.cleaning import visible, visible_item
from discourse_nlg.scoring.reading.outputs import Outputs, read_outputs
from discourse_nlg.scoring.resources import default_resources, vocabulary_of

_MANY_UNJUDGED = 0.1  # Of a file's texts. A model that writes like the corpus has fewer.


@dataclass(frozen=True)
class Options:
    """What `score` and `compare` may be told. Their own arguments say what each means."""

    own: Corpus | None  # The corpus that the rows are from, unless that is a museum's.
    layout: Layout
    references: Sequence[Source]
    lexicon: Path | None
    vocabulary: Path | None
    column: str | None
    trust_order: bool
    overlap: OverlapSettings
    checker: str | None


@dataclass(frozen=True)
class ScoredFile:
    """One system's outputs, with the items that they answer and their scores."""

    outputs: Outputs
    items: list[Item]  # These and the scores follow the order of `outputs.texts`.
    scores: Scores


@dataclass(frozen=True)
class Scoring:
    """Several files' scores on one corpus, all under the same settings."""

    files: list[ScoredFile]
    signature: str  # Where the lexicon and the vocabulary came from.
    items: list[Item]  # All the rows of the corpus.
    overlap: OverlapSettings

    def part(self, file: ScoredFile, lines: Sequence[int], with_overlap: bool = False) -> Scores:
        """Return the scores of `file` on these `lines` alone, `with_overlap` as BLEU and chrF."""
        rows = dict(zip(file.outputs.texts, file.scores.per_item, strict=True))
        items, texts = [self.items[n - 1] for n in lines], [file.outputs.texts[n] for n in lines]
        overall = overlap_scores(items, texts, self.items, self.overlap) if with_overlap else {}
        return replace(file.scores, per_item=[rows[line] for line in lines], overall=overall)


def score_files(corpus: Source | None, sources: Sequence[Source], options: Options) -> Scoring:
    """Return the scores of the outputs in `sources` against the rows of `corpus`."""
    own, overlap = options.own, options.overlap
    if any(each is corpus or _is_same_file(each, corpus) for each in sources):
        options = replace(options, layout=replace(options.layout, has_outputs=True))
    name, items, description = _rows(corpus, options)
    systems = [_outputs(source, n, items, name, options) for n, source in enumerate(sources, 1)]
    if own:
        lowercase, tokenize = overlap.lowercase or own.lowercase, overlap.tokenize or own.tokenize
        overlap = replace(overlap, lowercase=lowercase, tokenize=tokenize)
    context = Context([*items, *(own.items if own else ())], overlap.tokenize)
    checkers = _checkers(options.checker, description, context, name)
    lexicon, vocabulary, signature = _resources(items, systems, description, options)
    # In a file of one case, RHO would count every name. What one row is forgiven, all rows are.
    ignore_case = overlap.lowercase or any(has_one_case(each.texts.values()) for each in systems)
    files = []
    for outputs in systems:
        covered, texts = [items[line - 1] for line in outputs.texts], list(outputs.texts.values())
        scores = paper_scores(covered, texts, lexicon, vocabulary, description, ignore_case)
        for checker in checkers:
            scores = with_verdicts(scores, checker, covered, texts)
        scores = replace(scores, overall=overlap_scores(covered, texts, items, overlap))
        notice_reading(outputs.name, texts, scores.totals)
        files.append(ScoredFile(outputs, covered, scores))
    if lexicon and ignore_case:
        signature += "; RHO ignores letter case"
    return Scoring(files, signature, items, overlap)


def notice_reading(name: str, texts: Collection[str], totals: dict[str, object]) -> None:
    """Say what a reader of the `totals` of the `texts` called `name` might not expect."""
    if has_one_case(texts) and "case:mixed" in str(totals.get("chrf_signature")):
        notice(
            f"{name}: has no capitals, or only capitals, which BLEU and chrF count against it. To "
            "ignore letter case for every system, give --lowercase, or put lowercase = true in "
            "corpus.toml"
        )
    if isinstance(unjudged := totals[UNJUDGED], int) and unjudged > _MANY_UNJUDGED * len(texts):
        notice(
            f"{name}: {unjudged} of {len(texts)} texts are unjudged, since the fact "
            "checker cannot read all their wording. They count in faulty_items, but may be true"
        )


def _is_same_file(one: object, other: object) -> bool:
    first, second = path_of(one), path_of(other)
    return bool(first and second and first.resolve() == second.resolve())


def _rows(corpus: Source | None, options: Options) -> tuple[str, list[Item], Description]:
    own, items = options.own, None
    name, description = "the references", Description()
    if corpus is not None:
        inputs = read_inputs(corpus, own.description if own else None, options.layout)
        name, items, description = inputs.table.name, inputs.items, inputs.description
    if options.references:
        items = with_parallel_references(items, options.references)
    if items is None:
        raise UserError("with no corpus, give the files of references with --references")
    if 0 < (bare := sum(item.text is None for item in items)) < len(items):
        notice(f"{name}: {bare} of the {len(items)} entries have no reference, and are not scored")
    # An exported plan has lost its category, which its corpus still knows.
    known = {frozenset(i.plan.facts): i.category for i in own.items if i.category} if own else {}
    items = [replace(i, category=i.category or known.get(frozenset(i.plan.facts))) for i in items]
    return name, list(map(visible_item, items)), description


def _outputs(
    source: Source, number: int, items: list[Item], corpus: str, options: Options
) -> Outputs:
    # A pandas series has a name.
    name = None if path_of(source) or hasattr(source, "columns") else getattr(source, "name", None)
    outputs = read_outputs(
        source, items, corpus, options.column, options.trust_order, str(name or f"outputs {number}")
    )
    if not any(item.texts for item in items):
        return outputs
    if not (texts := {n: text for n, text in outputs.texts.items() if items[n - 1].texts}):
        raise UserError(f"{outputs.name}: answers only entries that have no reference")
    return outputs._replace(texts=texts)


def _checkers(
    asked: str | None, description: Description, context: Context, corpus: str
) -> list[Checker]:
    """The one that was `asked` for, or else the corpus's own, and then the check of values."""
    if not context.items[0].plan.children:
        if asked:
            raise UserError("a checker needs the inputs, and only references were given")
        return []
    checker = new_checker(asked or description.checker, context)
    if checker.name == GRAMMAR:
        if not description.about_exhibits:
            raise UserError(f"{corpus}: the checker {GRAMMAR} reads only a museum's texts")
        _notice_what_cannot_be_checked(context.items, corpus)
    return [checker] if checker.name == VALUES else [checker, new_checker(VALUES, context)]


def _resources(
    items: list[Item], systems: list[Outputs], description: Description, options: Options
) -> tuple[Lexicon | None, frozenset[str] | None, str]:
    own, is_museum = options.own, description.about_exhibits and not options.own
    lexicon = read_lexicon(options.lexicon) if options.lexicon else None
    vocabulary = _read_vocabulary(options.vocabulary, not is_museum) if options.vocabulary else None
    if not any(item.texts for item in items):
        has_checker = (options.checker or description.checker) != VALUES
        checked = "facts and values" if has_checker else "values"
        notice(f"the plans have no reference texts, so only {checked} are checked")
        return None, None, f"{checked} only"
    default = "none"
    if own:
        default = f"{own.name} corpus"
        lexicon, vocabulary = lexicon or own.lexicon or None, vocabulary or own.vocabulary
    elif is_museum and (lexicon is None or vocabulary is None):
        texts = (text for outputs in systems for text in outputs.texts.values())
        if found := default_resources(items, texts):
            default = f"{found.corpus} corpus"
            lexicon, vocabulary = lexicon or found.lexicon, vocabulary or found.vocabulary
    if is_museum and lexicon is None:
        notice("RHO is null, as the rows are from no known corpus; give --lexicon")
    if is_museum and vocabulary is None:
        notice(
            "lexical hallucinations are null, as the rows are from no known corpus; "
            "give --vocabulary"
        )
    sources = options.lexicon or default, options.vocabulary or default
    return lexicon, vocabulary, "lexicon: {}; vocabulary: {}".format(*sources)


def _read_vocabulary(path: Path, any_labels: bool) -> frozenset[str]:
    vocabulary = vocabulary_of(
        visible(t) for item in read_items(path, any_labels) for t in item.texts
    )
    if not vocabulary:
        raise UserError(f"{path}: holds no texts to take a vocabulary from")
    return vocabulary


def _notice_what_cannot_be_checked(items: Sequence[Item], path: str) -> None:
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
