"""bf16 at nearly the speed of fp32, on a processor that has no instructions for it.

Such instructions multiply bf16 numbers exactly, add the products in fp32, and round the sum to
bf16. An fp32 product of the same numbers, rounded, differs only in the order of its additions.
Torch's own substitute is up to a hundred times slower than that.
"""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

import torch
from torch import Tensor
from torch.utils._python_dispatch import TorchDispatchMode

from discourse_nlg.common.devices import emulates_bf16, find_device

_aten = torch.ops.aten
# Real bf16 also rounds the weights inside this fused attention, so here it is slightly more exact.
_ATTENTION = _aten._scaled_dot_product_flash_attention_for_cpu.default
_PRODUCTS = {
    _aten.mm.default,
    _aten.addmm.default,
    _aten.bmm.default,
    _aten.baddbmm.default,
    _ATTENTION,
    _aten._scaled_dot_product_flash_attention_for_cpu_backward.default,
}


class _ProductsInFp32(TorchDispatchMode):
    def __torch_dispatch__(
        self, operation: Any, _types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        kwargs = kwargs or {}
        if operation not in _PRODUCTS or args[0].dtype != torch.bfloat16:
            return operation(*args, **kwargs)
        named = {name: _widened(value) for name, value in kwargs.items()}
        result = operation(*map(_widened, args), **named)
        if isinstance(result, Tensor):
            return result.bfloat16()
        if operation is _ATTENTION:  # Its second result, for the backward pass, is always fp32.
            return result[0].bfloat16(), result[1]
        return tuple(gradient.bfloat16() for gradient in result)


def _widened(value: object) -> object:
    return value.float() if isinstance(value, Tensor) and value.dtype == torch.bfloat16 else value


@contextmanager
def bf16_emulation() -> Iterator[None]:
    """Speed up the bf16 products inside, forward and backward, if the processor needs it."""
    with _ProductsInFp32() if emulates_bf16(find_device()) else nullcontext():
        yield
