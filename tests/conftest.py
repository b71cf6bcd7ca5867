import os
import re
import string

import pytest
from click.testing import CliRunner

from discourse_nlg.cli import main
from discourse_nlg.common.downloads import published_files, published_names
from discourse_nlg.common.errors import DataUnavailableError
from discourse_nlg.realisation.museum import museum_corpus

# No test reaches out for a corpus: nothing listens on this port.
os.environ["DISCOURSE_NLG_MIRROR"] = "http://127.0.0.1:9"
# Exact comparisons need it. The `bf16` fixture tests the other path, on any processor.
os.environ["DISCOURSE_NLG_PRECISION"] = "fp32"


def pytest_collection_modifyitems(items):
    try:
        published_files(published_names(), download=False)
    except DataUnavailableError as error:
        for item in items:
            if item.get_closest_marker("published"):
                item.add_marker(pytest.mark.skip(reason=f"no published corpora: {error}"))


@pytest.fixture(scope="session")
def museum():
    return museum_corpus()


@pytest.fixture(scope="session")
def tiny_t5(tmp_path_factory, museum):
    """A folder with a randomly initialised T5 whose pieces are the built-in corpus's words."""
    import torch
    from transformers import T5Config, T5ForConditionalGeneration, T5Tokenizer

    texts = " ".join(item.text for item in museum.validation)
    words = {*re.findall(r"\w+", f"{texts} {texts.lower()}")}
    pieces = [("<pad>", 0.0), ("</s>", 0.0), ("<unk>", 0.0), ("▁", -5.0)]
    pieces += [(f"▁{word}", -1.0) for word in sorted(words)]
    pieces += [(letter, -5.0) for letter in string.ascii_letters + string.digits + ".,;[]_-"]
    folder = tmp_path_factory.mktemp("t5")
    T5Tokenizer(vocab=pieces, extra_ids=0).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"d_model": 32, "d_kv": 8, "d_ff": 64, "num_layers": 1, "num_heads": 4}
    config = T5Config(vocab_size=len(pieces), decoder_start_token_id=0, **sizes)
    T5ForConditionalGeneration(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def tiny_settings(tiny_t5):
    """Overrides under which a Part I run of any profile takes a fraction of a second."""
    return {
        "model": tiny_t5,
        "epochs": 2,
        "learning_rate": 0.01,
        "max_facts": 3,
        "max_train_rows": 10,
        "max_validation_rows": 4,
        "max_test_rows": 3,
        "max_output_tokens": 12,
    }


@pytest.fixture
def bf16(monkeypatch):
    from discourse_nlg.common import devices

    monkeypatch.setattr(devices, "has_bf16", lambda _: True)
    monkeypatch.setenv("DISCOURSE_NLG_PRECISION", "auto")


@pytest.fixture
def cli():
    """Runs the command line in this process. A crash is raised, so that it fails the test."""
    return lambda *words: CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)
