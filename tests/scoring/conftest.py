import csv
import os
import re
from pathlib import Path

import pytest


@pytest.fixture
def own_corpus(tmp_path, monkeypatch):
    """Makes the folder `own`, with the same rows in each split, and writes `out.txt`."""
    monkeypatch.chdir(tmp_path)

    def make(rows, outputs, suffix="tsv", **files):
        Path("own").mkdir(exist_ok=True)
        for split in ("train", "valid", "test"):
            Path(f"own/{split}.{suffix}").write_text("\n".join(rows), encoding="utf-8")
        for name, content in files.items():
            Path("own", name.replace("_", ".")).write_text(content, encoding="utf-8")
        Path("out.txt").write_text("\n".join(outputs), encoding="utf-8")
        return [f"own/test.{suffix}", "out.txt", "--corpus", "own"]

    return make


@pytest.fixture
def e2e(own_corpus):
    """E2E's test set in our notation as the corpus `own`, and the folder of its entrants' files."""
    data = Path(os.environ.get("DISCOURSE_NLG_DATA", "absent"))
    if not (data / "e2e").is_dir():
        pytest.skip("needs the E2E data in DISCOURSE_NLG_DATA")
    with (data / "e2e/testset_w_refs.csv").open(encoding="utf-8") as file:
        records = list(csv.DictReader(file))

    def plan(attributes):
        (_, name), *others = re.findall(r"(\w[\w ]*)\[(.*?)\]", attributes)
        fact = "[__fact_{} [__arg1 {} ] [__arg2 {} ] ]"
        return " ".join(fact.format(key.replace(" ", "_"), name, value) for key, value in others)

    own_corpus([f"{plan(r['mr'])}\t{' '.join(r['ref'].split())}" for r in records], [])
    return data / "e2e-eval/system_outputs/primary"
