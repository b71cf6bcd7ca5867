"""The built-in corpus: an imaginary museum of crafts, described in Methodius's plan format."""

from discourse_nlg.realisation.corpora.museum.generation import (
    MuseumItem,
    museum_corpus,
    museum_items,
    museum_relexicaliser,
)

__all__ = ["MuseumItem", "museum_corpus", "museum_items", "museum_relexicaliser"]
