"""Plans in our own notation, which is Methodius's: labelled brackets."""

import re
from contextlib import suppress
from itertools import accumulate, groupby

from discourse_nlg.common.errors import UserError
from discourse_nlg.realisation.plans import (
    ADDITIVE_FLAG,
    COMPARISONS,
    ENTITIES,
    RELATIONS,
    BareFacts,
    Branch,
    Fact,
    Node,
    OptionalType,
    Plan,
    Relation,
    Value,
)

MAX_DEPTH = 50
MAX_CHARACTERS = 50_000

# A bracket after a backslash belongs to a word.
_TOKEN = re.compile(r"\[[^\s\[\]]*|\]|(?:\\[\[\]]|[^\s\[\]])+")


class PlanError(UserError):
    """A text that is not a well-formed plan."""


def parse_plan(text: str) -> Plan:
    """Return the plan in `text`. Labels and entities may be in any case; values keep theirs."""
    label, content = _brackets(_tokens(text))
    if label != "[__content_plan":
        raise PlanError(f"a plan starts with [__content_plan, not with {label}. {_OTHER_LABELS}")
    plan = Plan(_children(label, content))
    if not plan.facts:
        raise PlanError("the plan holds no fact")
    return plan


def parse_any_plan(text: str) -> Plan:
    """Return the plan in `text`, which is one or more bracketed trees with any labels.

    Facts, optional types and relations are recognised wherever they have Methodius's form.
    """
    tokens = _tokens(text)
    if not tokens or not tokens[0].startswith("["):
        raise PlanError(f"a plan starts with a bracket, not with {text.strip()[:40]!r}")
    depths = accumulate((token[0] == "[") - (token == "]") for token in tokens)
    for token, depth in zip(tokens, depths, strict=True):
        if not depth and token[0] not in "[]":
            # Or a text after the wrong separator would pass for part of its plan.
            raise PlanError(
                f"{token[:40]!r} stands outside the plan's brackets. "
                "In a .tsv file, only a tab separates a plan from its text"
            )
    if tokens[0].lower() != "[__content_plan":
        tokens = ["[__content_plan", *tokens, "]"]
    plan = Plan(_any_children(_brackets(tokens)[1]))
    if not plan.children:
        raise PlanError("the plan is empty")
    return plan


def parse_plan_or_facts(text: str) -> Plan:
    """As `parse_plan(text)`, or the same nodes with no plan or relation around them."""
    if not text.lstrip().lower().startswith(("[__fact_", "[__optional_type")):
        return parse_plan(text)
    nodes = parse_plan(f"[__content_plan {text} ]").children
    if any(isinstance(node, Relation) for node in nodes):
        raise PlanError("bare facts have no relations; to give some, wrap all in [__content_plan")
    return BareFacts(nodes)


_OTHER_LABELS = "Other labels need --corpus FOLDER"
_Bracket = tuple[str, list["_Bracket | str"]]


def _tokens(text: str) -> list[str]:
    if len(text) > MAX_CHARACTERS:
        raise PlanError(f"the plan is longer than the limit of {MAX_CHARACTERS:,} characters")
    return _TOKEN.findall(text)


def _brackets(tokens: list[str]) -> _Bracket:
    if not tokens or not tokens[0].startswith("["):
        found = repr(tokens[0][:40]) if tokens else "nothing"
        raise PlanError(f"a plan starts with [__content_plan, not with {found}")
    unclosed: list[_Bracket] = []
    for position, token in enumerate(tokens, 1):
        if token == "]":
            bracket = unclosed.pop()
            if unclosed:
                unclosed[-1][1].append(bracket)
            elif position == len(tokens):
                return bracket
            else:
                raise PlanError(
                    f"unbalanced plan: it closes at token {position}, "
                    f"but {tokens[position][:40]!r} follows"
                )
        elif token[0] != "[":
            unclosed[-1][1].append(token.replace("\\[", "[").replace("\\]", "]"))
        elif len(unclosed) == MAX_DEPTH:
            raise PlanError(f"the plan nests deeper than the limit of {MAX_DEPTH} levels")
        else:
            unclosed.append((token.lower(), []))
    raise PlanError(f"unbalanced plan: {len(unclosed)} more '[' than ']'")


def _children(label: str, content: list[_Bracket | str]) -> tuple[Node, ...]:
    nodes = []
    for part in content:
        if isinstance(part, str):
            raise PlanError(f"the word {part[:40]!r} stands in {label}, outside any argument")
        nodes.append(_node(*part))
    return tuple(nodes)


def _any_children(content: list[_Bracket | str]) -> tuple[Node, ...]:
    nodes: list[Node] = []
    for are_words, run in groupby(content, key=lambda part: isinstance(part, str)):
        if are_words:
            nodes.append(Value(" ".join(map(str, run))))
        else:
            nodes += [_any_node(*part) for part in run if not isinstance(part, str)]
    return tuple(nodes)


def _any_node(label: str, content: list[_Bracket | str]) -> Node:
    if label == "[":
        raise PlanError("a label must follow its bracket with no space, as in [city Oslo ]")
    if label.startswith("[__rst_"):
        return Relation(label.removeprefix("[__rst_"), _any_children(content))
    if label.startswith(("[__fact_", "[__optional_type")):
        with suppress(PlanError):  # With other arguments, it is a node like any other.
            return _node(label, content)
    return Branch(label[1:], _any_children(content))


def _node(label: str, content: list[_Bracket | str]) -> Node:
    if label.startswith("[__fact_") and label != "[__fact_":
        additive = bool(content) and str(content[0]).lower() == ADDITIVE_FLAG
        subject, value = _two_arguments(label, content[1:] if additive else content)
        return Fact(label.removeprefix("[__fact_"), subject, value, additive)
    if label == "[__optional_type":
        return OptionalType(*_two_arguments(label, content))
    name = label.removeprefix("[__rst_")
    if name not in RELATIONS:
        relations = ", ".join(f"[__rst_{relation}" for relation in RELATIONS)
        raise PlanError(
            f"unexpected node {label[:40]}; expected [__fact_…, [__optional_type, {relations}. "
            + _OTHER_LABELS
        )
    children = _children(label, content)
    if not children:
        raise PlanError(f"{label} is empty")
    if name in COMPARISONS and len(children) != 2:
        raise PlanError(f"{label} compares two sides, but has {len(children)}")
    return Relation(name, children)


def _two_arguments(label: str, content: list[_Bracket | str]) -> tuple[str, str]:
    if [part[0] for part in content] != ["[__arg1", "[__arg2"]:
        raise PlanError(f"{label} must hold [__arg1 … ] and then [__arg2 … ], and nothing else")
    phrases = []
    for argument, words in ((part[0], part[1]) for part in content):
        plain_words = [word for word in words if isinstance(word, str)]
        if not words or len(plain_words) != len(words):
            raise PlanError(f"{argument} of {label} must hold one or more plain words")
        phrases.append(" ".join(plain_words))
    subject, value = phrases
    return (subject.lower() if subject.lower() in ENTITIES else subject), value
