"""Choosing a device, and both parts on a simulated GPU and on a real one if there is one."""

from contextlib import contextmanager, nullcontext
from types import SimpleNamespace

import pytest
import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves

from discourse_nlg.common import devices
from discourse_nlg.common.devices import find_device, has_bf16, mixed_precision
from discourse_nlg.common.errors import UserError
from discourse_nlg.common.resuming.checkpoints import Checkpoint, TrainingState
from discourse_nlg.realisation.config import RealisationConfig
from discourse_nlg.realisation.systems import training
from discourse_nlg.realisation.systems.model import Realiser
from discourse_nlg.structuring.systems.registry import REGISTRY
from discourse_nlg.study import RealisationJob, Store, StructuringJob

GIB = 2**30
MPS, CPU = torch.device("mps"), torch.device("cpu")


class SimulatedGpu(TorchFunctionMode):
    """Computes on the CPU, but marks what was sent to "mps", and refuses what MPS would refuse.

    That is an operation across devices, float64, and a view from numpy. As on a real GPU, scalars
    and indices may stay on the CPU.
    """

    operations = 0

    def __torch_function__(self, function, _types, args=(), kwargs=None):
        kwargs = dict(kwargs or {})
        name = getattr(function, "__name__", "")
        if function == Tensor.device.__get__:
            return MPS if on_gpu(args[0]) else function(*args)
        if function in (Tensor.to, Tensor.cpu):
            return self.moved(function, args, kwargs)
        tensors = [each for each in tree_leaves((args, kwargs)) if isinstance(each, Tensor)]
        there = any(map(on_gpu, tensors))
        if there and name in ("numpy", "__array__"):
            raise TypeError("numpy cannot see a tensor on the GPU")
        if name in ("__getitem__", "__setitem__") and on_gpu(args[0]):
            tensors = [each for each in (args[0], *args[2:]) if isinstance(each, Tensor)]
        crosses = name in ("copy_", "__set__", "_has_compatible_shallow_copy_type")
        if there and not crosses and any(not on_gpu(each) and each.dim() for each in tensors):
            raise RuntimeError(f"{name} got tensors on two devices")
        if kwargs.get("device") is not None:
            there = torch.device(kwargs["device"]) == MPS
            kwargs["device"] = CPU if there else kwargs["device"]
        result = function(*args, **kwargs)
        return self.marked(result) if there and not crosses else result

    def moved(self, function, args, kwargs):
        tensor, *rest = args
        copy, there = kwargs.pop("copy", False), False
        if function is Tensor.to:
            device, dtype, *_ = torch._C._nn._parse_to(*rest, **kwargs)
            source = rest[0] if rest and isinstance(rest[0], Tensor) else tensor
            there = on_gpu(source) if device is None or source is not tensor else device == MPS
            copy |= there != on_gpu(tensor)
            result = tensor.to(CPU if there else device, dtype, copy=copy)
        else:
            result = tensor.clone()
        return self.marked(result) if there else result

    def marked(self, result):
        for each in tree_leaves(result):
            if isinstance(each, Tensor):
                if each.dtype == torch.float64:
                    raise TypeError("MPS has no float64")
                each.untyped_storage().on_gpu = True
                self.operations += 1
        return result


def on_gpu(tensor):
    return getattr(tensor.untyped_storage(), "on_gpu", False)


@pytest.fixture
def mps(monkeypatch):
    monkeypatch.delenv("DISCOURSE_NLG_DEVICE")
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    monkeypatch.setattr("torch.backends.mps.is_available", lambda: True)
    monkeypatch.setattr("torch.mps.recommended_max_memory", lambda: 8 * GIB)
    monkeypatch.setattr("torch.mps._default_mps_generator", torch.Generator())
    return SimulatedGpu()


@pytest.fixture
def cuda(monkeypatch):
    """One card, and a torch built for the architectures of CUDA 13."""
    card = SimpleNamespace(name="A100", capability=(8, 0), free=40 * GIB)
    monkeypatch.delenv("DISCOURSE_NLG_DEVICE")
    for name, answer in {
        "is_available": lambda: True,
        "device_count": lambda: 1,
        "get_arch_list": lambda: ["sm_75", "sm_80", "sm_90", "sm_100", "sm_120", "compute_120"],
        "get_device_name": lambda _: card.name,
        "get_device_capability": lambda _: card.capability,
        "mem_get_info": lambda _: (card.free, card.free),
        "memory_reserved": lambda _: 0,
    }.items():
        monkeypatch.setattr(torch.cuda, name, answer)
    return card


