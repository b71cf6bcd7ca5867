import pytest

from discourse_nlg.common.downloads import published_files
from discourse_nlg.realisation.config import RealisationConfig
from discourse_nlg.realisation.corpora import published
from discourse_nlg.realisation.corpora.museum import museum_items
from discourse_nlg.realisation.corpora.sampling import as_pairs, draw_sample
from discourse_nlg.realisation.reading.rows import read_items


def test_convert_relexicalises_the_builtin_corpus(cli, tmp_path):
    rows = museum_items()["few_shot"]
    (tmp_path / "rows.tsv").write_text("".join(f"{row.delexicalised}\n" for row in rows))
    result = cli("convert", "--to", "relexicalised", tmp_path / "rows.tsv")
    assert result.stdout.splitlines() == [str(row.item) for row in rows]


@pytest.mark.published
def test_convert_gives_the_published_standard_test(cli):
    old, new = published_files(
        [published.DELEXICALISED["standard"], published.LEXICALISED["standard"]]
    )
    assert cli("convert", "--to", "relexicalised", old).stdout.split() == new.read_text().split()


def test_convert_keeps_the_text_and_names_a_bad_line(cli, tmp_path):
    plan = "[__content_plan [__fact_type [__arg1 entity0 ] [__arg2 Jug ] ] ]"
    (tmp_path / "rows.tsv").write_text(f"{plan}\tA jug.\n")
    result = cli("convert", "--to", "rstt2t", tmp_path / "rows.tsv")
    assert result.stdout == "this jug is a jug.\t[text] A jug. [/text]\n"

    (tmp_path / "rows.tsv").write_text(f"{plan}\n{plan[:-1]}\n")
    result = cli("convert", "--to", "rstt2t", tmp_path / "rows.tsv")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "rows.tsv, line 2: unbalanced plan" in result.stderr


def test_export_writes_what_a_run_trains_on_and_overwrites_nothing_else(cli, museum, tmp_path):
    command = ["export", tmp_path, "--corpus", "builtin", "-p", "portion", 1, "-p", "seed"]
    assert cli(*command, 4).exit_code == cli(*command, 4).exit_code == 0
    assert "train.tsv: exists with other content" in cli(*command, 5).stderr

    config = RealisationConfig(portion=1, seed=4)
    rows = [tuple(line.split("\t")) for line in (tmp_path / "train.tsv").read_text().splitlines()]
    assert rows == as_pairs(draw_sample(museum, config).train, config)
    assert tuple(read_items(tmp_path / "plans" / "standard.tsv")) == museum.standard
