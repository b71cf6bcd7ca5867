"""A second reader, for texts that are worded as a person would word them.

It reads a sentence whole or not at all. Where English allows several readings, it takes the one
that is kindest to the text.
"""
