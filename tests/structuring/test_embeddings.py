import shutil

import pytest
import torch

from discourse_nlg.common.errors import UserError
from discourse_nlg.common.locations import cache_folder
from discourse_nlg.structuring.systems import embeddings
from discourse_nlg.structuring.systems.embeddings import Embedder, FrozenEmbedder
from discourse_nlg.structuring.systems.language_model import LanguageModel

TEXTS = ["first jug bell drum mask", "second", "third bowl"]


def test_a_unit_is_the_mean_of_its_own_tokens_whatever_shares_its_batch(tiny_encoder):
    embedder = Embedder(tiny_encoder, unit_tokens=50).eval()
    for text, vector in zip(TEXTS, embedder(TEXTS), strict=True):
        states = embedder.network(**embedder.tokenizer(text, return_tensors="pt"))
        torch.testing.assert_close(vector, states.last_hidden_state[0].mean(dim=0))


def test_bf16_gives_nearly_the_same_vectors_from_a_cache_of_its_own(tiny, request):
    exact = FrozenEmbedder(tiny().encoder, 50)(TEXTS)
    request.getfixturevalue("bf16")
    rounded = FrozenEmbedder(tiny().encoder, 50)(TEXTS)
    assert 0 < (rounded - exact).abs().max() < 0.05


def test_passes_hold_every_unit_in_order_and_little_padding():
    rows = [[1] * length for length in range(50, 2, -1) for _ in range(3)]
    passes = embeddings._passes(rows, *embeddings.PASS_LIMITS["cpu"])
    assert [row for rows_of_a_pass in passes for row in rows_of_a_pass] == rows
    assert len(passes) < 12
    assert sum(len(each) * len(each[0]) for each in passes) < 1.2 * sum(map(len, rows))


def test_pickled_weights_are_not_loaded(tiny_encoder, tmp_path):
    embedder = Embedder(tiny_encoder, 50)
    embedder.tokenizer.save_pretrained(tmp_path)
    embedder.network.config.save_pretrained(tmp_path)
    torch.save(embedder.network.state_dict(), tmp_path / "pytorch_model.bin")
    with pytest.raises(UserError, match="safetensors"):
        Embedder(str(tmp_path), 50)


def test_the_cache_outlives_the_process_and_knows_the_clipping(tiny, monkeypatch):
    name = tiny().encoder
    expected = Embedder(name, 50).eval()(TEXTS)
    torch.testing.assert_close(FrozenEmbedder(name, 50)(TEXTS), expected)
    assert not torch.allclose(FrozenEmbedder(name, 4)(TEXTS)[0], expected[0])
    embeddings._open_cache.cache_clear()
    monkeypatch.setattr(embeddings, "Embedder", None)
    torch.testing.assert_close(FrozenEmbedder(name, 50)(TEXTS[::-1]), expected.flip(0))


def test_another_hub_revision_is_embedded_afresh(tiny, monkeypatch):
    for revision in ("old", "new", "old"):
        monkeypatch.setattr(embeddings, "hub_revision", lambda _, found=revision: found)
        FrozenEmbedder(tiny().encoder, 50)(TEXTS)
    assert len({shard.parent for shard in cache_folder().rglob("*.npy")}) == 2


def test_a_damaged_shard_is_made_again(tiny):
    expected = FrozenEmbedder(tiny().encoder, 50)(TEXTS)
    (shard,) = cache_folder().rglob("*.npy")
    embeddings._open_cache.cache_clear()
    shard.write_bytes(shard.read_bytes()[:200])
    torch.testing.assert_close(FrozenEmbedder(tiny().encoder, 50)(TEXTS), expected)


def test_a_folder_that_is_no_encoder_is_named(tmp_path):
    with pytest.raises(UserError, match="cannot load the encoder"):
        FrozenEmbedder(str(tmp_path), 50)


def test_an_encoder_without_its_tokenizer_is_refused(tiny_encoder, tmp_path):
    shutil.copytree(tiny_encoder, tmp_path / "bare", ignore=shutil.ignore_patterns("tokenizer*"))
    with pytest.raises(UserError, match="has no tokenizer"):
        Embedder(str(tmp_path / "bare"), 50)


@torch.no_grad()
def pseudo_likelihood(model, context, candidate):
    """One token at a time, with no batch."""
    tokens = [model.tokenizer.cls_token_id, *context, *candidate, model.tokenizer.sep_token_id]
    total = 0
    for position in range(1 + len(context), len(tokens) - 1):
        masked = torch.tensor([tokens])
        masked[0, position] = model.tokenizer.mask_token_id
        total += model.network(masked).logits[0, position].log_softmax(-1)[tokens[position]].item()
    return total / len(candidate)


def test_the_language_model_takes_the_likeliest_continuation(tiny):
    model = LanguageModel(tiny(lm_passes=50, lm_context=2))
    tokens = model.tokenize(TEXTS)
    expected = [pseudo_likelihood(model, tokens[0][-2:], candidate) for candidate in tokens]
    assert model.score(tokens[0], tokens) == pytest.approx(expected, abs=1e-4)
    first, second, third = (tokens[index] for index in model.order(TEXTS))
    assert first == max(tokens, key=lambda candidate: pseudo_likelihood(model, [], candidate))
    assert pseudo_likelihood(model, first[-2:], second) > pseudo_likelihood(
        model, first[-2:], third
    )
