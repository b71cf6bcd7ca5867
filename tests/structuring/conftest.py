import random
from functools import cache

import pytest

from discourse_nlg.structuring import documents
from discourse_nlg.structuring.config import StructuringConfig
from discourse_nlg.structuring.documents import Document

ROLES = ["first", "second", "third", "fourth", "fifth", "sixth"]
NOUNS = ["jug", "bell", "drum", "mask", "bowl", "flute", "horn", "lamp"]
# The third unit is the root; 1 and 2 stand on its left, 4 and 6 on its right, and 5 hangs from 4.
HEADS = (3, 3, 0, 3, 4, 3)


@pytest.fixture(scope="session")
def all_trees():
    return cache(documents.all_trees)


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
        single="[cls] $A [sep]", special_tokens=[("[cls]", 2), ("[sep]", 3)]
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
