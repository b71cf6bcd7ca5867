"""Choosing a device and a precision, and describing them for the record."""

import os
import platform
from functools import cache
from pathlib import Path

import torch

from discourse_nlg.common.errors import UserError


def find_device() -> torch.device:
    """Return the device to compute on."""
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def has_bf16(device: torch.device) -> bool:
    """Return whether `device` has native bf16. Emulated, it is several times slower than fp32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return bool({"avx512_bf16", "amx_bf16"} & set(_processor_field("flags").split()))


def precision(device: torch.device) -> torch.dtype:
    """Return bf16 if `device` has it, else fp32. Never fp16, in which T5 overflows."""
    wanted = os.environ.get("DISCOURSE_NLG_PRECISION", "").lower() or "auto"
    if wanted not in ("auto", "fp32"):
        raise UserError(f"DISCOURSE_NLG_PRECISION must be auto or fp32, not {wanted!r}")
    return torch.bfloat16 if wanted == "auto" and has_bf16(device) else torch.float32


def mixed_precision(device: torch.device) -> torch.autocast:
    """Return a context in which operations on `device` run in its `precision`."""
    return torch.autocast(device.type, torch.bfloat16, precision(device) == torch.bfloat16)


def describe_hardware() -> dict[str, object]:
    """Return the processor, threads, GPU and precision, for a run's provenance."""
    device = find_device()
    return {
        "processor": _processor_field("model name") or platform.machine(),
        "cores": os.cpu_count(),
        "threads": torch.get_num_threads(),
        "gpu": torch.cuda.get_device_name() if device.type == "cuda" else None,
        "precision": "bf16" if precision(device) == torch.bfloat16 else "fp32",
    }


@cache
def _processor_field(name: str) -> str:
    info = Path("/proc/cpuinfo")
    for line in info.read_text().splitlines() if info.exists() else []:
        key, _, value = line.partition(":")
        if key.strip() == name:
            return value.strip()
    return ""
