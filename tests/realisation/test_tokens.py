"""Labels and tokenizers leave texts, and what a pre-trained model knows, as they were."""

import io
import json
import shutil
from pathlib import Path

import pytest
import sentencepiece
import torch
import transformers

from discourse_nlg.realisation import RealisationConfig, Realiser, load_tokenizer
from discourse_nlg.realisation.systems import training

T5 = "google-t5/t5-small"
LINES = Path(__file__).with_name("texts-unchanged.tsv").read_text(encoding="utf-8").splitlines()
PAIRS = [tuple(line.split("\t")) for line in LINES]
LABELS = {word for plan, _ in PAIRS for word in plan.split() if word.startswith("[")}


@pytest.mark.slow
def test_each_text_comes_back_or_a_notice_names_it(tmp_path, capsys):
    Realiser.pretrained(RealisationConfig("rststruct", model=T5), LABELS).save(tmp_path)
    realiser = Realiser.load(tmp_path)
    spelt = [realiser.text_of(text) for _, text in training.encode_pairs(realiser, PAIRS)]
    assert spelt[:4] == [text for _, text in PAIRS[:4]]
    notice = capsys.readouterr().err
    assert "changes 1 of 5" in notice
    assert "'The flat has 40 m² of floor.' becomes 'The flat has 40 m2 of floor.'" in notice


@pytest.mark.parametrize("is_fast", [True, False])
def test_labels_are_tokens_in_plans_and_not_in_texts(tiny_t5, tmp_path, is_fast):
    shutil.copytree(tiny_t5, tmp_path, dirs_exist_ok=True)
    if not is_fast:
        (tmp_path / "tokenizer.json").unlink()
        transformers.ByT5Tokenizer().save_pretrained(tmp_path)
    plain = transformers.AutoTokenizer.from_pretrained(tmp_path)
    assert plain.is_fast == is_fast
    labelled = transformers.AutoTokenizer.from_pretrained(tmp_path)
    labelled.add_tokens([transformers.AddedToken(t, lstrip=True, rstrip=True) for t in LABELS])
    network = Realiser.pretrained(RealisationConfig(model=tiny_t5), []).network
    realiser, texts = Realiser(RealisationConfig(), network, labelled), [t for _, t in PAIRS]
    assert realiser.encode_texts(texts) == plain(texts).input_ids
    assert realiser.encode_inputs([PAIRS[0][0]])[0][0] == labelled.convert_tokens_to_ids("[note")


def test_only_a_model_that_was_saved_with_clean_up_still_has_it(tiny_t5, tmp_path):
    def with_clean_up(folder):
        path = folder / "tokenizer_config.json"
        settings = json.loads(path.read_text()) | {"clean_up_tokenization_spaces": True}
        path.write_text(json.dumps(settings))
        return folder

    def spelt(realiser):
        return realiser.text_of(realiser.encode_texts(["batted .312"])[0])

    checkpoint = with_clean_up(shutil.copytree(tiny_t5, tmp_path / "checkpoint"))
    Realiser.pretrained(RealisationConfig(model=str(checkpoint)), []).save(tmp_path / "saved")
    assert spelt(Realiser.load(tmp_path / "saved")) == "batted .312"
    assert spelt(Realiser.load(with_clean_up(tmp_path / "saved"))) == "batted.312"


def test_a_checkpoint_with_only_a_sentencepiece_model_is_read(tiny_t5, museum, tmp_path):
    texts, model = [item.text for item in museum.validation], io.BytesIO()
    special = {"pad_id": 0, "eos_id": 1, "unk_id": 2, "bos_id": -1}
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(texts), model_writer=model, vocab_size=120, minloglevel=2, **special
    )
    (tmp_path / "spiece.model").write_bytes(model.getvalue())
    shutil.copy(Path(tiny_t5, "config.json"), tmp_path)
    expected = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue()).encode(texts[0])
    assert load_tokenizer(str(tmp_path))(texts[0]).input_ids == [*expected, 1]


def test_the_original_t5_keeps_the_random_embeddings_of_the_stored_runs(tiny_t5, museum):
    ours = Realiser.pretrained(RealisationConfig("rststruct", model=tiny_t5, seed=3), museum.labels)
    plain = transformers.T5ForConditionalGeneration.from_pretrained(tiny_t5)
    torch.manual_seed(3)
    plain.resize_token_embeddings(len(ours.tokenizer), mean_resizing=False)
    torch.testing.assert_close(ours.network.state_dict(), plain.state_dict(), rtol=0, atol=0)
