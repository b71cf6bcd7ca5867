"""Reading WebNLG's XML, in its original form or enriched with plans."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from discourse_nlg.common.errors import UserError
from discourse_nlg.common.textfiles import read_text
from discourse_nlg.realisation.planning import plan_of, shuffled
from discourse_nlg.realisation.plans import BareFacts, Plan
from discourse_nlg.realisation.reading.brackets import PlanError
from discourse_nlg.realisation.reading.notations import bare_triples, triple_fact

MAX_XML_BYTES = 128 * 2**20
MAX_TRIPLES = 100  # Of one entry. WebNLG's have up to seven.


class Entry(NamedTuple):
    """A set of triples, with its texts."""

    number: int  # From its `eid`.
    facts: BareFacts  # Shuffled, since the order in the files is often a text's.
    texts: tuple[str, ...]
    plans: tuple[Plan | None, ...]  # For each text, its plan if that has every triple once.


def is_xml(path: Path) -> bool:
    """Return whether `path` is an XML file, or a folder with some."""
    return bool(_files(path))


def read_entries(path: Path) -> list[Entry]:
    """Return the entries of the file at `path`, or of all XML files in that folder."""
    return entries_in(_files(path))


def entries_in(files: list[Path]) -> list[Entry]:
    """Return the entries of `files`: in order of `eid` if that numbers them across the files."""
    entries = [entry for file in files for entry in _read_file(file)]
    if len(files) > 1 and len({entry.number for entry in entries}) == len(entries):
        entries.sort(key=lambda entry: entry.number)
    return entries


def _files(path: Path) -> list[Path]:
    found = sorted(path.rglob("[!.]*")) if path.is_dir() else [path]
    return [file for file in found if file.suffix.lower() == ".xml"]


def _read_file(path: Path) -> Iterator[Entry]:
    try:
        root = ElementTree.fromstring(read_text(path, MAX_XML_BYTES).lstrip())
    except (ParseError, DefusedXmlException) as error:
        raise UserError(f"{path}: not valid XML ({error})") from None
    if not (elements := list(root.iter("entry"))):
        raise UserError(f"{path}: has no <entry>, so it is not in WebNLG's format")
    for place, element in enumerate(elements, 1):
        try:
            yield _entry(element)
        except PlanError as error:
            raise PlanError(f"{path}, entry {place}: {error}") from None


def _entry(element: Element) -> Entry:
    facts = bare_triples(_texts(element.iter("mtriple"))).facts
    if not 0 < len(facts) <= MAX_TRIPLES:
        raise PlanError(f"has {len(facts)} of <mtriple>, and needs from 1 to {MAX_TRIPLES}")
    texts, plans = [], []
    # A release with Russian has each English text beside its translation.
    languages = {lex.get("lang") or "en" for lex in element.iter("lex")}
    if len(languages) > 1:
        raise PlanError(f"has texts in {' and '.join(sorted(languages))}; keep one language")
    for lex in element.iter("lex"):
        if text := " ".join((lex.findtext("text") or lex.text or "").split()):
            written = (_texts(each.iter("striple")) for each in lex.iter("sentence"))
            sentences = [list(map(triple_fact, some)) for some in written if some]
            plan = plan_of(sentences)
            texts.append(text)
            plans.append(plan if Counter(plan.facts) == Counter(facts) else None)
    number = re.search(r"\d{1,9}", element.get("eid", ""))
    return Entry(int(number[0]) if number else 0, shuffled(facts), tuple(texts), tuple(plans))


def _texts(elements: Iterable[Element]) -> list[str]:
    return [element.text or "" for element in elements]
