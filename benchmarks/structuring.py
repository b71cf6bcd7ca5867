"""Part II: a training step beside the paper's recipe written plainly, and two tests of memory.

The baseline has the same weights and the same loss. It pads every unit to 50 tokens, runs the
bilinear layer on n² copied pairs, takes one document at a time, and stays in fp32.
"""

import random
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

from measuring import in_fresh_process, stopwatch, store_figures

from discourse_nlg.structuring.corpora.readers.dependencies import to_json_line
from discourse_nlg.structuring.corpora.treebanks import from_folder
from discourse_nlg.structuring.documents import Document
from discourse_nlg.study.grids.structuring import structuring_config
from discourse_nlg.study.jobs.structuring import choose_treebank, load_treebank
from discourse_nlg.study.store import Record

STEPS = 5
LONG_DOCUMENT_UNITS = 500
LARGE_TREEBANK_DOCUMENTS = 215_000
CONFIG = structuring_config("paper")


def made_plain(model: Any) -> Any:
    import torch

    embedder, scorer = model.embedder, model.scorer

    def embed(texts: list[str]) -> torch.Tensor:
        batch = embedder.tokenizer(
            texts,
            padding="max_length",
            truncation=True,
            max_length=CONFIG.unit_tokens,
            return_tensors="pt",
        ).to(embedder.network.device)
        real = batch["attention_mask"][:, :, None]  # [units, 50, 1]
        return (embedder.network(**batch).last_hidden_state * real).sum(dim=1) / real.sum(dim=1)

    def score(units: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        size = units.shape[1]
        heads = units[:, :, None].repeat(1, 1, size, 1)  # [1, n, n, width]
        dependents = units[:, None].repeat(1, size, 1, 1)
        arcs = torch.nn.functional.bilinear(heads, dependents, scorer.bilinear) * scorer.scale
        return arcs + scorer.as_head(heads) + scorer.as_dependent(dependents), scorer.root(units)[
            ..., 0
        ]

    embedder.forward, scorer.forward = embed, score
    return model


def training_steps(batches: list[list[Document]], plain: bool) -> Record:
    import torch

    from discourse_nlg.structuring.systems.models import new_model

    model = (made_plain(new_model(CONFIG)) if plain else new_model(CONFIG)).train()
    optimiser = torch.optim.AdamW(model.parameters(), 1e-5, fused=not plain)

    def step(batch: list[Document]) -> float:
        total = 0.0
        for documents in [[document] for document in batch] if plain else [batch]:
            loss = model.loss(documents) / sum(map(len, batch))
            loss.backward()
            total += loss.item()
        torch.nn.utils.clip_grad_norm_(model.parameters(), CONFIG.gradient_clip)
        optimiser.step()
        optimiser.zero_grad()
        return total

    step(batches[0])  # Allocates the optimiser's state.
    with stopwatch() as figures:
        figures["losses"] = [round(step(batch), 4) for batch in batches[1:]]
    return figures


def decode_long_document(system: str, units: list[str]) -> Record:
    from discourse_nlg.structuring.systems.models import new_model

    model = new_model(replace(CONFIG, system=system))
    with stopwatch() as figures:
        (answer,) = model.predict([Document("long", tuple(units), (0, *range(1, len(units))))])
    return figures | {"units": len(set(answer.order))}


def write_treebank(folder: Path, words: list[str]) -> None:
    """Documents of 2 to 34 units, of 4 to 14 words each, and a few more to validate on."""
    rng = random.Random(0)
    for split, count in (("train", LARGE_TREEBANK_DOCUMENTS), ("dev", 100)):
        with (folder / f"{split}.jsonl").open("w", encoding="utf-8") as file:
            for number in range(count):
                size = rng.randint(2, 34)
                units = (" ".join(rng.choices(words, k=rng.randint(4, 14))) for _ in range(size))
                heads = (0, *(rng.randint(1, unit) for unit in range(1, size)))
                print(to_json_line(Document(f"{split}{number}", tuple(units), heads)), file=file)


def read_and_batch(folder: Path) -> Record:
    from discourse_nlg.structuring.systems.training import batches_from_pools

    with stopwatch() as figures:
        documents = from_folder(folder, CONFIG.rule).training(CONFIG)
        batches = batches_from_pools(documents, CONFIG.batch_size, random.Random(0))
    return figures | {"documents": sum(map(len, batches))}


def main() -> None:
    treebank = load_treebank(choose_treebank(CONFIG, "auto"))
    documents, size = treebank.training(CONFIG), CONFIG.batch_size
    batches = [documents[step * size : (step + 1) * size] for step in range(STEPS + 1)]
    units = list(dict.fromkeys(unit for document in documents for unit in document.edus))

    training = {
        name: in_fresh_process(
            f"{STEPS} steps, {name}", training_steps, batches, name == "baseline"
        )
        for name in ("ours", "baseline")
    }
    losses = zip(training["ours"]["losses"], training["baseline"]["losses"], strict=True)
    if any(abs(ours - plain) > 0.01 * plain for ours, plain in losses):
        raise SystemExit(f"The two paths do not do the same work: {training}")
    long_document = {
        system: in_fresh_process(
            f"{LONG_DOCUMENT_UNITS} units, {system}",
            decode_long_document,
            system,
            units[:LONG_DOCUMENT_UNITS],
        )
        for system in ("depstructurer", "pointer")
    }
    with tempfile.TemporaryDirectory() as folder:
        write_treebank(Path(folder), " ".join(units).split())
        large = in_fresh_process(
            f"{LARGE_TREEBANK_DOCUMENTS:,} documents", read_and_batch, Path(folder)
        )

    work = {"treebank": treebank.name, "encoder": CONFIG.encoder, "steps": STEPS, "batch": size}
    figures = {"training": training, "long_document": long_document, "large_treebank": large}
    store_figures("structuring", {"work": work, **figures})
    ratio = training["baseline"]["seconds"] / training["ours"]["seconds"]
    print(f"A training step is {ratio:.2f} times as fast as the baseline.")


if __name__ == "__main__":
    main()
