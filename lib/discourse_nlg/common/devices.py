"""Choosing a device and a precision, and describing them for the record."""

import os
import platform
from pathlib import Path

import torch


def find_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def has_bf16(device: torch.device) -> bool:
    """Whether bf16 is native here. Emulated, it is several times slower than fp32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return bool({"avx512_bf16", "amx_bf16"} & set(_processor_field("flags").split()))


def mixed_precision(device: torch.device) -> torch.autocast:
    """bf16 where the hardware has it, else fp32. Never fp16, in which T5 overflows."""
    return torch.autocast(device.type, torch.bfloat16, enabled=has_bf16(device))


def describe_hardware() -> dict[str, object]:
    device = find_device()
    return {
        "processor": _processor_field("model name") or platform.machine(),
        "cores": os.cpu_count(),
        "threads": torch.get_num_threads(),
        "gpu": torch.cuda.get_device_name() if device.type == "cuda" else None,
        "precision": "bf16" if has_bf16(device) else "fp32",
    }


def _processor_field(name: str) -> str:
    info = Path("/proc/cpuinfo")
    for line in info.read_text().splitlines() if info.exists() else []:
        key, _, value = line.partition(":")
        if key.strip() == name:
            return value.strip()
    return ""
