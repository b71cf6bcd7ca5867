"""How many operators a GPU is sent in a step of training, and how often it must stop for Python.

A GPU waits for each launch, so these counts predict its time, and a CPU can make them. The models
have the paper's depth but are narrow, which changes no count. Views and allocations launch nothing,
and are left out. Three things stand in for CUDA: its precision, its size of pass, and a LayerNorm
for each RMSNorm. Both norms are one kernel on CUDA, but only the first is on a CPU.
"""

import os
import random
import tempfile
from collections.abc import Callable
from dataclasses import replace
from statistics import fmean
from typing import Any

import torch
from measuring import store_figures
from torch.utils._python_dispatch import TorchDispatchMode
from transformers import AutoConfig, AutoModel, AutoModelForSeq2SeqLM, AutoTokenizer

from discourse_nlg.realisation.systems.t5_layers import streamlined
from discourse_nlg.realisation.systems.training import training_step
from discourse_nlg.structuring.systems import embeddings
from discourse_nlg.structuring.systems.models import new_model
from discourse_nlg.structuring.systems.training import _take_step, batches_from_pools
from discourse_nlg.study.grids.realisation import realisation_config
from discourse_nlg.study.grids.structuring import structuring_config
from discourse_nlg.study.jobs.structuring import load_treebank
from discourse_nlg.study.store import Record

STEPS = 20
_NO_KERNEL = ("_unsafe_view", "empty", "new_empty", "profiler")
_WAITS = ("_local_scalar_dense", "nonzero", "is_nonzero", "equal", "masked_select")


class Counts(TorchDispatchMode):
    """A synchronisation is an operator whose answer, or its shape, Python must wait for."""

    operators = synchronisations = 0

    def __torch_dispatch__(self, operator: Any, _: Any, args: Any = (), kwargs: Any = None) -> Any:
        name = operator.overloadpacket.__name__
        indices = args[1] if name in ("index", "index_put", "index_put_") else ()
        has_mask = any(index is not None and index.dtype == torch.bool for index in indices)
        self.operators += not (operator.is_view or name.startswith(_NO_KERNEL))
        self.synchronisations += name in _WAITS or has_mask
        return operator(*args, **kwargs or {})


def mean_counts(step: Callable[[Any], object], batches: list[Any]) -> Record:
    step(batches[0])  # The optimiser makes its state.
    counted = []
    for batch in batches:
        with Counts() as counts:
            step(batch)
        counted.append(counts)
    names = "operators", "synchronisations"
    return {name: round(fmean(getattr(each, name) for each in counted)) for name in names}


def t5_large() -> Record:
    config = realisation_config("paper")
    settings = AutoConfig.from_pretrained(config.model, d_model=32, d_ff=32, d_kv=2)
    network = streamlined(AutoModelForSeq2SeqLM.from_config(settings)).train()
    for name, module in list(network.named_modules()):
        if isinstance(module, torch.nn.RMSNorm):
            network.set_submodule(name, torch.nn.LayerNorm(settings.d_model, bias=False))
    optimiser = torch.optim.Adam(network.parameters(), fused=True)
    batch = [([3] * (20 + row), [4] * (10 + row)) for row in range(config.batch_size)]
    return mean_counts(lambda rows: training_step(network, optimiser, rows), [batch])


def depstructurer() -> Record:
    config = structuring_config("paper")
    with tempfile.TemporaryDirectory() as folder:
        settings = AutoConfig.from_pretrained(config.encoder, hidden_size=48, intermediate_size=48)
        AutoModel.from_config(settings).save_pretrained(folder)
        AutoTokenizer.from_pretrained(config.encoder).save_pretrained(folder)
        model = new_model(replace(config, encoder=folder, width=32)).train()
    own = [weights for name, weights in model.named_parameters() if not name.startswith("embedder")]
    groups = [{"params": own}, {"params": model.embedder.parameters()}]
    optimiser = torch.optim.AdamW(groups, fused=True)
    documents = load_treebank(config).training(config)
    batches = batches_from_pools(documents, config.batch_size, random.Random(0))[:STEPS]
    return mean_counts(lambda batch: _take_step(model, model, optimiser, batch, 1, 1), batches)


if __name__ == "__main__":
    os.environ |= {"DISCOURSE_NLG_DEVICE": "cpu", "DISCOURSE_NLG_PRECISION": "fp32"}
    embeddings.PASS_LIMITS["cpu"] = embeddings.PASS_LIMITS["cuda"]
    figures = {"t5_large": t5_large(), "depstructurer": depstructurer()}
    print(figures)
    store_figures("operators", figures)
