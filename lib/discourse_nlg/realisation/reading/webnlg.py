"""Reading WebNLG's XML, in its original form or enriched with plans."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from discourse_nlg.common.errors import UserError
from discourse_nlg.common.textfiles import read_text
from discourse_nlg.realisation.items import Item
from discourse_nlg.realisation.planning import plan_of, shuffled
from discourse_nlg.realisation.reading.brackets import PlanError
from discourse_nlg.realisation.reading.notations import as_in_webnlg, bare_facts, triple_fact

MAX_XML_BYTES = 128 * 2**20


def xml_files(path: Path) -> list[Path]:
    """Return `path` if it is an XML file, or else all those in that folder."""
    found = sorted(path.rglob("[!.]*")) if path.is_dir() else [path]
    return [file for file in found if file.suffix.lower() == ".xml"]


def entries_in(
    files: list[Path], language: str | None = None, with_texts: bool = True
) -> list[Item]:
    """Return the entries of `files`: in order of `eid` if that numbers them across the files.

    Their references are the texts in this `language`, which may be None if there is only one.
    """
    entries = [entry for file in files for entry in _elements(file)]
    if len(files) > 1 and len({_number(element) for _, element in entries}) == len(entries):
        entries.sort(key=lambda entry: _number(entry[1]))
    present = sorted({_language(lex) for _, element in entries for lex in element.iter("lex")})
    wanted = [language.strip().lower()] if language else present
    if with_texts and present and (wanted[1:] or wanted[0] not in present):
        raise UserError(
            f"{files[0]}: has texts in {' and '.join(present)}; name one with --language, or as "
            "language in corpus.toml"
        )
    items = []
    for number, (where, element) in enumerate(entries, 1):
        texts = [lex for lex in element.iter("lex") if with_texts and _language(lex) in wanted]
        try:
            items.append(replace(_item(element, texts), entry=number))
        except PlanError as error:
            raise PlanError(f"{where}: {error}") from None
    return items


def _elements(path: Path) -> Iterator[tuple[str, Element]]:
    try:
        root = ElementTree.fromstring(read_text(path, MAX_XML_BYTES).lstrip())
    except (ParseError, DefusedXmlException) as error:
        raise UserError(f"{path}: not valid XML ({error})") from None
    if not (elements := list(root.iter("entry"))):
        raise UserError(f"{path}: has no <entry>, so it is not in WebNLG's format")
    return ((f"{path}, entry {place}", element) for place, element in enumerate(elements, 1))


def _item(entry: Element, lexes: list[Element]) -> Item:
    if not (triples := [_text(each) for each in entry.iter("mtriple")]):
        raise PlanError("has 0 of <mtriple>")
    facts = bare_facts(triples, as_in_webnlg).facts
    texts, plans = [], []
    for lex in lexes:
        is_enriched = any(child.tag in ("text", "sortedtripleset") for child in lex)
        words = "".join(map(_text, lex.findall("text"))) if is_enriched else _text(lex)
        if text := " ".join(words.split()):
            written = ([*map(_text, each.iter("striple"))] for each in lex.iter("sentence"))
            plan = plan_of([triple_fact(t, as_in_webnlg) for t in some] for some in written if some)
            texts.append(text)
            plans.append(plan if Counter(plan.facts) == Counter(facts) else None)
    return Item(
        shuffled(facts),  # The order in the files is often a text's.
        next(iter(texts), None),
        tuple(texts[1:]),
        tuple(plans),
        category=entry.get("category"),
    )


def _text(element: Element) -> str:
    return "".join(element.itertext())


def _language(lex: Element) -> str:
    named = lex.get("lang") or lex.get("{http://www.w3.org/XML/1998/namespace}lang")
    return (named or "en").lower()


def _number(entry: Element) -> int:
    number = re.search(r"\d{1,9}", entry.get("eid", ""))
    return int(number[0]) if number else 0
