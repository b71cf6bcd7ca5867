"""A probability distribution over single-root dependency trees (the paper's equations 9 to 17).

Throughout, `arcs[b, h, d]` scores unit `h` as the head of unit `d`, `roots[b, d]` scores `d` as the
root, and `mask[b]` is true for a document's units and false for the padding after them.
"""

import torch
from torch import Tensor

_NEVER = -1e30  # The score of an arc of weight 0. Infinity would make the gradients NaN.


def laplacian(arcs: Tensor, roots: Tensor) -> Tensor:
    """The matrix of equations 14 and 15 for one document: arcs [n, n], roots [n] -> [n, n].

    Its determinant is the summed weight of all trees. Training uses `log_partition`, because this
    matrix is singular in floating point once two units strongly prefer each other as head.
    """
    weights = arcs.exp() * (1 - torch.eye(len(arcs), dtype=arcs.dtype, device=arcs.device))
    matrix = torch.diag(weights.sum(dim=0)) - weights
    return torch.cat([roots.exp()[None], matrix[1:]])


def log_partition(arcs: Tensor, roots: Tensor, mask: Tensor) -> Tensor:
    """The log of all trees' weight.

    arcs [batch, n, n], roots [batch, n], mask [batch, n] -> [batch].

    This is the log determinant of `laplacian` by Gaussian elimination, last unit first. Eliminating
    a unit leaves the Laplacian of a smaller graph, in which each path through that unit has become
    an arc. A pivot is therefore the sum of the weights entering its unit, and need not be found by
    subtraction: the device of the Grassmann-Taksar-Heyman algorithm for Markov chains. With no
    subtraction, every step can stay in the log domain, and scores of any size are safe.
    """
    # A unit of padding can only be a leaf below the first unit, by an arc of weight 1.
    arcs = arcs.masked_fill(~(mask[:, :, None] & mask[:, None, :]), _NEVER)
    arcs[:, 0].masked_fill_(~mask, 0)
    # The root scores are the arcs of one more head, which no pivot counts: hence exactly one root.
    graph = torch.cat([roots.masked_fill(~mask, _NEVER)[:, None], arcs], dim=1)  # [batch, 1 + n, n]
    pivots = []
    for unit in range(mask.shape[1] - 1, 0, -1):
        others, leaving = graph.split(unit + 1, dim=1)
        rest, entering = others.split(unit, dim=2)
        pivots.append(entering[:, 1:].logsumexp(dim=1, keepdim=True))  # [batch, 1, 1]
        graph = torch.logaddexp(rest, entering - pivots[-1] + leaving[:, :, :unit])
    return torch.cat([*pivots, graph[:, :1]], dim=1).sum(dim=(1, 2))


def tree_loss(arcs: Tensor, roots: Tensor, heads: Tensor, sides: Tensor, mask: Tensor) -> Tensor:
    """Return -log P(tree) for each document (equation 17), [batch].

    `roots` and `mask` are [batch, n]. `arcs` [batch, n, n, 2] has a score for each label. `heads`
    [batch, n] counts from 1, with 0 for the root; `sides` [batch, n] is each unit's label, 0 for L
    and 1 for R.
    """
    documents = torch.arange(len(mask), device=mask.device)[:, None]
    units = torch.arange(mask.shape[1], device=mask.device)
    chosen = torch.where(heads == 0, roots, arcs[documents, heads - 1, units, sides])
    score = chosen.masked_fill(~mask, 0).sum(dim=1)
    return log_partition(arcs.logsumexp(dim=-1), roots, mask) - score
