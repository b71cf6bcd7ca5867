"""The figures of the two audits and of the labels' start that the front pages cite."""

from discourse_nlg.analysis.audit import real_verdicts, released_systems
from discourse_nlg.analysis.figures import label_figures, spoiled_order_figures


def further_findings() -> dict[str, str]:
    """Return, by name, the stored figures of the two audits and of the labels' start."""
    labels = label_figures()
    real = real_verdicts(released_systems())
    flagged_too = real.loc[real["fact checker"], "paper's metrics"]
    backwards = spoiled_order_figures()["SciDTB"]["True sentences, in reverse"]
    return {
        "labels": str(labels["labels"]),
        "alike": str(labels["on_spare_rows"]),
        "alike_cosine": f"{labels['spare_mean']['checkpoint']:.4f}",
        "missed": f"{1 - flagged_too.mean():.0%}",
        "backwards": f"{backwards['blocked_tau']:.1f}",
        "backwards_tau": f"{backwards['tau']:.1f}",
    }
