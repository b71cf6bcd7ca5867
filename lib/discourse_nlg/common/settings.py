"""Typed overrides for the configuration dataclasses."""

import dataclasses
import difflib
import math
import os
import types
import typing
from collections.abc import Iterable, Mapping
from operator import ge, gt, le, lt
from typing import Annotated, Any, Literal, TypeVar

from discourse_nlg.common.errors import UserError

Config = TypeVar("Config")

_TYPE_NAMES = {int: "a whole number", float: "a number", bool: "true or false", str: "text"}
_BOUNDS = {"at_least": ge, "above": gt, "at_most": le, "below": lt}


def check_names(names: Iterable[str], known: Iterable[str]) -> None:
    """Refuse any of the parameters' `names` that is not `known`, since nothing would read it."""
    known = sorted(known)
    for name in names:
        if name not in known:
            close = difflib.get_close_matches(name.lower(), known, n=1)
            hint = f"Did you mean {close[0]!r}? " if close else ""
            raise UserError(f"unknown parameter {name!r}. {hint}Known: {', '.join(known)}")


def check_range(config: object, *names: str, **bounds: float) -> None:
    """Refuse a setting that is not None and not `at_least`, `above`, `at_most` or `below` these."""
    for name in names:
        value = getattr(config, name)
        if value is not None and not all(_BOUNDS[kind](value, bounds[kind]) for kind in bounds):
            wanted = " and ".join(f"{kind.replace('_', ' ')} {bounds[kind]}" for kind in bounds)
            raise UserError(f"parameter {name!r} must be {wanted}, not {value}")


def override(config: Config, values: Mapping[str, object]) -> Config:
    """Return a copy of the dataclass `config` with these `values`, each checked against its type.

    Text is converted, since that is how a command line gives numbers. `None` leaves a field as it
    is, so a chapter can pass on the parameters that its reader did not set; the text "none" clears
    an optional field.
    """
    hints = typing.get_type_hints(type(config), include_extras=True)
    check_names(values, hints)
    changes = {
        name: convert(name, value, hints[name])
        for name, value in values.items()
        if value is not None
    }
    return dataclasses.replace(typing.cast(Any, config), **changes)


def convert(name: str, value: object, annotation: Any) -> Any:
    """Return `value` as the type `annotation`, or raise an error about the parameter `name`."""
    if typing.get_origin(annotation) is Annotated:  # With choices that can grow at run time.
        annotation = Literal[tuple(annotation.__metadata__[0])]
    try:
        return _converted(value, annotation)
    except ValueError:
        raise UserError(
            f"parameter {name!r} must be {_described(annotation)}, not {value!r}"
        ) from None


def _converted(value: object, annotation: Any) -> Any:
    origin, options = typing.get_origin(annotation), typing.get_args(annotation)
    word = str(value).strip().lower()
    if origin in (typing.Union, types.UnionType):
        if type(None) in options and word == "none":
            return None
        (inner,) = (option for option in options if option is not type(None))
        return _converted(value, inner)
    if origin is Literal:
        return options[[str(option).lower() for option in options].index(word)]
    if annotation is bool:
        return bool(["false", "true"].index(word))
    if annotation is int:
        return int(word)
    if annotation is float and math.isfinite(float(word)):
        return float(word)
    if annotation is str and isinstance(value, str | os.PathLike):
        return os.fspath(value)
    raise ValueError(value)


def _described(annotation: Any) -> str:
    origin, options = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is Literal:
        return "one of " + ", ".join(map(str, options))
    if options:
        return " or ".join(map(_described, options))
    return _TYPE_NAMES.get(annotation, "none")
