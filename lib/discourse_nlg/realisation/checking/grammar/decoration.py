"""What chat models put around a text: Markdown, and remarks such as "Here is a description:".

Whatever is taken out leaves spaces behind, so that offsets still point into the text as given.
"""

import re
from collections.abc import Iterable

from discourse_nlg.realisation.checking.grammar.tokens import ERAS, names_in, sentences, tokenise
from discourse_nlg.realisation.checking.interface import Span
from discourse_nlg.realisation.plans import Plan

_FENCE = re.compile(r"(?<!\S)(?:```(?:(?:plain)?text\b|markdown\b)?|[*_=]{3,}(?!\S))|```(?!\S)")
# Only in pairs, since the star of "Gallery A*" is part of the name.
_PAIR = re.compile(
    r"""(?<![\w*]) (?: (\*\*|__|[*_`"']) | (“) | ‘ ) (?=\S) .{1,2000}?
        (?<=\S) (?P<closing> (?(1) \1 | (?(2) ” | ’ ) ) ) (?![\w*])""",
    re.VERBOSE | re.DOTALL,
)
_LINE_MARKER = re.compile(r"(?<!\S)(?:[-–+*•>]|#{1,6}|\d{1,2}[.)])(?=\s+(?P<next>\S))")
_MARKUP = re.compile(r"""[*_=`"'“”‘’–+•>#]|(?<!\S)(?:-|\d\d?(?:[.)]|$))""")
#: With one of these words and none of the plan's values, a sentence is about the text itself.
_ABOUT_THE_TEXT = re.compile(
    r"(?:answer|attempt|caption|description|detail|draft|english|entry|fact|information|label|me|my"
    r"|option|output|paragraph|passage|plan|prose|reali[sz]ation|rendering|request|response|result"
    r"|rewrite|sentence|suggestion|summary|text|translation|version|wording|your)s?"
)


def without_markup(plan: Plan, text: str) -> str:
    """Return `text` without Markdown's marks, but for those in the values of `plan`."""
    masked = text
    for name in sorted(filter(_MARKUP.search, names_in(plan)), key=len, reverse=True):
        masked = re.sub(rf"(?i)(?<![^\W_]){re.escape(name)}(?![^\W_])", "x" * len(name), masked)
    masked = blanked(masked, (match.span() for match in _FENCE.finditer(masked)))
    for _ in range(3):  # As in **"_jug_"**.
        for pair in _PAIR.finditer(masked):
            opening = (pair.start(), pair.start() + len(pair["closing"]))
            masked = blanked(masked, (opening, pair.span("closing")))
    masked = _without_line_markers(masked)
    return "".join(old if new == "x" else new for old, new in zip(text, masked, strict=True))


def _without_line_markers(text: str) -> str:
    """A bullet becomes a semicolon, since it may be all that is left of the end of a line."""
    expected = set()
    for marker in _LINE_MARKER.finditer(text):
        start, mark = marker.start(), marker[0]
        opens_a_line = text[:start].rstrip()[-1:] in ".:;!?"
        if not opens_a_line and (mark not in expected or marker["next"].isdigit()):
            continue
        if mark[0].isdigit():
            expected.add(f"{int(mark[:-1]) + 1}{mark[-1]}")
            if not opens_a_line:  # It may be the end of a wrong value, so it stays to be read.
                text = f"{text[: start - 1]};{text[start:]}"
                continue
        expected.add(mark)
        stop = " " if mark == ">" else ";"  # A quotation's lines may break anywhere.
        text = blanked(text, [marker.span()], stop)
    return text


def remarks(plan: Plan, text: str) -> list[Span]:
    """Return the sentences of `text` that present it or speak of it, and are no part of `plan`."""
    found = []
    for sentence, stop in sentences(tokenise(text, plan)):
        # The stop of "B.C." may end the description.
        eras = (place for place, token in enumerate(sentence[:-1], 1) if token.word in ERAS)
        tokens = sentence[max(eras, default=0) :]
        words = [token.word for token in tokens]
        if any(token.in_value for token in tokens):
            is_remark = stop == ":" and "here" in words
        else:
            is_remark = stop == ":" or any(map(_ABOUT_THE_TEXT.fullmatch, words))
        if is_remark:
            end = text.index(":", tokens[-1].end) + 1 if stop == ":" else tokens[-1].end
            found.append((tokens[0].start, end))
    return found


def blanked(text: str, spans: Iterable[Span], mark: str = "") -> str:
    """Return `text` with `mark` and spaces in place of each of `spans`."""
    for start, end in spans:
        text = text[:start] + mark.ljust(end - start) + text[end:]
    return text
