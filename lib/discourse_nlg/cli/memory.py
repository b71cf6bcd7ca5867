"""How torch is to manage memory on a CPU, in a process that is ours to configure."""

import os

_SETTINGS = {
    # Large tensors in huge pages, which spares a training step on Linux a sixth of its time in
    # page faults.
    "THP_MEM_ALLOC_ENABLE": "1",
    # oneDNN, which computes bf16 products, caches a kernel for each shape, and torch has a cache by
    # shape in front of it. Batches vary in length, so both fill with entries that are seldom used
    # again. Limiting only one of them frees little memory.
    "ONEDNN_PRIMITIVE_CACHE_CAPACITY": "128",
    "LRU_CACHE_CAPACITY": "128",
}


def configure_torch_memory() -> None:
    """Set the variables that the user has not. Call it before torch makes its first tensor."""
    for name, value in _SETTINGS.items():
        os.environ.setdefault(name, value)
