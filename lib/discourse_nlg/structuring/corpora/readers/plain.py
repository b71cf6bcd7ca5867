"""Plain texts, which have an order of sentences and no trees."""

import math
import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from discourse_nlg.common.textfiles import read_lines
from discourse_nlg.structuring.corpora.constituency import single_spaced
from discourse_nlg.structuring.corpora.readers.limits import MAX_TREE_BYTES
from discourse_nlg.structuring.corpora.readers.masking import refuse_masked
from discourse_nlg.structuring.documents import Document, as_chain


def sentences_in(lines: Sequence[str]) -> list[str]:
    """Return the sentences of `lines`. A blank line ends one, and a line break does not."""
    from sentencex import segment

    paragraphs = re.split(r"\n\s*\n", "\n".join(lines))
    sentences = (each for text in paragraphs for each in segment("en", single_spaced(text)))
    return list(filter(None, map(single_spaced, sentences)))


def read_passages(path: Path, name: str, longest: int) -> list[Document]:
    """Return a text in passages of like length, up to `longest` sentences, as chains."""
    sentences = sentences_in(read_lines(path, MAX_TREE_BYTES))
    refuse_masked(path, path.stem, sentences)
    count = math.ceil(len(sentences) / longest)
    cuts = [len(sentences) * number // count for number in range(count + 1)] if count else []
    spans = enumerate(pairwise(cuts), 1)
    return [as_chain(f"{name}#{number}", sentences[start:end]) for number, (start, end) in spans]
