"""Emulated bf16 against torch's own bf16, which is slow without the hardware but still right."""

import re

import pytest
import torch
from torch.nn import functional
from torch.utils._python_dispatch import TorchDispatchMode

from discourse_nlg.common import devices
from discourse_nlg.common.emulation import bf16_emulation
from discourse_nlg.common.errors import UserError
from discourse_nlg.common.locations import STORED_RESULTS
from discourse_nlg.realisation import training
from discourse_nlg.realisation.config import RealisationConfig
from discourse_nlg.realisation.corpus import load_corpus
from discourse_nlg.realisation.stepping import linear_map
from discourse_nlg.study import RealisationJob, Store, StructuringJob
from discourse_nlg.study.grids.realisation import realisation_config

CPU = torch.device("cpu")


@pytest.fixture(autouse=True)
def processor_without_bf16(monkeypatch):
    monkeypatch.setattr(devices, "has_bf16", lambda _: False)
    monkeypatch.setenv("DISCOURSE_NLG_PRECISION", "bf16")


def numbers(*shapes):
    generator = torch.Generator().manual_seed(0)
    return [torch.randn(shape, generator=generator).bfloat16().requires_grad_() for shape in shapes]


def result_and_gradients(function, inputs):
    result = function(*inputs)
    return result, *torch.autograd.grad(result, inputs, *numbers(result.shape))


@pytest.mark.parametrize(
    ("function", "shapes"),
    [
        (functional.linear, [(40, 64), (48, 64)]),
        (functional.linear, [(40, 64), (48, 64), (48,)]),
        (torch.matmul, [(3, 40, 64), (3, 64, 48)]),
    ],
)
def test_products_and_their_gradients_nearly_always_equal_torchs_to_the_bit(function, shapes):
    inputs = numbers(*shapes)
    with bf16_emulation():
        emulated = result_and_gradients(function, inputs)
    for ours, torchs in zip(emulated, result_and_gradients(function, inputs), strict=True):
        torch.testing.assert_close(ours, torchs)
        assert (ours == torchs).float().mean() > 0.99


def test_attention_and_its_gradients_differ_from_torchs_by_rounding():
    def attention(queries, keys, values):
        return functional.scaled_dot_product_attention(queries, keys, values, attn_mask=mask)

    mask, inputs = torch.ones(9, 9, dtype=torch.bool).tril(), numbers(*[(2, 3, 9, 16)] * 3)
    with bf16_emulation():
        emulated = result_and_gradients(attention, inputs)
    torch.testing.assert_close(emulated, result_and_gradients(attention, inputs), atol=0.03, rtol=0)


def test_the_decoders_maps_round_their_inputs_weights_and_results():
    inputs, weight = torch.randn(2, 40, 64, generator=torch.Generator().manual_seed(0))
    ours = linear_map(weight, torch.bfloat16)(inputs)
    assert (ours == functional.linear(inputs.bfloat16(), weight.bfloat16())).float().mean() > 0.99


class Operations(TorchDispatchMode):
    """Records the operations on bf16 numbers that reach torch's own kernels."""

    def __init__(self):
        super().__init__()
        self.in_bf16 = set()

    def __torch_dispatch__(self, operation, _types, args=(), kwargs=None):
        if args and getattr(args[0], "dtype", None) == torch.bfloat16:
            self.in_bf16.add(operation.overloadpacket.__name__)
        return operation(*args, **kwargs or {})


def check_no_slow_product(job, folder):
    with Operations() as operations:
        run = job.run(Store(folder))
    assert run.precision == "bf16" and "view" in operations.in_bf16
    assert not [name for name in operations.in_bf16 if re.search("mm$|attention|linear", name)]


def test_a_realiser_leaves_no_product_to_torchs_slow_kernels(museum, tiny_settings, tmp_path):
    config = RealisationConfig(dropout=0, **tiny_settings)
    check_no_slow_product(RealisationJob("cpu", museum, config), tmp_path)


def test_a_structurer_leaves_no_product_to_torchs_slow_kernels(tiny, tmp_path):
    small = {"train_documents": 4, "dev_documents": 2, "short_documents": 2, "long_documents": 1}
    config = tiny(treebank="builtin", fine_tune=True, **small)
    check_no_slow_product(StructuringJob("cpu", config), tmp_path)


@pytest.mark.slow
@pytest.mark.published
def test_training_starts_as_a_stored_run_in_real_bf16_did(monkeypatch, tmp_path):
    config = realisation_config("cpu", variant="rstt2t", shots="few", portion=5, seed=2)
    job = RealisationJob("cpu", load_corpus("published"), config)
    stored, losses, step = Store(STORED_RESULTS).get(job.key), [], training.training_step
    assert stored.precision == "bf16" and "emulated" not in stored.provenance["hardware"]

    def two_steps(*arguments):
        losses.append(step(*arguments))
        if len(losses) == 2:
            raise InterruptedError
        return losses[-1]

    monkeypatch.setattr(training, "training_step", two_steps)
    with pytest.raises(InterruptedError):
        job.train(Store(tmp_path))
    # In fp32, where the first update is not lost to rounding, the second loss is 0.16 lower.
    assert losses == pytest.approx(stored.curve[0]["batch_losses"][:2], abs=0.005)


@pytest.mark.parametrize(
    ("wanted", "native", "precision", "emulated"),
    [
        ("auto", False, "fp32", None),
        ("auto", True, "bf16", None),
        ("fp32", True, "fp32", None),
        ("bf16", True, "bf16", None),
        (" BF16 ", False, "bf16", True),
    ],
)
def test_bf16_is_emulated_only_on_request(monkeypatch, wanted, native, precision, emulated):
    monkeypatch.setattr(devices, "has_bf16", lambda _: native)
    monkeypatch.setenv("DISCOURSE_NLG_PRECISION", wanted)
    hardware = devices.describe_hardware()
    assert (hardware["precision"], hardware.get("emulated")) == (precision, emulated)


def test_a_gpu_without_bf16_and_an_unknown_precision_are_refused(monkeypatch):
    with pytest.raises(UserError, match="not supported on the device mps"):
        devices.precision(torch.device("mps"))
    monkeypatch.setenv("DISCOURSE_NLG_PRECISION", "fp16")
    with pytest.raises(UserError, match="must be auto, bf16 or fp32"):
        devices.precision(CPU)
