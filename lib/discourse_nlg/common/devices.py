"""Choosing a device and a precision, and describing them for the record."""

import os
import platform
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import torch

from discourse_nlg.common.errors import UserError


def find_device() -> torch.device:
    """Return the device that DISCOURSE_NLG_DEVICE names, or else a GPU if there is one."""
    wanted = os.environ.get("DISCOURSE_NLG_DEVICE", "").strip().lower() or "auto"
    if not re.fullmatch(r"auto|cpu|mps|cuda(:\d{1,2})?", wanted):
        raise UserError(f"the device must be auto, cpu, mps, cuda or cuda:N, not {wanted!r}")
    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    device = torch.device(next(filter(present.get, present), "cpu") if wanted == "auto" else wanted)
    numbered = device.index is None or device.index < torch.cuda.device_count()
    if not (present.get(device.type, True) and numbered):
        raise UserError(f"the device {wanted} is not available to torch {torch.__version__} here")
    if device.type == "cuda":
        _check_architecture(device)
    return device


def _check_architecture(device: torch.device) -> None:
    """Otherwise the first step of training fails with "no kernel image is available"."""
    built_for = [int(number) for number in re.findall(r"sm_(\d+)", str(torch.cuda.get_arch_list()))]
    if not built_for:  # A build for ROCm.
        return
    major, minor = torch.cuda.get_device_capability(device)
    if 10 * major + minor < min(built_for):
        raise UserError(
            f"this torch is built for CUDA {torch.version.cuda}, which has dropped the "
            f"{torch.cuda.get_device_name(device)}. Install torch's build for CUDA 12.6 (cu126), "
            'as the page "Building the book" explains, or choose --device cpu'
        )


def check_memory(device: torch.device, needed: int, task: str, advice: str) -> None:
    """Refuse a `task` if a GPU lacks the bytes that it needs."""
    if device.type == "cuda":  # What torch has reserved is free for torch to use again.
        free = torch.cuda.mem_get_info(device)[0] + torch.cuda.memory_reserved(device)
    elif device.type == "mps":
        free = torch.mps.recommended_max_memory()
    else:
        return
    if free < needed:
        raise UserError(
            f"{task} needs about {needed / 2**30:.0f} GiB, but the device {device} has "
            f"{free / 2**30:.0f} GiB free; {advice}"
        )


def has_bf16(device: torch.device) -> bool:
    """Return whether `device` has native bf16."""
    if device.type == "cuda":
        return torch.cuda.get_device_capability(device) >= (8, 0)  # Ampere, and later cards.
    flags = _processor_field("flags").split() if device.type == "cpu" else []
    return bool({"avx512_bf16", "amx_bf16"} & set(flags))


def precision_name(device: torch.device) -> str:
    """Return what DISCOURSE_NLG_PRECISION names, or else the fastest precision of `device`.

    It is never fp16, in which T5 overflows.
    """
    wanted = os.environ.get("DISCOURSE_NLG_PRECISION", "").strip().lower() or "auto"
    if wanted not in ("auto", "bf16", "tf32", "fp32"):
        raise UserError(f"DISCOURSE_NLG_PRECISION must be auto, bf16, tf32 or fp32, not {wanted!r}")
    # At our batch sizes a GPU waits for Python, so bf16's casts cost it more than they save. The
    # cards that have bf16 also have TF32, which needs no cast.
    supported = ["tf32"] if device.type == "cuda" and has_bf16(device) else []
    supported += ["bf16", "fp32"] if has_bf16(device) else ["fp32"]
    if wanted not in ("auto", *supported):
        raise UserError(
            f"DISCOURSE_NLG_PRECISION is {wanted}, which is not supported on the device {device}; "
            "unset it"
        )
    return supported[0] if wanted == "auto" else wanted


def precision(device: torch.device) -> torch.dtype:
    """Return the type of the activations on `device`. Under TF32 it is fp32."""
    return torch.bfloat16 if precision_name(device) == "bf16" else torch.float32


@contextmanager
def tf32_products(device: torch.device) -> Iterator[None]:
    """Let `device` multiply matrices in TF32, if that is its precision. Gradients need it too."""
    if precision_name(device) != "tf32":
        yield
        return
    before = torch.get_float32_matmul_precision()
    torch.set_float32_matmul_precision("high")
    try:
        yield
    finally:
        torch.set_float32_matmul_precision(before)


@contextmanager
def mixed_precision(device: torch.device) -> Iterator[None]:
    """Run a forward pass on `device` in its precision."""
    # torch asks the current card whether it has bf16. A negative number leaves that card as it is.
    with torch.cuda.device(device if device.type == "cuda" else -1):
        casts = torch.autocast(device.type, torch.bfloat16, precision(device) == torch.bfloat16)
    with casts, tf32_products(device):
        yield


def describe_hardware() -> dict[str, object]:
    """Return the processor, threads, GPU and precision, for a run's provenance."""
    device = find_device()
    return {
        "processor": _processor_field("model name") or platform.machine(),
        "cores": os.cpu_count(),
        "threads": torch.get_num_threads(),
        "gpu": _gpu_name(device),
        "precision": precision_name(device),
    }


def _gpu_name(device: torch.device) -> str | None:
    if device.type == "cuda":
        return torch.cuda.get_device_name(device)
    return "Apple MPS" if device.type == "mps" else None


@cache
def _processor_field(name: str) -> str:
    info = Path("/proc/cpuinfo")
    for line in info.read_text().splitlines() if info.exists() else []:
        key, _, value = line.partition(":")
        if key.strip() == name:
            return value.strip()
    return ""
