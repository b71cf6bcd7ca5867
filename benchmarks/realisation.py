"""One Part I run on our path, beside transformers' defaults and bare CTranslate2.

The run is t5-small on 210 rows for four epochs, then beam 5 on both test sets. Our path does all of
it. The baseline does one epoch and a random sample of the test items, and its times are scaled up.
Every decoder uses the model that our run leaves. Where the hardware has bf16, the validation set is
also decoded in both precisions, to see whether bf16 adds faults.
"""

import argparse
import os
import random
import tempfile
from dataclasses import replace
from pathlib import Path

from measuring import in_bf16, in_fresh_process, name_for_precision, stopwatch, store_figures

from discourse_nlg.cli.memory import configure_torch_memory
from discourse_nlg.common.pretrained import load_weights
from discourse_nlg.realisation.config import RealisationConfig
from discourse_nlg.realisation.corpora.registry import load_corpus
from discourse_nlg.realisation.corpora.sampling import Pair, as_pairs, draw_sample
from discourse_nlg.realisation.corpora.splits import Corpus
from discourse_nlg.realisation.evaluation.scoring import score_outputs
from discourse_nlg.study.grids.realisation import realisation_config
from discourse_nlg.study.store import Record

EPOCHS = 4
BASELINE_BATCH = 8  # The default of Seq2SeqTrainer, for training and for generating.


def train_ours(
    config: RealisationConfig, train: list[Pair], held_out: list[Pair], to: Path
) -> Record:
    configure_torch_memory()
    from discourse_nlg.realisation.systems.model import Realiser
    from discourse_nlg.realisation.systems.training import fine_tune

    realiser = Realiser.pretrained(config, ())
    with stopwatch() as figures:
        fine_tune(realiser, train, held_out)
    realiser.save(to)
    return figures


def train_baseline(config: RealisationConfig, train: list[Pair], held_out: list[Pair]) -> Record:
    import transformers

    tokenizer = transformers.AutoTokenizer.from_pretrained(config.model)
    network = load_weights(transformers.T5ForConditionalGeneration, config.model)
    with tempfile.TemporaryDirectory() as folder, stopwatch() as figures:
        # It validates as we do, and is spared its checkpoints, which we do not write either.
        settings = transformers.Seq2SeqTrainingArguments(
            folder, num_train_epochs=1, eval_strategy="epoch", save_strategy="no", disable_tqdm=True
        )
        trainer = transformers.Seq2SeqTrainer(
            network,
            settings,
            transformers.DataCollatorForSeq2Seq(tokenizer, network),
            [tokenizer(source, text_target=text) for source, text in train],
            [tokenizer(source, text_target=text) for source, text in held_out],
        )
        trainer.remove_callback(transformers.PrinterCallback)
        trainer.train()
    return figures


def decode_ours(model: Path, inputs: list[str], precision: str | None = None) -> Record:
    configure_torch_memory()
    from discourse_nlg.realisation.systems.decoding import decode
    from discourse_nlg.realisation.systems.model import Realiser

    if precision:
        os.environ["DISCOURSE_NLG_PRECISION"] = precision
    realiser = Realiser.load(model)
    with stopwatch() as figures:
        figures["outputs"] = decode(realiser, inputs)
    return figures


def decode_baseline(model: Path, inputs: list[str]) -> Record:
    import transformers

    from discourse_nlg.realisation.systems.model import Realiser

    realiser, texts = Realiser.load(model), []
    config, tokenizer = realiser.config, realiser.tokenizer
    del realiser  # Its network has our choice of attention, and not the default.
    network = load_weights(transformers.T5ForConditionalGeneration, str(model))
    with stopwatch() as figures:
        for start in range(0, len(inputs), BASELINE_BATCH):
            batch = tokenizer(
                inputs[start : start + BASELINE_BATCH], padding=True, return_tensors="pt"
            )
            tokens = network.generate(
                **batch, num_beams=config.beam, max_new_tokens=config.max_output_tokens
            )
            texts += tokenizer.batch_decode(tokens, skip_special_tokens=True)
    return figures | {"outputs": texts}


