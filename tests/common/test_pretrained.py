"""Loading weights, from a hub that is a monkeypatch over a folder."""

import threading

import pytest
import torch
from transformers import AutoConfig, AutoModel, modeling_utils

from discourse_nlg.common.errors import UserError
from discourse_nlg.common.pretrained import load_weights


@pytest.fixture
def pickled(tiny_encoder, tmp_path):
    network = AutoModel.from_pretrained(tiny_encoder)
    network.config.save_pretrained(tmp_path)
    torch.save(network.state_dict(), tmp_path / "pytorch_model.bin")
    return tmp_path


@pytest.fixture
def conversions(pickled, monkeypatch):
    """The models that transformers asks to have converted. Nothing leaves this process."""
    asked = []

    def file(_name, filename, **_):
        return str(pickled / filename) if (pickled / filename).exists() else None

    def convert(name, **_):
        asked.append(name)
        return None, None, False

    monkeypatch.setenv("DISABLE_SAFETENSORS_CONVERSION", "0")
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr(modeling_utils, "is_offline_mode", lambda: False)
    monkeypatch.setattr(modeling_utils, "cached_file", file)
    monkeypatch.setattr(modeling_utils, "has_file", file)
    monkeypatch.setattr(modeling_utils, "auto_conversion", convert)
    return asked


def join_conversions():
    for thread in threading.enumerate():
        if "conversion" in thread.name:
            thread.join()


def test_plain_transformers_asks_for_a_conversion_at_once_or_in_the_background(
    pickled, conversions
):
    settings = AutoConfig.from_pretrained(pickled)
    with pytest.raises(OSError):
        AutoModel.from_pretrained("mock/at-once", config=settings, use_safetensors=True)
    AutoModel.from_pretrained("mock/background", config=settings)
    join_conversions()
    assert conversions == ["mock/at-once", "mock/background"]


@pytest.mark.parametrize("on_hub", [True, False])
def test_pickled_weights_are_refused_and_no_conversion_is_asked_for(pickled, conversions, on_hub):
    name = "mock/pickled" if on_hub else str(pickled)
    with pytest.raises(UserError, match=rf"the encoder '{name}'.*\.bin files are never read"):
        load_weights(AutoModel, name, "encoder", config=AutoConfig.from_pretrained(pickled))
    join_conversions()
    assert conversions == []


def test_weights_in_half_precision_are_loaded_in_full(tiny_encoder, tmp_path):
    AutoModel.from_pretrained(tiny_encoder).half().save_pretrained(tmp_path)
    assert load_weights(AutoModel, str(tmp_path)).dtype == torch.float32


def test_no_kernel_is_sought_on_the_hub_as_plain_transformers_would(tiny_encoder, monkeypatch):
    sought = []
    monkeypatch.setattr(modeling_utils, "kernelize", lambda network, **_: sought.append(network))
    load_weights(AutoModel, tiny_encoder).train().eval()
    assert sought == []
    assert AutoModel.from_pretrained(tiny_encoder) in sought
