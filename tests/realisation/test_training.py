import copy
import random
from dataclasses import replace

import pytest
import torch

from discourse_nlg.analysis.figures import paper_figures
from discourse_nlg.common.errors import UserError
from discourse_nlg.common.resuming.checkpoints import Checkpoint
from discourse_nlg.realisation.config import RealisationConfig
from discourse_nlg.realisation.corpora.registry import load_corpus
from discourse_nlg.realisation.corpora.sampling import as_pairs, draw_sample
from discourse_nlg.realisation.systems import decoding, training
from discourse_nlg.realisation.systems.model import Realiser, load_tokenizer
from discourse_nlg.realisation.systems.stepping import best_tokens


@pytest.fixture(scope="module")
def config(tiny_settings):
    return RealisationConfig(**tiny_settings | {"variant": "rststruct", "shots": "zero"})


@pytest.fixture(scope="module")
def pairs(museum, config):
    return as_pairs(draw_sample(museum, config).train, config)


@pytest.fixture(scope="module")
def memoriser(museum, config, pairs):
    settings = replace(config, epochs=120, patience=120, dropout=0, max_output_tokens=60)
    realiser = Realiser.pretrained(replace(settings, batch_size=10), museum.labels)
    training.fine_tune(realiser, pairs, pairs)
    return realiser


def test_a_model_learns_its_training_texts_to_the_character(memoriser, pairs):
    inputs, texts = zip(*pairs, *pairs[:2], strict=True)
    assert decoding.decode(memoriser, inputs) == list(texts)


def test_it_writes_them_in_bf16_too(memoriser, pairs, bf16):
    inputs, texts = zip(*pairs, strict=True)
    assert decoding.decode(memoriser, inputs) == list(texts)


def generated(realiser, inputs):
    tokens = realiser.network.generate(
        **realiser.tokenizer(inputs, padding=True, return_tensors="pt"),
        num_beams=realiser.config.beam,
        max_new_tokens=realiser.config.max_output_tokens,
    )
    texts = realiser.tokenizer.batch_decode(tokens, skip_special_tokens=True)
    return [" ".join(text.split()) for text in texts]


@pytest.mark.parametrize(("beam", "limit"), [(1, 60), (2, 60), (5, 60), (5, 17), (3, 1)])
def test_decoding_equals_generate_on_unseen_plans(memoriser, museum, config, beam, limit):
    realiser = replace(memoriser, config=replace(config, beam=beam, max_output_tokens=limit))
    inputs = [source for source, _ in as_pairs(museum.challenge[:40], config)]
    assert decoding.decode(realiser, inputs) == generated(realiser, inputs)


@pytest.mark.parametrize("size", [4, 768, 769, 1024, 32128, 32143])
@pytest.mark.parametrize("favoured", [slice(0), slice(0, 9), slice(-3, None)])
def test_the_best_tokens_are_those_of_topk_even_in_one_group_or_at_the_end(size, favoured):
    torch.manual_seed(size)
    scores = torch.randn(3, 5, size, dtype=torch.float64)
    scores[:, :, favoured] += 10
    expected = scores.topk(min(6, size))
    assert all(map(torch.equal, best_tokens(scores, 6), expected))


def test_decoding_on_a_gpu_equals_generate_on_the_cpu(memoriser, museum, config, real_cuda):
    inputs = [source for source, _ in as_pairs(museum.challenge[:40], config)]
    moved = copy.deepcopy(memoriser)
    assert decoding.decode(moved, inputs) == generated(memoriser, inputs)
    assert moved.network.device.type == "cuda"


def test_generate_takes_over_where_torch_lacks_the_fast_path(
    memoriser, museum, config, monkeypatch
):
    inputs = [source for source, _ in as_pairs(museum.challenge[:40], config)]
    expected = decoding.decode(memoriser, inputs)
    monkeypatch.setattr("torch.backends.mkldnn.is_available", lambda: False)
    monkeypatch.setattr(decoding, "T5Stepper", None)
    assert decoding.decode(memoriser, inputs) == expected


def test_decoding_equals_generate_for_a_gated_t5_of_several_layers(memoriser, config, pairs):
    from transformers import T5Config, T5ForConditionalGeneration

    torch.manual_seed(0)
    sizes = {"d_model": 16, "d_kv": 6, "d_ff": 32, "num_layers": 3, "num_heads": 2}
    settings = T5Config(
        vocab_size=len(memoriser.tokenizer),
        decoder_start_token_id=0,
        feed_forward_proj="gated-gelu",
        tie_word_embeddings=False,
        initializer_factor=3.0,
        **sizes,
    )
    realiser = Realiser(config, T5ForConditionalGeneration(settings).eval(), memoriser.tokenizer)
    inputs = [source for source, _ in pairs]
    texts = decoding.decode(realiser, inputs)
    assert texts == generated(realiser, inputs)
    assert len(set(texts)) > 1


def test_a_saved_model_realises_a_file_of_plans(memoriser, pairs, tmp_path, cli):
    memoriser.save(tmp_path / "model")
    (tmp_path / "plans").write_text(f"\n{pairs[0][0]}\n{pairs[1][0]}\n")
    result = cli("realise", tmp_path / "model", tmp_path / "plans")
    assert result.stdout.splitlines() == [pairs[0][1], pairs[1][1]]

    result = cli("realise", tmp_path / "model", tmp_path / "plans", "--max-input-tokens", 9)
    assert result.exit_code == 1
    assert "plans, line 2: the plan takes" in result.stderr
    result = cli("realise", tmp_path / "model", tmp_path / "plans", "--max-output-tokens", 3)
    assert "2 of 2 texts stop unfinished" in result.stderr
    assert "not a fine-tuned model" in cli("realise", tmp_path, tmp_path / "plans").stderr


