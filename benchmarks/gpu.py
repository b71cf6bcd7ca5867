"""The paper profile's models on a CUDA GPU: speed and peak memory, in training and in decoding.

The models have their full size but random weights, so only their settings and tokenizers are
downloaded. A random T5 hardly ever ends a text, so decoding is measured at its worst.
"""

import os
import random
import tempfile
from dataclasses import replace

import torch
from measuring import in_fresh_process, stopwatch, store_figures
from transformers import AutoConfig, AutoModel, AutoModelForSeq2SeqLM, AutoTokenizer

from discourse_nlg.common.devices import find_device, has_bf16, tf32_products
from discourse_nlg.realisation.corpora.registry import load_corpus
from discourse_nlg.realisation.corpora.sampling import as_pairs, draw_sample
from discourse_nlg.realisation.systems.decoding import GPU_BATCH_SIZE, _library_search, _own_search
from discourse_nlg.realisation.systems.labels import grow_vocabulary
from discourse_nlg.realisation.systems.model import Realiser, load_tokenizer
from discourse_nlg.realisation.systems.t5_layers import streamlined
from discourse_nlg.realisation.systems.training import fine_tune, padded
from discourse_nlg.structuring.systems.models import new_model
from discourse_nlg.structuring.systems.training import train
from discourse_nlg.study.grids.realisation import realisation_config
from discourse_nlg.study.grids.structuring import structuring_config
from discourse_nlg.study.jobs.structuring import load_treebank
from discourse_nlg.study.store import Record

ROWS, DOCUMENTS = 240, 100
EPOCHS = 2  # Only the last is timed. The first warms the GPU up.
# The variant with the longest inputs.
REALISER = realisation_config("paper", variant="rststruct", epochs=EPOCHS)
STRUCTURER = structuring_config("paper", epochs=EPOCHS)
PRECISIONS = ["bf16", "tf32", "fp32"]


def peak_gpu_memory() -> Record:
    """What torch's tensors took at most, without the memory that it keeps in reserve."""
    return {"gpu_mb": round(torch.cuda.max_memory_allocated(find_device()) / 2**20)}


def random_realiser() -> Realiser:
    torch.manual_seed(0)
    settings = AutoConfig.from_pretrained(REALISER.model)
    with find_device():
        network = streamlined(AutoModelForSeq2SeqLM.from_config(settings))
    tokenizer = load_tokenizer(REALISER.model, load_corpus("published").labels)
    if len(tokenizer) > network.config.vocab_size:
        grow_vocabulary(network, len(tokenizer))
    return Realiser(REALISER, network.eval(), tokenizer)


def realiser_training(precision: str) -> Record:
    os.environ["DISCOURSE_NLG_PRECISION"] = precision
    realiser, batch = random_realiser(), REALISER.batch_size
    pairs = as_pairs(draw_sample(load_corpus("published"), REALISER).train, REALISER)
    # A batch of the longest rows is among them, since that sets the peak.
    pairs.sort(key=lambda pair: sum(map(len, realiser.encode(pair))))
    rows = random.Random(0).sample(pairs[:-batch], ROWS - batch) + pairs[-batch:]
    seconds = fine_tune(realiser, rows, pairs[:1])[-1]["seconds"]
    return {"seconds": round(seconds, 2), "rows": ROWS} | peak_gpu_memory()


@torch.no_grad()
def realiser_decoding(ours: bool) -> Record:
    """One batch, by our own search, which `decode` uses, or by `generate`."""
    realiser = random_realiser()
    items = random.Random(0).sample(list(load_corpus("published").standard), GPU_BATCH_SIZE)
    inputs = [source for source, _ in as_pairs(items, REALISER)]

    def write(limit: int) -> None:
        limited = replace(realiser, config=replace(REALISER, max_output_tokens=limit))
        search = (_own_search if ours else _library_search)(limited)
        with tf32_products(find_device()):
            search(*padded(limited.encode_inputs(inputs), find_device()))

    write(2)  # To warm up.
    with stopwatch() as figures:
        write(REALISER.max_output_tokens)
    return figures | {"texts": len(inputs)} | peak_gpu_memory()


def structurer() -> Record:
    treebank = load_treebank(STRUCTURER)
    with tempfile.TemporaryDirectory() as folder:
        torch.manual_seed(0)
        AutoModel.from_config(AutoConfig.from_pretrained(STRUCTURER.encoder)).save_pretrained(
            folder
        )
        AutoTokenizer.from_pretrained(STRUCTURER.encoder).save_pretrained(folder)
        model = new_model(replace(STRUCTURER, encoder=folder))
    documents, development = treebank.training(STRUCTURER), treebank.development(STRUCTURER)
    seconds = train(model, documents[:DOCUMENTS], development[:1])[-1]["seconds"]
    with stopwatch() as decoding:
        model.predict(development[:DOCUMENTS])
    times = {"seconds": round(seconds, 2), "decoding_seconds": decoding["seconds"]}
    return times | {"documents": DOCUMENTS} | peak_gpu_memory()


if __name__ == "__main__":
    if find_device().type != "cuda":
        raise SystemExit("this benchmark needs a CUDA GPU")
    precisions = PRECISIONS if has_bf16(find_device()) else ["fp32"]
    work = {"model": REALISER.model, "variant": REALISER.variant, "encoder": STRUCTURER.encoder}
    training = {
        precision: in_fresh_process(f"T5-large in {precision}", realiser_training, precision)
        for precision in precisions
    }
    decoding = {
        name: in_fresh_process(f"Decoding, {name}", realiser_decoding, name == "ours")
        for name in ("generate", "ours")
    }
    figures = {"work": work, "training": training, "decoding": decoding}
    store_figures("gpu", figures | {"structurer": in_fresh_process("DepStructurer", structurer)})
