"""The texts that `describe` writes for 100 records that it was not tuned on."""

from discourse_nlg.common.locations import STORED_RESULTS
from discourse_nlg.experiments.storage import store_figures
from discourse_nlg.realisation.checking.interface import Context
from discourse_nlg.realisation.checking.registry import ENTAILMENT, new_checker
from discourse_nlg.realisation.describing.describer import Describer
from discourse_nlg.realisation.describing.patterns import spoken
from discourse_nlg.realisation.describing.writers import DEFAULT_MODEL, load_writer
from discourse_nlg.realisation.reading.records import Roles, read_records


def run() -> None:
    """Describe the held-out records. The texts must then be read, and labelled again."""
    records, texts = read_records(STORED_RESULTS / "describing" / "records.jsonl", Roles()), {}
    for record, sentences in Describer(load_writer).describe(records):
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