def test_the_loss_is_that_of_transformers(museum, config, pairs):
    realiser = Realiser.pretrained(config, museum.labels)
    network = realiser.network.eval()
    inputs, texts = map(list, zip(*pairs, strict=True))
    batch = realiser.tokenizer(inputs, text_target=texts, padding=True, return_tensors="pt")
    batch["labels"][batch["labels"] == 0] = -100
    ours = training.mean_loss(network, training.encode_pairs(realiser, pairs))
    assert ours.item() == pytest.approx(network(**batch).loss.item(), rel=1e-5)


def test_training_in_bf16_lowers_the_loss(museum, config, pairs, bf16):
    curve = training.fine_tune(Realiser.pretrained(config, museum.labels), pairs, pairs)
    assert curve[1]["validation_loss"] < curve[0]["validation_loss"]


def test_training_stops_early_and_ends_on_the_best_weights(museum, config, pairs):
    realiser = Realiser.pretrained(replace(config, epochs=100, patience=2), museum.labels)
    held_out = [(pairs[0][0], "zzz qqq")]  # Learning the training texts makes this less likely.
    curve = training.fine_tune(realiser, pairs, held_out)
    assert len(curve) == training.best_epoch(curve) + 2 < 100
    loss = training.validation_loss(realiser.network, training.encode_pairs(realiser, held_out), 8)
    assert loss == min(epoch["validation_loss"] for epoch in curve)


def test_a_resumed_run_equals_an_unbroken_one(museum, config, pairs, tmp_path, monkeypatch):
    monkeypatch.setenv("DISCOURSE_NLG_CHECKPOINT_SECONDS", "0")
    config = replace(config, epochs=3, schedule="linear")
    unbroken, resumed = (Realiser.pretrained(config, museum.labels) for _ in range(2))
    # The checkpoint that stays behind is from before the last epoch's validation.
    whole = training.fine_tune(unbroken, pairs, pairs, Checkpoint(tmp_path / "state"))
    again = training.fine_tune(resumed, pairs, pairs, Checkpoint(tmp_path / "state"))
    assert again[:2] == whole[:2], "the times differ if these epochs were trained again"
    assert again[2]["batch_losses"] == whole[2]["batch_losses"]
    torch.testing.assert_close(resumed.network.state_dict(), unbroken.network.state_dict())


def test_batches_hold_each_example_once_and_little_padding():
    examples = [([1] * length, [1]) for length in range(20, 220)]
    batches = training.batches_by_length(examples, 8, random.Random(0))
    assert sorted(example for batch in batches for example in batch) == examples
    padded = sum(len(batch) * max(len(source) for source, _ in batch) for batch in batches)
    assert padded < 1.15 * sum(len(source) for source, _ in examples)


def test_a_long_training_plan_is_refused_and_a_lost_character_is_reported(
    museum, config, pairs, capsys
):
    realiser = Realiser.pretrained(replace(config, max_input_tokens=9), museum.labels)
    with pytest.raises(UserError, match="over the limit of 9"):
        training.fine_tune(realiser, pairs, pairs)
    realiser.encode(["Tromsø"])
    assert "neither read nor write: ø" in capsys.readouterr().err


def test_pickled_weights_are_not_loaded(museum, config, tmp_path):
    realiser = Realiser.pretrained(config, museum.labels)
    realiser.save(tmp_path)
    (tmp_path / "model.safetensors").unlink()
    torch.save(realiser.network.state_dict(), tmp_path / "pytorch_model.bin")
    with pytest.raises(UserError, match="safetensors"):
        Realiser.load(tmp_path)


def test_a_saved_model_without_its_tokenizer_is_refused(memoriser, tmp_path):
    memoriser.save(tmp_path)
    (tmp_path / "tokenizer.json").unlink()
    with pytest.raises(UserError, match=r"has no tokenizer.*tokenizer\.json"):
        Realiser.load(tmp_path)


@pytest.mark.slow
def test_t5_spends_one_token_on_each_bracket(museum):
    tokenizer = load_tokenizer("google-t5/t5-small", museum.labels)
    pieces = tokenizer.tokenize("[__fact_type [__arg1 drum ] [__arg2 drum ] ]")
    assert [piece.strip("▁ ") for piece in pieces] == (
        ["[__fact_type", "[__arg1", "drum", "]", "[__arg2", "drum", "]", "]"]
    )


@pytest.mark.slow
@pytest.mark.published
def test_our_tokens_give_t5_large_the_papers_number_of_parameters():
    from transformers import T5Config, T5ForConditionalGeneration

    tokens = len(load_tokenizer("google-t5/t5-small", load_corpus("published").labels))
    large = T5Config(vocab_size=tokens, d_model=1024, d_ff=4096, num_layers=24, num_heads=16)
    with torch.device("meta"):
        parameters = T5ForConditionalGeneration(large).num_parameters()
    assert parameters == paper_figures("methodius")["parameters"]


def test_labels_can_start_from_their_words(museum, config):
    plain, worded = (
        Realiser.pretrained(replace(config, label_init=start), museum.labels)
        for start in ("checkpoint", "words")
    )
    before, after = (each.network.shared.weight for each in (plain, worded))
    number = worded.tokenizer.convert_tokens_to_ids
    expected = before[number(["▁made", "▁of"])].mean(dim=0)
    torch.testing.assert_close(after[number("[__fact_made_of")], expected)
    subject = worded.tokenizer("subject")["input_ids"][:-1]
    torch.testing.assert_close(after[number("[__arg1")], before[subject].mean(dim=0))
    changed = (before != after).any(dim=1).nonzero().flatten().tolist()
    assert changed == sorted(number(list(museum.labels)))
