"""Write `stored/`: tiny models, runs and a checkpoint, as a user of the released code has them.

Run it with that code on the path, and never with a later version:

    git worktree add ../released fbeb4ce
    PYTHONPATH=../released/lib python tests/released/make_stored.py

It empties the folder, so run `make_saved.py` for each later release afterwards.
"""

import json
import os
import re
import shutil
import string
from pathlib import Path
from unittest import mock

import torch
from click.testing import CliRunner
from discourse_nlg.realisation.museum import museum_corpus
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from transformers import (
    AlbertConfig,
    AlbertModel,
    PreTrainedTokenizerFast,
    T5Config,
    T5ForConditionalGeneration,
    T5Tokenizer,
)

from discourse_nlg.cli import main

REALISER = (
    "--only variant=rststruct -p model t5 -p shots zero -p max_facts 2 -p max_train_rows 40 "
    "-p max_validation_rows 8 -p max_test_rows 3 -p max_output_tokens 20 -p learning_rate 0.01 "
    "-p batch_size 10 -p epochs 60 -p patience 60"
)
STRUCTURER = (
    "--only system=depstructurer -p encoder encoder -p width 8 -p layers 1 -p attention_heads 2 "
    "-p train_documents 16 -p dev_documents 4 -p short_documents 3 -p epochs 2"
)
STUDY = "study --corpus builtin --results results --keep-models"


def printed(command):
    result = CliRunner().invoke(main, command.split(), catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    return result.stdout


def make_pretrained(words):
    torch.manual_seed(0)
    pieces = [("<pad>", 0.0), ("</s>", 0.0), ("<unk>", 0.0), ("▁", -5.0)]
    pieces += [(f"▁{word}", -1.0) for word in words]
    pieces += [(letter, -5.0) for letter in string.ascii_letters + string.digits + ".,;[]_-"]
    T5Tokenizer(vocab=pieces, extra_ids=0).save_pretrained("t5")
    sizes = {"d_model": 24, "d_kv": 8, "d_ff": 24, "num_layers": 1, "num_heads": 2}
    config = T5Config(vocab_size=len(pieces), decoder_start_token_id=0, **sizes)
    T5ForConditionalGeneration(config).save_pretrained("t5")

    special = {f"{name}_token": f"[{name}]" for name in ("pad", "unk", "cls", "sep", "mask")}
    numbers = {word: number for number, word in enumerate([*special.values(), *words])}
    tokenizer = Tokenizer(models.WordLevel(numbers, "[unk]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.TemplateProcessing(
        single="[cls] $A [sep]", special_tokens=[("[cls]", 2), ("[sep]", 3)]
    )
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, **special).save_pretrained("encoder")
    sizes = {"embedding_size": 8, "hidden_size": 8, "intermediate_size": 8}
    config = AlbertConfig(
        vocab_size=len(numbers),
        num_hidden_layers=1,
        num_attention_heads=2,
        max_position_embeddings=64,
        initializer_range=0.3,
        **sizes,
    )
    AlbertModel(config).save_pretrained("encoder")


def make_stored():
    items = [item for item in museum_corpus().validation if len(item.plan.facts) == 2][:6]
    make_pretrained(sorted({*re.findall(r"\w+", " ".join(item.text for item in items))}))
    Path("plans.txt").write_text("".join(f"{item.plan}\n" for item in items))
    Path("clauses.txt").write_text("".join(f"{item.text}\n" for item in items))

    studies = [f"{STUDY} {REALISER}", f"{STUDY} {STRUCTURER}"]
    for study in studies:
        printed(study)
    (realiser,), (structurer,) = (Path().glob(f"results/models/{x}-*") for x in ("rst*", "builtin"))
    uses = [f"realise {realiser} plans.txt", f"structure {structurer} clauses.txt --json"]

    # One more run, stopped after its last checkpoint and before its model is saved.
    unfinished = f"{STUDY} {REALISER.replace('epochs 60', 'epochs 3')}"
    with mock.patch("discourse_nlg.realisation.model.Realiser.save", side_effect=KeyboardInterrupt):
        CliRunner().invoke(main, unfinished.split())
    for lock in Path().rglob("*.lock"):
        lock.unlink()
    record = {
        "studies": studies,
        "unfinished": unfinished,
        "outputs": {u: printed(u) for u in uses},
    }
    Path("commands.json").write_text(json.dumps(record, indent=1) + "\n")


if __name__ == "__main__":
    os.environ |= {"DISCOURSE_NLG_PRECISION": "fp32", "DISCOURSE_NLG_CHECKPOINT_SECONDS": "0"}
    folder = Path(__file__).resolve().with_name("stored")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    os.chdir(folder)
    make_stored()