def decode_ctranslate2(model: Path, inputs: list[str]) -> Record:
    """As its guide to T5 has it, with our threads and with batches that it sorts by length."""
    import ctranslate2
    import torch

    from discourse_nlg.realisation.systems.model import Realiser

    realiser = Realiser.load(model)
    config, tokenizer = realiser.config, realiser.tokenizer
    del realiser
    with tempfile.TemporaryDirectory() as folder, stopwatch() as figures:
        ctranslate2.converters.TransformersConverter(str(model)).convert(folder, force=True)
        results = ctranslate2.Translator(
            folder, intra_threads=torch.get_num_threads()
        ).translate_batch(
            [tokenizer.convert_ids_to_tokens(tokenizer.encode(text)) for text in inputs],
            beam_size=config.beam,
            max_decoding_length=config.max_output_tokens,
            max_batch_size=32,
        )
        tokens = [tokenizer.convert_tokens_to_ids(result.hypotheses[0]) for result in results]
        figures["outputs"] = tokenizer.batch_decode(tokens, skip_special_tokens=True)
    return figures


def compare_decoders(model: Path, inputs: list[str]) -> Record:
    decoders = {
        "ours": (decode_ours, model, inputs),
        "ours_fp32": (decode_ours, model, inputs, "fp32"),
        "ctranslate2": (decode_ctranslate2, model, inputs),
        "generate": (decode_baseline, model, inputs),
    }
    if not in_bf16():
        del decoders["ours_fp32"]
    figures = {name: in_fresh_process(f"sample, {name}", *call) for name, call in decoders.items()}
    outputs = {name: figures[name].pop("outputs") for name in figures}
    for name, texts in outputs.items():
        pairs = zip(texts, outputs["generate"], strict=True)
        figures[name]["same_as_generate"] = sum(a.split() == b.split() for a, b in pairs)
    return figures


def compare_precisions(model: Path, corpus: Corpus, config: RealisationConfig) -> Record:
    inputs, totals = [source for source, _ in as_pairs(corpus.validation, config)], {}
    for name in ("fp32", "bf16"):
        texts = in_fresh_process(f"validation, {name}", decode_ours, model, inputs, name)
        scores = score_outputs(
            corpus.validation, texts["outputs"], corpus.lexicon, corpus.vocabulary
        )
        totals[name] = scores.totals
    return totals


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=100, help="test items in the sample")
    corpus, items = load_corpus("auto"), parser.parse_args().items
    config = replace(realisation_config("cpu", portion=5, epochs=EPOCHS), max_train_rows=204)
    sample = draw_sample(corpus, config)
    data = config, as_pairs(sample.train, config), as_pairs(sample.validation, config)
    tests = [source for source, _ in as_pairs(corpus.standard + corpus.challenge, config)]
    inputs = [tests[index] for index in sorted(random.Random(0).sample(range(len(tests)), items))]

    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder)
        training = in_fresh_process(f"{EPOCHS} epochs, ours", train_ours, *data, model)
        decoding = in_fresh_process("both test sets, ours", decode_ours, model, tests)
        del decoding["outputs"]
        one_epoch = in_fresh_process("one epoch, Seq2SeqTrainer", train_baseline, *data)
        decoders = compare_decoders(model, inputs)
        validation = compare_precisions(model, corpus, config) if in_bf16() else {}

    def scaled(figures: Record, times: float) -> Record:
        return {"seconds": round(figures["seconds"] * times, 2), "peak_mb": figures["peak_mb"]}

    run = {
        "ours": {"training": training, "decoding": decoding},
        "baseline": {
            "training": scaled(one_epoch, EPOCHS),
            "decoding": scaled(decoders["generate"], len(tests) / items),
        },
    }
    work = {"corpus": corpus.name, "model": config.model, "variant": config.variant}
    work |= {"rows": len(sample.train), "epochs": EPOCHS, "test_items": len(tests), "sample": items}
    figures = {"work": work, "run": run, "decoders": decoders, "validation": validation}
    store_figures(name_for_precision("realisation"), figures)
    ours, baseline = (sum(stage["seconds"] for stage in run[path].values()) for path in run)
    versus_bare = decoders["ctranslate2"]["seconds"] / decoders["ours"]["seconds"]
    print(f"A whole run is {baseline / ours:.2f} times as fast as the baseline.")
    print(f"Decoding is {versus_bare:.2f} times as fast as bare CTranslate2.")
    in_fp32 = decoders.get("ours_fp32", decoders["ours"])
    print(f"In fp32, {in_fp32['same_as_generate']} of {items} texts equal generate's.")
    for name, totals in validation.items():
        print(
            f"In {name}, {totals['faulty_items']} of {totals['items']} validation texts are faulty."
        )


if __name__ == "__main__":
    main()
