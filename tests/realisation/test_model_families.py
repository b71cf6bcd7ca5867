"""Sequence-to-sequence and causal models other than T5, each tiny and randomly initialised."""

from dataclasses import replace

import pytest
import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers

from discourse_nlg.common.errors import UserError
from discourse_nlg.realisation import RealisationConfig, Realiser, fine_tune, realise
from discourse_nlg.realisation.corpora.sampling import as_pairs
from discourse_nlg.realisation.systems import training

TOKENS = {"vocab_size": 500, "bos_token_id": 0, "eos_token_id": 2}
BART = {
    "d_model": 32,
    **{f"{side}coder_layers": 1 for side in ("en", "de")},
    **{f"{side}coder_attention_heads": 4 for side in ("en", "de")},
    **{f"{side}coder_ffn_dim": 64 for side in ("en", "de")},
    "init_std": 0.1,
    **TOKENS,
}
LLAMA = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 4, **TOKENS}
GEMMA = LLAMA | {
    "max_position_embeddings": 1024,
    "num_hidden_layers": 1,
    "num_key_value_heads": 4,
    "head_dim": 8,
    "pad_token_id": 1,
}


def untied_t5():
    """As Flan-T5 is loaded: it has an output layer of its own, but its settings say otherwise."""
    sizes = {"d_model": 32, "d_kv": 8, "d_ff": 64, "num_layers": 1, "num_heads": 4}
    settings = transformers.T5Config(
        decoder_start_token_id=0, pad_token_id=1, tie_word_embeddings=False, **sizes, **TOKENS
    )
    network = transformers.T5ForConditionalGeneration(settings)
    network.lm_head.weight = torch.nn.Parameter(0.1 * torch.randn(500, 32))
    return network


FAMILIES = {
    "bart": lambda: transformers.BartForConditionalGeneration(transformers.BartConfig(**BART)),
    # The next two have no `decoder_start_token_id`.
    "mbart": lambda: transformers.MBartForConditionalGeneration(transformers.MBartConfig(**BART)),
    "t5gemma": lambda: transformers.T5GemmaForConditionalGeneration(
        transformers.T5GemmaConfig(
            encoder=dict(GEMMA), decoder=dict(GEMMA), vocab_size=500, dropout_rate=0.1
        )
    ),
    "flan": untied_t5,
    "gpt2": lambda: transformers.GPT2LMHeadModel(
        transformers.GPT2Config(n_embd=32, n_layer=2, n_head=4, n_positions=200, **TOKENS)
    ),
    "llama": lambda: transformers.LlamaForCausalLM(
        transformers.LlamaConfig(num_hidden_layers=2, **LLAMA)
    ),
}


@pytest.fixture(scope="module")
def items(museum):
    by_size = {len(item.plan.facts): item for item in museum.validation}
    return [by_size[size] for size in sorted(by_size)[:3]]  # So that a batch has padding.


@pytest.fixture(scope="module", params=FAMILIES)
def config(request, items, tmp_path_factory):
    folder, tokenizer = tmp_path_factory.mktemp(request.param), Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=500,
        special_tokens=["<s>", "<pad>", "</s>"],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
    )
    tokenizer.train_from_iterator(map(str, items), trainer)
    special = {"eos_token": "</s>"}  # As in GPT-2, there is no token for padding.
    if request.param in ("bart", "mbart"):
        tokenizer.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    if request.param in ("bart", "mbart", "t5gemma", "flan"):
        special |= {"bos_token": "<s>", "pad_token": "<pad>"}
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, **special).save_pretrained(
        folder
    )
    torch.manual_seed(0)
    network = FAMILIES[request.param]()
    # As a summariser's checkpoint has them.
    network.generation_config.update(min_length=60, no_repeat_ngram_size=1)
    network.save_pretrained(folder)
    learning = {"learning_rate": 0.01, "dropout": 0, "epochs": 120, "patience": 120}
    return RealisationConfig(
        "rststruct", model=str(folder), label_init="words", max_output_tokens=70, **learning
    )


