"""Writing texts with a saved realiser. Each function imports its work when it is called."""

from typing import TYPE_CHECKING, Any

from discourse_nlg.api.paths import PathLike
from discourse_nlg.common.tables import Source

if TYPE_CHECKING:
    from discourse_nlg.realisation.systems.interface import System
    from discourse_nlg.structuring.systems.models import Model

    LoadedOrSaved = System | PathLike  # On the API page, `System` could be either part's.


def realise(
    model: "LoadedOrSaved",
    plans: Source,
    planner: "PathLike | Model | None" = None,
    **overrides: object,
) -> list[str]:
    """Write a text for each plan, or set of bare facts.

    Each text is checked, and a faulty one gives way to the best of the beam's others that is not.
    A notice names each line that is still faulty.

    Args:
        model: The folder of a saved realiser, or its name on Hugging Face. To use one many times,
            load it once with `load_system`, and give that.
        plans: A file, a list or a data frame.
        planner: A structurer that arranges bare facts into plans, or its folder.
        overrides: Settings in place of the model's own, such as `beam` or `max_output_tokens`.
            Also `checker` and `input_column`, as for `score`.

    Returns:
        The texts, in the order of the plans.

    >>> import discourse_nlg as dn
    >>> from discourse_nlg.realisation import load_system
    >>> _ = dn.train("realiser", "baseline", corpus="builtin", system="template")
    >>> model = load_system("baseline")
    >>> dn.realise(model, ["[__fact_type [__arg1 entity0 ] [__arg2 jug ] ]"])
    ['this jug is a jug.']
    """
    return [each["text"] for each in realise_checked(model, plans, planner, **overrides)]


def realise_checked(
    model: "LoadedOrSaved",
    plans: Source,
    planner: "PathLike | Model | None" = None,
    **overrides: object,
) -> list[dict[str, Any]]:
    """As `realise`, but give each `text` with its `verdict` and `faults`.

    The verdict is "clean", "wrong" or "unjudged". Outside museums only the values are looked for,
    and it is "flagged" or "unchecked". With `checker="entailment"` it is "flagged" or "passed". A
    fault has a `kind`, a `detail`, a `start` and an `end`.

    >>> import discourse_nlg as dn
    >>> _ = dn.train("realiser", "templates", corpus="builtin", system="template")
    >>> plans = ["[__fact_type [__arg1 entity0 ] [__arg2 jug ] ]"]
    >>> list(dn.realise_checked("templates", plans)[0])
    ['text', 'verdict', 'faults']
    """
    from discourse_nlg.pipeline.users_plans import realise_inputs

    return [
        {"text": text, "verdict": found.verdict, "faults": [f.as_record() for f in found.faults]}
        for text, found in realise_inputs(model, plans, planner, **overrides)
    ]
