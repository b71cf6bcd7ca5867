"""The metrics of orders and trees, and files of predictions."""

from discourse_nlg.structuring.evaluation import metrics

__all__ = ["metrics"]
