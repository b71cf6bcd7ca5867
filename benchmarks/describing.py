"""`describe` on a table, against writing each row, and its writer against plain transformers.

All run on one thread, and their time is the processor's, so other work changes it little.
"""

import csv
import json
import os
import tempfile
import time
from pathlib import Path
from random import Random

from measuring import in_fresh_process, store_figures

from discourse_nlg.api.describing import descriptions
from discourse_nlg.common.locations import STORED_RESULTS
from discourse_nlg.realisation.describing import writers
from discourse_nlg.realisation.describing.patterns import spoken
from discourse_nlg.realisation.plans import Fact
from discourse_nlg.realisation.reading.records import Roles, read_records
from discourse_nlg.realisation.records import label_of
from discourse_nlg.study.store import Record

ROWS, WRITTEN_ROWS, UNSHARED = 10_000, 16, 32
TOWNS = ["Alby", "Brill", "Corve", "Denby", "Elsworth", "Frome", "Garth", "Holt"]


def write_table(path: Path, rows: int) -> Path:
    """Ships, with ten columns besides the name, of which a tenth of the cells are empty."""
    rng = Random(0)
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = None
        for number in range(rows):
            row = {
                "builder": f"{rng.choice(TOWNS)} Shipyard",
                "launchDate": f"{rng.randint(1950, 2020)}-0{rng.randint(1, 9)}-1{number % 10}",
                "homePort": rng.choice(TOWNS),
                "operator": f"{rng.choice(TOWNS)} Ferries",
                "length": f"{rng.randint(20, 300)} m",
                "topSpeed": f"{rng.randint(8, 40)} knots",
                "passengers": f"{rng.randint(50, 3000):,}",
                "flag": rng.choice(["Norway", "Malta", "Panama", "Côte d'Ivoire"]),
                "fuel": rng.choice(["diesel", "methanol", "hydrogen"]),
                "inService": rng.choice(["yes", "no"]),
            }
            row = {"name": f"Tern {number}"} | {k: v * (rng.random() < 0.9) for k, v in row.items()}
            if not writer:
                (writer := csv.DictWriter(file, list(row))).writeheader()
            writer.writerow(row)
    return path


def facts_in(path: Path, count: int) -> list[list[Fact]]:
    topics = [record.topics[0] for record in read_records(path, Roles())][:count]
    return [[Fact(label_of(f.name), t.subject, spoken(f)) for f in t.fields] for t in topics]


def describe(path: Path, wording: Path | None) -> Record:
    """From the start of the process, so with its imports and any loading of models."""
    rows = sum(1 for _ in descriptions(path, None, None, (), None, False, wording, None))
    return {"seconds": round(time.process_time(), 2), "rows": rows}


def with_our_writer(batch: list[list[Fact]]) -> Record:
    writer, started = writers.load_writer(), time.process_time()
    writer.candidates(batch)
    return {"seconds": round(time.process_time() - started, 2), "rows": len(batch)}


def with_transformers(batch: list[list[Fact]]) -> Record:
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(writers.DEFAULT_MODEL)
    network = AutoModelForSeq2SeqLM.from_pretrained(writers.DEFAULT_MODEL)
    started, prompts = time.process_time(), sorted(map(writers.prompt_for, batch), key=len)
    for start in range(0, len(prompts), 16):
        inputs = tokenizer(prompts[start : start + 16], padding=True, return_tensors="pt")
        network.generate(**inputs, num_beams=writers.BEAM, max_new_tokens=writers.MAX_TOKENS)
    return {"seconds": round(time.process_time() - started, 2), "rows": len(batch)}


def main() -> None:
    os.environ |= {"OMP_NUM_THREADS": "1", "DISCOURSE_NLG_DEVICE": "cpu"}
    held_out = (STORED_RESULTS / "describing" / "records.jsonl").read_text("utf-8").splitlines()
    with tempfile.TemporaryDirectory() as name:
        folder, wording = Path(name), Path(name, "wording.toml")
        table, larger = (write_table(folder / f"{n}.csv", n) for n in (ROWS, 10 * ROWS))
        mixed = folder / "mixed.json"
        mixed.write_text(json.dumps([*map(json.loads, Random(0).sample(held_out, UNSHARED))]))
        work = {
            "each_row": (with_our_writer, facts_in(table, WRITTEN_ROWS)),
            "table": (describe, table, wording),
            "saved_wording": (describe, table, wording),
            "ten_times_the_rows": (describe, larger, wording),
            "unshared_transformers": (with_transformers, facts_in(mixed, UNSHARED)),
            "unshared_ctranslate2": (with_our_writer, facts_in(mixed, UNSHARED)),
            "unshared_describe": (describe, mixed, None),
        }
        figures = {name: in_fresh_process(name, *call) for name, call in work.items()}
        store_figures("describing", figures | {"wording": wording.read_text("utf-8")})


if __name__ == "__main__":
    main()
