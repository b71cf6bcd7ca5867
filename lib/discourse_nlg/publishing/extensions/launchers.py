"""A Sphinx extension that offers Binder only on chapters that fit in its 2 GB of memory."""

from typing import Any

from discourse_nlg.publishing.chapters import chapter_names, read_script, trains_models

_AFTER_THE_THEME = 502  # sphinx-book-theme adds its buttons at 501.


def setup(app: Any) -> dict[str, bool]:
    """Register the extension with the Sphinx `app`."""
    app.connect("html-page-context", _without_binder, priority=_AFTER_THE_THEME)
    return {"parallel_read_safe": True}


def _without_binder(_app: Any, page: str, _template: str, context: Any, _tree: Any) -> None:
    if page in chapter_names() and trains_models(read_script(page)):
        for group in context.get("header_buttons", ()):
            if "buttons" in group:
                group["buttons"] = [each for each in group["buttons"] if each["text"] != "Binder"]
