"""The texts that `describe` writes for 100 records that it was not tuned on."""

import tempfile
from functools import partial
from pathlib import Path

from discourse_nlg.common.locations import STORED_RESULTS
from discourse_nlg.experiments.storage import store_figures
from discourse_nlg.realisation.checking.interface import Context
from discourse_nlg.realisation.checking.registry import ENTAILMENT, new_checker
from discourse_nlg.realisation.describing.describer import Describer
from discourse_nlg.realisation.describing.learning import Writer
from discourse_nlg.realisation.describing.patterns import spoken
from discourse_nlg.realisation.describing.wording_file import add_wording
from discourse_nlg.realisation.describing.writers import DEFAULT_MODEL, load_writer
from discourse_nlg.realisation.plans import Fact
from discourse_nlg.realisation.reading.records import Roles, read_records
from discourse_nlg.realisation.records import label_of

#: The small table on which the chapter shows each step.
EXAMPLE = [
    {"name": "Oat Bar", "maker": "Field & Fork", "price": "£1.20", "containsNuts": "no"},
    {"name": "Crème Wafer", "maker": "Łąka", "price": "€0.85", "containsNuts": "yes"},
    {"name": "Rye Crisp", "maker": "Tarn Mill", "price": "", "containsNuts": "no"},
]


def example_steps(writer: Writer) -> dict[str, object]:
    """Return the model's own texts for `EXAMPLE`, its drafts for one group, and the wording."""
    records = list(read_records(EXAMPLE, Roles()))
    facts = [
        [Fact(label_of(field.name), topic.subject, spoken(field)) for field in topic.fields]
        for record in records
        for topic in record.topics
    ]
    with tempfile.TemporaryDirectory() as folder:
        wording = Path(folder, "wording.toml")
        list(Describer(lambda: writer, keep=partial(add_wording, wording)).describe(records))
        return {
            "records": EXAMPLE,
            "alone": [first for first, *_ in writer.candidates(facts)],
            "drafts": writer.candidates([facts[0][:2]])[0],
            "wording": wording.read_text("utf-8"),
        }


def run() -> None:
    """Describe the held-out records. The texts must then be read, and labelled again."""
    records, texts = read_records(STORED_RESULTS / "describing" / "records.jsonl", Roles()), {}
    writer = load_writer()
    for record, sentences in Describer(lambda: writer).describe(records):
        (topic,) = record.topics
        by_field = {name: each for each in sentences for name in each.fields}
        texts[record.id] = {
            "text": " ".join(each.text for each in sentences),
            "fields": {
                field.name: {
                    "shape": field.shape,
                    "source": by_field[field.name].source,
                    "has_value": spoken(field) in by_field[field.name].text,
                }
                for field in topic.fields
            },
        }
    checker = new_checker(ENTAILMENT, Context()).signature
    store_figures("describing/texts", {"model": DEFAULT_MODEL, "checker": checker, "texts": texts})
    store_figures("describing/example", example_steps(writer))