@pytest.mark.parametrize("fixtures", [(), ("real_cuda", "bf16")], ids=["cpu", "cuda"])
def test_it_learns_its_texts_and_writes_them_after_saving(
    config, items, museum, tmp_path, fixtures, request
):
    for name in fixtures:
        request.getfixturevalue(name)
    realiser, pairs = Realiser.pretrained(config, museum.labels), as_pairs(items, config)
    fine_tune(realiser, pairs, pairs)
    realiser.save(tmp_path)
    texts = realise(Realiser.load(tmp_path), [item.plan for item in items])
    assert texts == [item.text for item in items]

    tokenizer = transformers.AutoTokenizer.from_pretrained(tmp_path)
    network = type(realiser.network).from_pretrained(tmp_path)
    for source, text in pairs:  # Plain transformers, with no settings but those saved.
        prompt = tokenizer(f"{source}\n=>" if realiser.is_causal else source, return_tensors="pt")
        tokens = network.generate(prompt.input_ids, attention_mask=prompt.attention_mask)[0]
        written = tokens[prompt.input_ids.shape[1] :] if realiser.is_causal else tokens
        assert tokenizer.decode(written, skip_special_tokens=True).strip() == text


@torch.no_grad()
def test_the_loss_is_that_of_the_texts_tokens_alone(config, items, museum):
    realiser = Realiser.pretrained(config, museum.labels)
    examples = training.encode_pairs(realiser, as_pairs(items, config))
    network, losses = realiser.network.train(), []  # So that any dropout would show.
    for source, text in examples:
        if realiser.is_causal:
            scores = network(torch.tensor([source + text])).logits[0, len(source) - 1 : -1]
        else:
            start = TOKENS[
                "eos_token_id" if "bart" in network.config.model_type else "bos_token_id"
            ]
            previous = torch.tensor([[start, *text[:-1]]])
            scores = network(torch.tensor([source]), decoder_input_ids=previous).logits[0]
        losses += (-scores.log_softmax(dim=1)[range(len(text)), text]).tolist()
    expected = sum(losses) / len(losses)
    assert training.mean_loss(network, examples).item() == pytest.approx(expected, rel=1e-4)


# T5's positions are relative, and so have no limit.
with_positions = pytest.mark.parametrize(
    "config", [name for name in FAMILIES if name != "flan"], indirect=True
)


@with_positions
def test_a_plan_longer_than_the_models_positions_is_refused(config, museum):
    realiser = Realiser.pretrained(replace(config, max_input_tokens=9999), museum.labels)
    with pytest.raises(UserError, match="the model has room for"):
        realiser.encode_inputs(["x y " * 1500])


@with_positions
def test_a_text_longer_than_the_models_positions_is_refused(config):
    with pytest.raises(UserError, match=r"a text takes \d+ tokens.* It starts: x y x"):
        fine_tune(Realiser.pretrained(config, []), [("a", "x y " * 1500)], [("a", "b")])


@pytest.mark.parametrize("config", ["bart"], indirect=True)
def test_a_text_ends_at_the_last_position_of_the_decoder(config, items, capsys):
    realiser = Realiser.pretrained(replace(config, variant="rstt2t", max_output_tokens=500), [])
    settings = transformers.BartConfig(**BART, max_position_embeddings=100)
    realiser.network = transformers.BartForConditionalGeneration(settings)
    realiser.network.final_logits_bias[0, TOKENS["eos_token_id"]] = -1e4  # So that it never ends.
    realise(realiser, [items[0].plan])
    assert "stop unfinished at the limit of 100 tokens" in capsys.readouterr().err


def test_labels_leave_the_loss_on_plain_text_as_it_was(config, items, museum, tmp_path):
    pairs = [(item.text, item.text) for item in items]

    def loss(realiser):
        return training.validation_loss(realiser.network, training.encode_pairs(realiser, pairs), 8)

    flat = Realiser.pretrained(replace(config, variant="rstt2t", epochs=60), [])
    fine_tune(flat, pairs, pairs)  # A model that knows nothing has nothing to lose.
    flat.save(tmp_path / "flat")
    settings = replace(config, model=str(tmp_path / "flat"), label_init="checkpoint")
    tree = Realiser.pretrained(settings, museum.labels | {f"[__more{n}" for n in range(30)})
    tree.save(tmp_path / "tree")
    assert len(tree.tokenizer) > TOKENS["vocab_size"]
    for labelled in (tree, Realiser.load(tmp_path / "tree")):
        assert loss(labelled) == pytest.approx(loss(flat), abs=0.01)


def test_an_encoder_is_refused(tiny_encoder):
    with pytest.raises(UserError, match="cannot write texts"):
        Realiser.pretrained(RealisationConfig(model=tiny_encoder), [])
