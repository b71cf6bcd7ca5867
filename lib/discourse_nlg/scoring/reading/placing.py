"""Deciding which row of a corpus each text of an output file is for."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import islice

from discourse_nlg.common.errors import UserError, notice
from discourse_nlg.common.tables import Table
from discourse_nlg.realisation.items import Item
from discourse_nlg.realisation.plans import Plan
from discourse_nlg.realisation.variants import model_input
from discourse_nlg.scoring.reading.alignment import PlanMatcher
from discourse_nlg.scoring.reading.columns import Entry

#: By the row of the corpus, from 1.
Placed = dict[int, Entry]


def place(
    entries: list[Entry], items: Sequence[Item], table: Table, corpus: str, trust_order: bool
) -> Placed:
    """Return the `entries` of `table` by their row among the `items` of the `corpus` of this name.

    A column of row numbers or of plans decides, and otherwise the order does. Texts that are
    plainly out of step are refused. With `trust_order` they are not, and plans are not looked at.
    """
    plans = [item.plan for item in items]
    if not (plans[0].children and all(entry.is_bracketed for entry in entries)):
        entries = _with_the_corpuss_plans(entries, plans)
    if any(entry.position is not None for entry in entries):
        placed = _by_line_column(entries, len(plans), table)
    elif any(entry.plan for entry in entries) and not trust_order:
        placed = _by_plan_column(entries, plans, table, corpus)
    else:
        return _by_order(entries, items, table, corpus, trust_order)
    if not trust_order:
        for row, entry in placed.items():
            if entry.plan and _facts_of(entry.plan) != _facts_of(plans[row - 1]):
                raise UserError(f"{table.where(entry.line)}: its plan is not that of row {row}")
        _refuse_out_of_step(placed, PlanMatcher(plans), table)
    return placed


def _with_the_corpuss_plans(entries: list[Entry], plans: Sequence[Plan]) -> list[Entry]:
    """Attributes and triples name a plan in any order. A corpus in other terms ignores them."""

    def unordered(plan: Plan) -> str:
        return " ".join(sorted(map(str, plan.children)))

    known = {unordered(plan): plan for plan in plans} | {str(plan): plan for plan in plans}
    found = [e.plan and (known.get(str(e.plan)) or known.get(unordered(e.plan))) for e in entries]
    is_usable = all(own for own, entry in zip(found, entries, strict=True) if entry.plan)
    pairs = zip(entries, found, strict=True)
    return [entry._replace(plan=own if is_usable else None) for entry, own in pairs]


def _by_line_column(entries: list[Entry], count: int, table: Table) -> Placed:
    placed: Placed = {}
    for entry in entries:
        if entry.position is None:
            continue
        where = f"{table.where(entry.line)}: its 'line' is {entry.position}"
        if not 1 <= entry.position <= count:
            raise UserError(f"{where}, but the corpus's rows count from 1 to {count}")
        if placed.setdefault(entry.position, entry) is not entry:
            raise UserError(f"{where}, as on line {placed[entry.position].line}")
    if len(placed) < count:
        notice(f"{table.name}: holds outputs for {len(placed)} of the {count} rows")
    return dict(sorted(placed.items()))


def _by_plan_column(
    entries: list[Entry], plans: Sequence[Plan], table: Table, corpus: str
) -> Placed:
    named = [entry.plan for entry in entries if entry.plan]
    # The column may hold what a tree variant read. Plans that read alike are taken in order.
    forms: list[Callable[[Plan], str]] = [str, partial(model_input, variant="rststruct"), _facts_of]
    key = next((form for form in forms if {*map(form, named)} <= {*map(form, plans)}), _facts_of)
    rows: dict[str, list[int]] = {}
    for row, plan in enumerate(plans, 1):
        rows.setdefault(key(plan), []).append(row)
    given: dict[str, list[Entry]] = {plan: [] for plan in rows}
    for entry in entries:
        if entry.plan and key(entry.plan) not in given:
            raise UserError(
                f"{table.where(entry.line)}: its plan is not in {corpus}. To take the texts "
                "in order, whatever their plans, give --trust-order"
            )
        if entry.plan:
            given[key(entry.plan)].append(entry)
    placed: Placed = {}
    for name, own in rows.items():
        texts = given[name] * len(own) if len(given[name]) == 1 else given[name]
        if len(texts) != len(own):
            raise UserError(
                f"{table.name}: has {len(texts)} texts for the plan of row {own[0]} of {corpus}; "
                "expected one for each plan, or one for each row"
            )
        placed.update(zip(own, texts, strict=True))
    return dict(sorted(placed.items()))


def _facts_of(plan: Plan) -> str:
    return model_input(plan, "factstruct", erase="all")


def _by_order(
    entries: list[Entry], items: Sequence[Item], table: Table, corpus: str, trust_order: bool
) -> Placed:
    """From a text for each row, or else one for each distinct input."""
    plans = [item.key for item in items]
    distinct = list(dict.fromkeys(plans))
    written = sum(entry.text is not None for entry in entries)
    # Blank lines at the end may bring a text for each plan up to the number of rows.
    fills_rows = len(entries) == len(plans) and any(e.text for e in entries[len(distinct) :])
    by_plan = written <= len(distinct) <= len(entries) and not fills_rows
    answered = distinct if by_plan else plans
    matcher = PlanMatcher([plan for plan, _ in answered])
    placed = _numbered(_without_surplus(entries, matcher, len(answered), table))
    if len(placed) != len(answered):
        repeats = f" and {len(distinct)} distinct plans" if len(distinct) < len(plans) else ""
        problem = _out_of_step(dict(islice(placed.items(), len(answered))), matcher)
        raise UserError(
            f"{table.name}: has {len(placed)} lines, but {corpus} has {len(plans)} rows{repeats}; "
            f"expected one text per line, in the corpus's order{problem and f'; {problem}'}"
        )
    if not trust_order:
        _refuse_out_of_step(placed, matcher, table)
    if not by_plan:
        return placed
    of_plan = dict(zip(distinct, placed.values(), strict=True))
    return _numbered([of_plan[plan] for plan in plans])


def _refuse_out_of_step(placed: Placed, matcher: PlanMatcher, table: Table) -> None:
    if problem := _out_of_step(placed, matcher):
        raise UserError(
            f"{table.name}: {problem}. Is there a header, a line break in a text, or another "
            "order? If the order is right, give --trust-order"
        )


def _without_surplus(
    entries: list[Entry], matcher: PlanMatcher, count: int, table: Table
) -> list[Entry]:
    """Drop the blank rows that are not empty texts, where it is clear which those are."""
    written = [entry for entry in entries if entry.text is not None]
    if len(entries) <= count:
        return entries
    if len(written) > count:
        return written
    if len(written) < count and all(entry.text is None for entry in entries[count:]):
        return entries[:count]  # The others keep their places, as in a file with no surplus.
    if len(written) == count and written == entries[:count]:
        return written
    placed = _numbered(written)
    double_spaced = all(entry.text is None for entry in entries[1::2])
    problem = _out_of_step(placed, matcher)
    # A header in place of an empty text has the right count too, but nothing of the first plan.
    fitting = len(written) == count and not problem and matcher.fit(1, written[0].text or "")
    if fitting or (len(written) == count and double_spaced):
        return written
    blank = next(entry.line for entry in entries if entry.text is None)
    raise UserError(
        f"{table.where(blank)}: cannot tell which blank lines are empty texts, as there "
        f"are {len(entries)} lines for {count} rows{problem and f'; without them {problem}'}. "
        "Leave exactly one line for each row, with no header"
    )


def _numbered(entries: list[Entry]) -> Placed:
    return dict(enumerate(entries, 1))


def _out_of_step(placed: Mapping[int, Entry], matcher: PlanMatcher) -> str:
    """A description of the texts that fit other plans, or "" if they seem to be in step."""
    displaced = matcher.displaced({n: entry.text or "" for n, entry in placed.items()})
    if not displaced:
        return ""
    position, fits = displaced[0]
    return (
        f"the texts are out of step with the corpus: {len(displaced)} fit other plans far better "
        f"than their own, first on line {placed[position].line}, which fits plan {fits}"
    )
