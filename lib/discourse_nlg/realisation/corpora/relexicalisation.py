"""Putting phrases back in place of a delexicalised corpus's terminals.

The published phrases may not be redistributed, so they are learned from rows that exist in both
forms. Only the spelling conventions of the 2020 release are written down here.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from discourse_nlg.common.errors import UserError
from discourse_nlg.realisation.items import Item
from discourse_nlg.realisation.lexicon import Lexicon, is_content_terminal
from discourse_nlg.realisation.plans import Fact, Node, OptionalType, Plan, Relation, walk

# What the 2021 texts leave out: a gloss, and the "in" before "between 500 and 480 B.C."
_DROPPED = re.compile(r" \(or ornate\)| in(?= begin-entity0-creation-time-end)")


@dataclass(frozen=True)
class Phrase:
    """How a terminal is spelled in plans and in texts."""

    in_plan: str  # "gothic period"
    in_text: str  # "Gothic period"
    takes_article: bool = False  # Whether "the" precedes it inside a sentence.


@dataclass(frozen=True)
class Relexicaliser:
    """Replaces terminals with their phrases."""

    phrases: dict[str, Phrase]  # By terminal, as plans spell it.

    def item(self, item: Item) -> Item:
        """Return `item` with phrases in its plan and its text."""
        return Item(self.plan(item.plan), None if item.text is None else self.text(item.text))

    def plan(self, plan: Plan) -> Plan:
        """Return `plan` with phrases in place of its terminals."""
        return Plan(tuple(map(self._node, plan.children)))

    def text(self, text: str, opens_sentence: bool = True) -> str:
        """Return `text` with phrases, and with a capital first letter if it `opens_sentence`."""
        words: list[str] = []
        for token in _DROPPED.sub("", text).split():
            if token in (".", ",", ";") and words:
                # The stop of "B.C." also ends a sentence.
                words[-1] += "" if token == "." and words[-1].endswith(".") else token
            else:
                words.append(self._word(token, opens_sentence))
            opens_sentence = token == "."
        return " ".join(words)

    def unknown_terminals(self, plans: Iterable[Plan]) -> set[str]:
        """Return the terminals in `plans` for which there is no phrase."""
        arguments = {argument for plan in plans for argument in _arguments(plan)}
        return set(filter(_is_terminal, arguments - self.phrases.keys()))

    def _node(self, node: Node) -> Node:
        if isinstance(node, Relation):
            return Relation(node.name, tuple(map(self._node, node.children)))
        if not isinstance(node, Fact | OptionalType):
            return node
        subject, value = (self._phrase(name).in_plan for name in (node.subject, node.value))
        return replace(node, subject=subject, value=value)

    def _word(self, token: str, opens_sentence: bool) -> str:
        if is_content_terminal(token):
            phrase = self._phrase(_terminal_of(token))
            # The published texts open a sentence with a bare "Classical period".
            article = "the " if phrase.takes_article and not opens_sentence else ""
            token = article + phrase.in_text
        return token[0].upper() + token[1:] if opens_sentence else token

    def _phrase(self, argument: str) -> Phrase:
        if argument in self.phrases:
            return self.phrases[argument]
        if _is_terminal(argument):
            raise UserError(f"no phrase is known for the terminal {argument!r}")
        return Phrase(argument, argument)


def learn_relexicaliser(
    delexicalised: Sequence[Item], lexicalised: Sequence[Item]
) -> Relexicaliser:
    """Return each terminal's phrase, from the same rows `delexicalised` and `lexicalised`."""
    in_plans: dict[str, str] = {}
    texts: dict[str, list[str]] = defaultdict(list)
    for old, new in zip(delexicalised, lexicalised, strict=True):
        in_plans.update(zip(_arguments(old.plan), _arguments(new.plan), strict=True))
        for token in set((old.text or "").split()):
            if "-" in token or token[-1].isdigit():
                texts[_terminal_of(token)].append(new.text or "")
    return Relexicaliser(
        {
            terminal: _as_written(phrase, texts[terminal])
            for terminal, phrase in in_plans.items()
            if terminal != phrase
        }
    )


def completed(
    relexicaliser: Relexicaliser, plans: Sequence[Plan], examples: Sequence[Item], lexicon: Lexicon
) -> Relexicaliser:
    """Return `relexicaliser` with the terminals of `plans` that it lacked, from `examples`.

    A description is taken from an unaligned example that states the same predicate of the same
    subject. What no example has comes from the metrics' lexicon.
    """
    phrases = dict(relexicaliser.phrases)
    unknown = relexicaliser.unknown_terminals(plans)
    stated = {(fact.predicate, fact.subject): fact for row in examples for fact in row.plan.facts}
    listed = dict(lexicon)
    for fact in (fact for plan in plans for fact in plan.facts):
        if fact.value in phrases or fact.value not in unknown:
            continue
        describes_subject = fact.value.startswith(f"{fact.subject}_") and fact.subject in phrases
        if describes_subject and (fact.predicate, phrases[fact.subject].in_plan) in stated:
            value = stated[fact.predicate, phrases[fact.subject].in_plan].value
            phrases[fact.value] = Phrase(value, value)
        elif fact.value in listed:
            # The lexicon lists a description without its verb.
            value = ("is " if describes_subject else "") + listed[fact.value]
            phrases[fact.value] = Phrase(value.lower(), value)
    return Relexicaliser(phrases)


def _as_written(in_plan: str, texts: Sequence[str]) -> Phrase:
    """The phrase with the capitals and the article that texts most often give it."""
    pattern = re.compile(rf"(\bthe )?\b({re.escape(in_plan)})", re.IGNORECASE)
    spellings = Counter(
        (match[2], bool(match[1])) for text in texts for match in pattern.finditer(text)
    )
    return (
        Phrase(in_plan, *spellings.most_common(1)[0][0]) if spellings else Phrase(in_plan, in_plan)
    )


def _arguments(plan: Plan) -> list[str]:
    leaves = (node for node in walk(plan) if isinstance(node, Fact | OptionalType))
    return [argument for leaf in leaves for argument in (leaf.subject, leaf.value)]


def _is_terminal(argument: str) -> bool:
    is_entity = re.fullmatch(r"entity\d", argument)
    return " " not in argument and not is_entity and is_content_terminal(argument)


def _terminal_of(token: str) -> str:
    """Texts spell a terminal with hyphens, and wrap a long one as `begin-…-end`."""
    return token.removeprefix("begin-").removesuffix("-end").replace("-", "_")
