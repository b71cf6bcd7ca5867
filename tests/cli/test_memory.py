"""The limit on oneDNN's cache of kernels, checked against its own log."""

import os
import subprocess
import sys

import pytest
import torch

SHAPES = 200
TWO_PASSES = f"""
from discourse_nlg.cli import main
main(["score", "--help"], standalone_mode=False)

import torch
weight = torch.ones(64, 64, dtype=torch.bfloat16)
for name in ("first pass", "second pass"):
    print(name, flush=True)
    for rows in range(64, 64 + {SHAPES}):
        torch.ones(rows, 64, dtype=torch.bfloat16) @ weight
"""
CAPACITY = "ONEDNN_PRIMITIVE_CACHE_CAPACITY"


def kernels_built_again(settings):
    inherited = {name: value for name, value in os.environ.items() if name != CAPACITY}
    environment = inherited | settings | {"ONEDNN_VERBOSE": "profile_create"}
    log = subprocess.check_output([sys.executable, "-c", TWO_PASSES], env=environment, text=True)
    first, second = log.split("second pass")
    assert first.count("cache_miss") >= SHAPES
    return second.count("cache_miss")


@pytest.mark.skipif(
    not (torch.backends.mkldnn.is_available() and torch.ops.mkldnn._is_mkldnn_bf16_supported()),
    reason="oneDNN does not compute bf16 on this processor",
)
def test_a_command_forgets_old_kernels_unless_the_user_makes_room_for_them():
    assert kernels_built_again({}) >= SHAPES
    assert kernels_built_again({CAPACITY: "1024"}) == 0
