"""What the playgrounds compute. Pyodide runs this, with only the standard library at hand."""

import json
import re
from collections.abc import Callable
from typing import Any

from discourse_nlg.common.errors import UserError
from discourse_nlg.realisation.checking.interface import Context
from discourse_nlg.realisation.checking.registry import new_checker
from discourse_nlg.realisation.config import VARIANTS
from discourse_nlg.realisation.description import MUSEUM
from discourse_nlg.realisation.evaluation import paper_metrics
from discourse_nlg.realisation.items import Item
from discourse_nlg.realisation.plans import Fact, Node, OptionalType, Plan, Relation
from discourse_nlg.realisation.reading.brackets import parse_plan
from discourse_nlg.realisation.variants import model_input
from discourse_nlg.structuring.evaluation import metrics

Answer = dict[str, Any]


def answer(kind: str, request: str) -> str:
    """Return, as JSON, what the playground of this `kind` shows for its `request`, or an error."""
    try:
        return json.dumps(_KINDS[kind](**json.loads(request)))
    except UserError as error:
        return json.dumps({"error": str(error)})


def _plan(plan: str) -> Answer:
    parsed = parse_plan(plan)
    return {"tree": _tree(parsed), "inputs": {name: model_input(parsed, name) for name in VARIANTS}}


def _tree(node: Plan | Node) -> Answer:
    if isinstance(node, Plan | Relation):
        name = node.name if isinstance(node, Relation) else "plan"
        return {"label": name, "children": list(map(_tree, node.children))}
    assert isinstance(node, Fact | OptionalType)
    predicate = node.predicate if isinstance(node, Fact) else "optional type"
    return {"label": f"{predicate}({node.subject}, {node.value})"}


def _text(plan: str, reference: str, text: str, lexicon: list[Any], vocabulary: str) -> Answer:
    parsed, text = parse_plan(plan), " ".join(text.split())
    pair = paper_metrics.normalise([reference, text], tuple(lexicon))
    content, known = paper_metrics.content_errors(*pair), set(vocabulary.split())
    checker = new_checker(MUSEUM.checker, Context())
    (checked,) = checker.check([Item(parsed, None)], [text])
    faults = [fault.as_record() for fault in checked.faults]
    return {
        "metrics": {
            "Relation errors": int(paper_metrics.relation_error(*pair)),
            **{name.capitalize(): count for name, count in content._asdict().items()},
            "Mistaken identity": int(paper_metrics.mistaken_identity(parsed, text)),
            "Lexical hallucinations": sum(
                word not in known for word in re.findall(r"[^\W_]+", text.lower())
            ),
        },
        "row": {"text": text, "verdict": checked.verdict, "faults": faults},
        "meanings": checker.meanings,
    }


def _order(order: list[int]) -> Answer:
    measures = {"tau": metrics.kendall_tau(order), "blocked_tau": metrics.blocked_tau(order)}
    scores = {metrics.METRICS[name]: f"{100 * value:z.1f}" for name, value in measures.items()}
    return {"metrics": scores, "blocks": metrics.blocks(order)}


_KINDS: dict[str, Callable[..., Answer]] = {"plan": _plan, "text": _text, "order": _order}
