import ast
import os
import random
import re
import string
from functools import cache
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from discourse_nlg.cli import main
from discourse_nlg.common.downloads import published_files, published_names, without_downloads
from discourse_nlg.common.errors import DataUnavailableError
from discourse_nlg.realisation.corpora.museum import museum_corpus
from discourse_nlg.structuring.config import StructuringConfig
from discourse_nlg.structuring.documents import Document

# No test reaches out for a corpus: nothing listens on this port.
os.environ["DISCOURSE_NLG_MIRROR"] = "http://127.0.0.1:9"
# Exact comparisons need it. The `bf16` fixture tests the other path, on any processor.
os.environ["DISCOURSE_NLG_PRECISION"] = "fp32"
# They need one device too, since a GPU rounds otherwise.
os.environ["DISCOURSE_NLG_DEVICE"] = "cpu"

ROLES = ["first", "second", "third", "fourth", "fifth", "sixth"]
NOUNS = ["jug", "bell", "drum", "mask", "bowl", "flute", "horn", "lamp"]
# The third unit is the root; 1 and 2 stand on its left, 4 and 6 on its right, and 5 hangs from 4.
HEADS = (3, 3, 0, 3, 4, 3)


def pytest_collection_modifyitems(items):
    try:
        with without_downloads():
            published_files(published_names())
    except DataUnavailableError as error:
        for item in items:
            if item.get_closest_marker("published"):
                item.add_marker(pytest.mark.skip(reason=f"no published corpora: {error}"))


@pytest.fixture(scope="session")
def helpers():
    """Gives, for a chapter's name, what it imports and what its `helpers` cells define."""
    from discourse_nlg.publishing.chapters import read_script

    @cache
    def of_chapter(name):
        defined = {}
        for cell in read_script(name).cells[2:]:  # After the title and the set-up cell.
            if cell.cell_type == "code":
                is_helpers = "helpers" in cell.metadata.get("tags", ())
                for node in ast.parse(cell.source).body:
                    if is_helpers or isinstance(node, ast.Import | ast.ImportFrom):
                        exec(ast.unparse(node), defined)
        return SimpleNamespace(**defined)

    return of_chapter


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
def real_cuda(monkeypatch):
    import torch

    if not torch.cuda.is_available():
        pytest.skip("needs a CUDA GPU")
    monkeypatch.setenv("DISCOURSE_NLG_DEVICE", "cuda")


@pytest.fixture
def cli(monkeypatch):
    """Runs the command line in this process. A crash is raised, so that it fails the test."""
    monkeypatch.setenv("DISCOURSE_NLG_DEVICE", "cpu")  # So that --device is undone afterwards.
    return lambda *words: CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """A folder with a randomly initialised ALBERT of a few thousand weights."""
    import torch
    from tokenizers import Tokenizer, models, pre_tokenizers, processors
    from transformers import AlbertConfig, AlbertForMaskedLM, PreTrainedTokenizerFast

    special = {f"{name}_token": f"[{name}]" for name in ("pad", "unk", "cls", "sep", "mask")}
    words = [*special.values(), *ROLES, *NOUNS]
    tokenizer = Tokenizer(models.WordLevel({word: i for i, word in enumerate(words)}, "[unk]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.TemplateProcessing(
        single="[cls] $A [sep]",
        pair="[cls] $A [sep] $B:1 [sep]:1",
        special_tokens=[("[cls]", 2), ("[sep]", 3)],
    )
    folder = tmp_path_factory.mktemp("encoder")
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, **special).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"embedding_size": 32, "hidden_size": 32, "intermediate_size": 32}
    config = AlbertConfig(
        vocab_size=len(words),
        num_hidden_layers=1,
        num_attention_heads=2,
        initializer_range=0.3,
        **sizes,
    )
    AlbertForMaskedLM(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture
def tiny(tiny_encoder, tmp_path_factory, monkeypatch):
    """Makes configurations that train in a fraction of a second, with a cache of their own."""
    monkeypatch.setenv("DISCOURSE_NLG_CACHE", str(tmp_path_factory.mktemp("cache")))
    settings = {
        "encoder": tiny_encoder,
        "fine_tune": False,
        "width": 32,
        "layers": 1,
        "attention_heads": 2,
        "learning_rate": 0.05,
        "warmup_steps": 10,
        "batch_size": 8,
        "epochs": 2,
        "beam": 4,
        "roots": None,
    }
    return lambda **changes: StructuringConfig(**settings | changes)


@pytest.fixture(scope="session")
def toy_documents():
    """Documents of 4 to 6 units, in which a unit's first word gives away its place and its head."""
    rng = random.Random(0)
    made = []
    for number in range(60):
        size = rng.randint(4, 6)
        edus = [" ".join([role] * 2 + rng.sample(NOUNS, rng.randint(0, 1))) for role in ROLES]
        made.append(Document(f"toy{number}", tuple(edus[:size]), HEADS[:size]))
    return made
