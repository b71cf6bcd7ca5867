"""Each exercise's check passes its solution, and gives a hint for a wrong answer of any type."""

import ast
from itertools import pairwise

import pytest

from discourse_nlg.publishing.chapters import chapter_names, read_script

#: Mistakes that a student might make, as changes to the solution.
MISTAKES = {
    "label": [("before.value == now.value", "before == now"), (".value", ".predicate")],
    "distinct_plans": [("item.plan for", "item for"), (", seed=seed", ""), ('"zero"', '"few"')],
    "search": [
        ("[:width]", "[:1]"),
        ("[:width]", ""),
        ("probability * ", ""),
        (" * step", " + step"),
        ("range(length)", "range(2)"),
    ],
    "text_loss": [
        ("[mask]", ""),
        ("[mask]", "[text != 0]"),
        ("[mask]", "[:-1]"),
        ("[range(len(text)), text]", ".amax(dim=1)"),
        (".mean()", ".sum()"),
        ("log_s", "s"),
    ],
    "rho": [("wanted | found", "wanted"), ("abs(", "("), ("abs(", "bool(")],
    "paired_p": [(">=", ">"), ("abs(", "("), ("abs(sum(differences))", "sum(differences)")],
    "corrected": [
        ("min(1, ", "min(9, "),
        ("max(scaled[: ranked.index(p) + 1])", "scaled[ranked.index(p)]"),
    ],
    "mean_cosine": [("len(vectors), 1)", "len(vectors))"), ("axis=1, keepdims=True", "")],
    "cue_error": [
        (".lower()", ""),
        ("cue in words", "cue in text.lower()"),
        ("!=", "<"),
        ("{name for name", "{True for name"),
        ("{name for name", "{(name, sum(map(words.count, cues[name]))) for name"),
        ("for name in cues if", "for name in list(cues)[:1] if"),
    ],
    "fill": [
        (r"\d+\b", r"\d"),
        ("], sentence)", "], sentence, count=1)"),
        (
            "return re.sub(",
            "for key in sorted(slots, key=len, reverse=True):\n"
            "        sentence = sentence.replace(key, slots[key])\n"
            "    return sentence or re.sub(",
        ),
    ],
    "arcs_cross": [
        ("sorted(arc)", "arc"),
        ("a < c", "a <= c"),
        ("heads, 1)]", "heads, 1) if arc[1]]"),
    ],
    "read_subtree": [("*left, unit", "unit, *left"), ("in side", "in sorted(side)")],
    "blocked_tau": [
        ("unit != before + 1", "True"),
        ("comb(len(order), 2)", "comb(len(firsts), 2)"),
        ("unit != before + 1", "abs(unit - before) != 1"),
    ],
    "exact_chance": [("100 * ", ""), ("blocked_tau", "kendall_tau")],
    "count_trees": [
        ("torch.zeros", "torch.ones"),
        ("laplacian(scores, scores[0])", "laplacian(scores, scores[0])[1:, 1:]"),
    ],
    "biaffine": [("v @ W @", "v @ W.T @"), ("(v @ a)[:, None]", "v @ a")],
    "one_tree_loss": [("else roots[unit]", "else 0"), ("head - 1, unit", "unit, head - 1")],
    "with_true_sides": [
        ("linearise(dependents(heads))", "range(1, len(heads) + 1)"),
        ("dependents(heads)", "dependents(heads, [True] * 3)"),
        ("dependents(heads)", "[[side[::-1] for side in sides] for sides in dependents(heads)]"),
    ],
    "order_score": [("[0, *order, 0]", "order"), ("precedes[i, j]", "precedes[j, i]")],
    "flipped_p": [(">=", ">"), (">=", "<=")],
    "order_accuracy": [
        ("100 * ", ""),
        ("in known", "== known[0]"),
        ("order in", "sorted(order) in"),
        ("in known for", "in sum(references, []) for"),
    ],
    "flag_precision": [("(1 - faulty) * ", ""), ("return faulty * caught", "return caught")],
    "serving": [
        ("all(", "any("),
        (", reverse=True", ""),
        ("key=len, ", ""),
        ("key=len", "key=fields.index"),
    ],
    "usual_places": [
        (" / len(plan.facts)", ""),
        ("enumerate(plan.facts)", "enumerate(plan.facts, 1)"),
        ("fmean(seen)", "seen[-1]"),
    ],
}


def exercises():
    for name in chapter_names():
        cells = [cell for cell in read_script(name).cells if cell.cell_type == "code"]
        # A check may need the chapter's imports, but nothing that a student may have changed.
        statements = [node for cell in cells for node in ast.parse(cell.source).body]
        imports = [node for node in statements if isinstance(node, ast.Import | ast.ImportFrom)]
        for solution, check in pairwise(cells):
            if "check" in check.metadata.get("tags", ()):
                (function,) = ast.parse(solution.source).body
                sources = "\n".join(map(ast.unparse, imports)), solution.source, check.source
                yield pytest.param(function, *sources, id=function.name)


@pytest.mark.parametrize(("function", "imports", "solution", "check"), list(exercises()))
def test_a_check_accepts_only_the_right_answer(function, imports, solution, check):
    exec(f"{imports}\n{solution}\n{check}", {})
    heading = f"import numpy\ndef {function.name}({ast.unparse(function.args)}): return "
    mistyped = [heading + value for value in ("None", "0", "'x'", "[]", "[7, 8]", "numpy.ones(3)")]
    wrong = [solution.replace(*change) for change in MISTAKES[function.name]]
    assert len(set(wrong) - {solution}) == len(wrong) >= 2
    for answer in (*mistyped, *wrong):
        with pytest.raises(AssertionError, match=r"\w+ \w+"):
            exec(f"{imports}\n{answer}\n{check}", {})
    assertions = (node for node in ast.walk(ast.parse(check)) if isinstance(node, ast.Assert))
    assert all(node.msg for node in assertions)
