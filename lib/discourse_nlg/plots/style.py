"""The look that all charts share, and the form in which a notebook holds them."""

import base64
from collections.abc import Sequence
from itertools import cycle
from typing import Any

import altair as alt
import pandas as pd
import vl_convert

from discourse_nlg.realisation.config import VARIANTS
from discourse_nlg.structuring.systems.registry import REGISTRY

VEGA_LITE = "application/vnd.vegalite.v6+json"
VEGA_LITE_VERSION = ".".join(alt.VEGALITE_VERSION.split(".")[:2])
#: Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
PALETTE = ("#0072B2", "#56B4E9", "#D55E00", "#E69F00", "#009E73", "#CC79A7", "#777777", "#000000")
BLUE, ORANGE, GREEN, GREY = PALETTE[0], PALETTE[2], PALETTE[4], PALETTE[6]
#: For text and lines on the background. The site's dark theme swaps exactly these (`book.css`).
INK, MUTED, GRID = "#222222", "#595959", "#e6e6e6"
#: The `usermeta` of a drawing whose marks are placed in pixels, which the site must not resize.
FIXED_SIZE = {"fixed": True}
# From Paul Tol's muted scheme, for when the book's palette is used up.
_MORE_COLOURS = ("#44AA99", "#CC6677", "#117733", "#88CCEE", "#DDCC77")


def variant_colour(variants: Sequence[str] = VARIANTS) -> alt.Color:
    """Blues for trees and oranges for flat input. The darker of each pair has the relations."""
    colours = dict(zip(map(str, VARIANTS), PALETTE, strict=False))
    scale = alt.Scale(domain=list(variants), range=[colours[name] for name in variants])
    return alt.Color("variant:N", scale=scale, title="Variant")


def use_book_style() -> None:
    """Call once in a chapter. Give each chart a `description`, which becomes its alt text."""
    alt.theme.register("discourse_nlg", enable=True)(_theme)
    alt.renderers.register("discourse_nlg", _outputs)
    alt.renderers.enable("discourse_nlg")
    # Tables then print whole, and the same on any terminal, for nbval to compare.
    pd.set_option("display.max_colwidth", None, "display.max_columns", None, "display.width", 200)


def system_colour(rows: pd.DataFrame) -> alt.Color:
    """The colours of the systems that occur in `rows`."""
    taken = {spec.colour for spec in REGISTRY.values()}
    spare = cycle([colour for colour in (*PALETTE, *_MORE_COLOURS) if colour not in taken])
    colours = {spec.label: spec.colour or next(spare) for spec in REGISTRY.values()}
    shown = {name: colour for name, colour in colours.items() if name in set(rows["system"])}
    return alt.Color("system:N", title=None).scale(domain=list(shown), range=list(shown.values()))


def _theme() -> dict[str, Any]:
    labels = {"labelFontSize": 12, "titleFontSize": 12, "labelColor": INK, "titleColor": INK}
    return {
        "config": {
            "background": "white",
            "view": {"continuousWidth": 520, "continuousHeight": 280, "stroke": None},
            "range": {"category": list(PALETTE)},
            "mark": {"color": PALETTE[0]},
            "text": {"color": INK, "fontSize": 12},
            "title": {"anchor": "start", "fontSize": 15, "color": INK, "offset": 12}
            | {"subtitleColor": MUTED, "subtitleFontSize": 12},
            "axis": labels | {"gridColor": GRID, "labelLimit": 0},
            "legend": labels | {"orient": "bottom", "labelLimit": 0},
            "header": labels | {"labelFontSize": 13, "labelFontWeight": "bold"},
        }
    }


def _outputs(spec: dict[str, Any], **_: Any) -> dict[str, Any]:
    """The specification, which the site draws, and a picture for a viewer that cannot.

    Altair's own HTML is left out: it needs a CDN, and is blank in a notebook that is not trusted.
    """
    picture = vl_convert.vegalite_to_png(spec, vl_version=VEGA_LITE_VERSION)
    return {VEGA_LITE: spec, "image/png": base64.b64encode(picture).decode()}