def test_the_simulation_refuses_what_a_gpu_would(mps):
    with mps:
        there = torch.nn.Linear(2, 2).to(find_device())(torch.ones(2, device="mps")).detach()
        assert there.device == MPS and there.cpu().numpy().shape == (2,)
        for mistake in (there.numpy, there.double, lambda: there + torch.ones(2)):
            with pytest.raises((TypeError, RuntimeError)):
                mistake()


def test_a_checkpoint_restores_the_gpus_own_random_numbers(gpu, tmp_path):
    device, network = find_device(), torch.nn.Linear(1, 1)
    module, optimiser = torch.get_device_module(device), torch.optim.Adam(network.parameters())
    generator = torch.Generator("cuda" if device.type == "cuda" else "cpu")
    module.set_rng_state(generator.manual_seed(5).get_state(), device)
    before = module.get_rng_state(device)
    Checkpoint(tmp_path / "state").save(network, optimiser, TrainingState(losses=[1.0]))
    module.set_rng_state(generator.manual_seed(6).get_state(), device)
    Checkpoint(tmp_path / "state").load(network, optimiser).seed_epoch(7)
    assert torch.equal(module.get_rng_state(device), before)


@pytest.fixture(params=["mps", "real_cuda"])
def gpu(request, monkeypatch):
    monkeypatch.setenv("DISCOURSE_NLG_CHECKPOINT_SECONDS", "0")
    return request.getfixturevalue(request.param)


def on_both(job, gpu, tmp_path, monkeypatch):
    simulated = isinstance(gpu, SimulatedGpu)

    def uses():  # A running count, so that what an earlier test left on the GPU proves nothing.
        if simulated:
            return gpu.operations
        return torch.cuda.memory_stats().get("allocated_bytes.all.allocated", 0)

    before = uses()
    with gpu if simulated else nullcontext():
        there = job.run(Store(tmp_path / "gpu"))
    assert uses() > before
    monkeypatch.setenv("DISCOURSE_NLG_DEVICE", "cpu")
    monkeypatch.setenv("DISCOURSE_NLG_CACHE", str(tmp_path / "cache"))
    here = job.run(Store(tmp_path / "cpu"))
    names = [run.provenance["hardware"]["gpu"] for run in (there, here)]
    assert names == ["Apple MPS" if simulated else torch.cuda.get_device_name(), None]
    return there, here


def test_a_realiser_leaves_no_tensor_on_the_wrong_device(
    gpu, museum, tiny_settings, tmp_path, monkeypatch
):
    config = RealisationConfig("rststruct", label_init="words", dropout=0, **tiny_settings)
    there, here = on_both(RealisationJob("cpu", museum, config), gpu, tmp_path, monkeypatch)
    assert there.items == here.items


@pytest.mark.parametrize(
    "changes",
    [
        *({"system": name} for name, spec in REGISTRY.items() if spec.depends_on("encoder")),
        {"fine_tune": True, "roots": 5, "averaging": 0.9},
    ],
    ids=str,
)
def test_a_structurer_leaves_no_tensor_on_the_wrong_device(
    gpu, tiny, tmp_path, monkeypatch, changes
):
    small = {"train_documents": 4, "dev_documents": 2, "short_documents": 2, "long_documents": 1}
    job = StructuringJob("cpu", tiny(treebank="builtin", **small, **changes))
    there, here = on_both(job, gpu, tmp_path, monkeypatch)
    # Units of unknown words tie, and rounding breaks the ties. So a model is known by its loss.
    losses = [[epoch["dev_loss"] for epoch in run.curve] for run in (there, here)]
    assert losses[0] == pytest.approx(losses[1], rel=1e-3)
    assert losses[0] or there.items == here.items


def test_a_gpu_is_taken_unless_the_user_chooses(cuda, monkeypatch):
    assert find_device().type == "cuda"
    for name in ("CPU", "cuda:0"):
        monkeypatch.setenv("DISCOURSE_NLG_DEVICE", name)
        assert find_device() == torch.device(name.lower())


