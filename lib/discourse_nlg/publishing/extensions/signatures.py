"""Shortens the API page's entries for dataclasses and named tuples.

Sphinx cannot read a dataclass's defaults from the source, so it prints each one's whole `repr`.
"""

from dataclasses import is_dataclass
from inspect import Parameter
from typing import Annotated, Any, get_args, get_origin

from sphinx.util.inspect import DefaultValue, signature, stringify_signature


def setup(app: Any) -> dict[str, bool]:
    """Register the extension with the Sphinx `app`."""
    app.setup_extension("sphinx.ext.autodoc")
    app.connect("autodoc-process-signature", _short_signature)
    app.connect("autodoc-skip-member", _skip_bare_fields)
    return {"parallel_read_safe": True}


def _skip_bare_fields(_app: Any, _what: str, _name: str, thing: Any, *_: Any) -> bool | None:
    """A named tuple's signature already shows them. None leaves the choice to Sphinx."""
    return str(thing.__doc__).startswith("Alias for field number") or None


def _short_signature(_app: Any, what: str, _name: str, thing: Any, *_: Any) -> Any:
    if what != "class" or not is_dataclass(thing):
        return None
    whole = signature(thing)
    short = whole.replace(parameters=list(map(_shortened, whole.parameters.values())))
    text = stringify_signature(short, show_return_annotation=False, unqualified_typehints=True)
    return text, None


def _shortened(parameter: Parameter) -> Parameter:
    if get_origin(parameter.annotation) is Annotated:  # It holds a whole registry of systems.
        parameter = parameter.replace(annotation=get_args(parameter.annotation)[0])
    default = parameter.default
    if default is parameter.empty or isinstance(default, str | int | float | tuple | None):
        return parameter
    return parameter.replace(default=DefaultValue("..."))