@pytest.mark.parametrize(
    ("name", "cause"), [("gpu", "must be auto, cpu"), ("cuda:1", "is not available")]
)
def test_a_wrong_device_is_refused_before_any_work(cuda, cli, tmp_path, name, cause):
    result = cli("study", "--device", name, "--results", tmp_path)
    assert result.exit_code == 1
    assert cause in result.stderr


def test_a_card_that_torch_has_dropped_gets_advice(cuda):
    cuda.name, cuda.capability = "Tesla V100", (7, 0)
    with pytest.raises(UserError, match=r"dropped the Tesla V100.*CUDA 12\.6"):
        find_device()


@pytest.mark.parametrize("capabilities", [[(7, 5), (8, 0)], [(8, 0), (7, 5)]])
def test_bf16_is_that_of_the_chosen_card_and_not_of_the_current_one(
    cuda, monkeypatch, capabilities
):
    current = [0]

    @contextmanager
    def switched(device):
        current.append(device.index)
        yield
        current.pop()

    monkeypatch.setenv("DISCOURSE_NLG_PRECISION", "auto")
    monkeypatch.setattr(torch.cuda, "device", switched)
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda card: capabilities[card.index])
    monkeypatch.setattr(
        torch.cuda, "is_bf16_supported", lambda **_: capabilities[current[-1]] >= (8, 0)
    )
    for index, capability in enumerate(capabilities):
        card = torch.device("cuda", index)
        assert has_bf16(card) == (capability == (8, 0))
        with mixed_precision(card):
            assert not torch.is_autocast_enabled("cuda")
            assert (torch.get_float32_matmul_precision() == "high") == (capability == (8, 0))
        assert torch.get_float32_matmul_precision() == "highest"
    monkeypatch.setenv("DISCOURSE_NLG_PRECISION", "bf16")
    with mixed_precision(torch.device("cuda", capabilities.index((8, 0)))):
        assert torch.is_autocast_enabled("cuda")


@pytest.mark.parametrize(
    ("free", "source", "text", "needed"),
    [(15, 204, 155, 17), (18, 204, 155, None), (23, 512, 200, 27), (12, 20, 20, None)],
)
def test_whether_t5_large_fits_a_card_depends_on_the_longest_rows(
    cuda, monkeypatch, free, source, text, needed
):
    from transformers import T5Config, T5ForConditionalGeneration

    class TrainingStartedError(Exception):
        pass

    def start(_device):
        raise TrainingStartedError

    sizes = {"d_model": 1024, "d_ff": 4096, "num_layers": 24, "num_heads": 16}
    with torch.device("meta"):
        large = T5ForConditionalGeneration(T5Config(attn_implementation="eager", **sizes))
    examples = [([1] * 9, [1] * 9)] * 20 + [([1] * source, [1] * text)]
    monkeypatch.setenv("DISCOURSE_NLG_PRECISION", "bf16")
    monkeypatch.setattr(training, "encode_pairs", lambda *_: examples)
    monkeypatch.setattr(large, "to", start)
    cuda.free = free * GIB
    refusal = pytest.raises(UserError, match=rf"{source} tokens.* about {needed} GiB.* {free} GiB")
    with refusal if needed else pytest.raises(TrainingStartedError):
        training.fine_tune(Realiser(RealisationConfig(), large, None), [], [])


@pytest.mark.parametrize(
    ("wanted", "native", "used"),
    [
        ("auto", True, "bf16"),
        ("auto", False, "fp32"),
        (" BF16", True, "bf16"),
        ("fp32", True, "fp32"),
    ],
)
def test_the_precision_is_the_hardwares_unless_another_is_asked_for(
    monkeypatch, wanted, native, used
):
    monkeypatch.setattr(devices, "has_bf16", lambda _: native)
    monkeypatch.setenv("DISCOURSE_NLG_PRECISION", wanted)
    assert devices.describe_hardware()["precision"] == used


@pytest.mark.parametrize(
    ("wanted", "cause"),
    [("bf16", "not supported"), ("tf32", "not supported"), ("fp16", "must be auto")],
)
def test_a_precision_that_cannot_be_had_is_refused(monkeypatch, wanted, cause):
    monkeypatch.setattr(devices, "has_bf16", lambda _: False)
    monkeypatch.setenv("DISCOURSE_NLG_PRECISION", wanted)
    with pytest.raises(UserError, match=cause):
        devices.precision(torch.device("cpu"))
