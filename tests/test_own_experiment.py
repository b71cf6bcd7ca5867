"""A user's own corpus and outputs, starting from the page that explains them."""

import csv
import io
import json
import re
import shlex
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import sacrebleu
from click.testing import CliRunner

import discourse_nlg as dn
from discourse_nlg.analysis import describe_corpus, realisation_results
from discourse_nlg.cli import main
from discourse_nlg.common.locations import PROJECT_ROOT
from discourse_nlg.publishing import chapters
from discourse_nlg.realisation import Realiser, load_corpus, model_input
from discourse_nlg.realisation.corpora import registry
from discourse_nlg.realisation.description import MUSEUM, described
from discourse_nlg.realisation.reading.brackets import PlanError, parse_any_plan
from discourse_nlg.study import RealisationJob, Store, study_runs
from discourse_nlg.study.grids import realisation_config

PAGE = (PROJECT_ROOT / "book/reference/experiment.md").read_text("utf-8")
TRAINS = ["--corpus", "trains", "--results", "mine"]


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


def shell(line):
    """One line of the page, with its redirection and its wildcards."""
    command, _, target = line.partition(" > ")
    program, *words = shlex.split(command)
    if program == "cut":
        printed = re.sub("\t.*", "", Path(words[-1]).read_text())
    else:
        words = [str(w) for word in words for w in (Path().glob(word) if "*" in word else [word])]
        result = CliRunner().invoke(main, words, catch_exceptions=False)
        assert result.exit_code == 0, result.stderr
        printed = result.stdout
    if target:
        Path(target).write_text(printed)
    return printed


@pytest.fixture(scope="module")
def followed(tmp_path_factory, tiny_t5):
    folder = tmp_path_factory.mktemp("experiment")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        exec(*blocks("python"), {})
        Path("trains/corpus.toml").write_text(*blocks("toml"))
        script = "".join(blocks("bash")).replace("\\\n", "")
        script = script.replace("google-t5/t5-small", f"{tiny_t5} -p max_output_tokens 9")
        return folder, list(map(shell, script.splitlines()))


@pytest.fixture(autouse=True)
def in_a_copy(followed, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(followed[0], tmp_path / "copy"))


def test_the_page_ends_in_a_table_of_the_trained_models_and_the_outside_system(followed):
    rows = [line.split(" & ") for line in Path("table.tex").read_text().splitlines() if "&" in line]
    table = {row[4] or row[2]: dict(zip(rows[0], row, strict=True)) for row in rows[1:]}
    assert list(table) == ["factt2t", "Templates", "rstt2t"]
    assert {(row["corpus"], row["set"], row["items"]) for row in table.values()} == {
        ("trains", "test", "40")
    }
    assert table["Templates"]["relation errors"] == table["Templates"]["omitted values"] == "0"
    assert "omitted_values" in followed[1][-1]


def test_each_variant_reads_the_corpus_in_its_own_words():
    Path("one.tsv").write_text(
        "[__rst_cause [__fact_trouble [__arg1 Alby ] [__arg2 fog {x} ] ] "
        "[__fact_delay [__arg1 Alby ] [__arg2 an hour ] ] ] [sorry [to_whom all ] ]"
    )
    flat = "alby reports fog {{x}}. {}trains from alby run an hour late. sorry to whom all."
    inputs = {
        variant: dn.convert("one.tsv", variant, corpus_folder="trains")[0]
        for variant in ("rstt2t", "factt2t", "rststruct", "factstruct")
    }
    assert (inputs["rstt2t"], inputs["factt2t"]) == (flat.format("therefore "), flat.format(""))
    assert inputs["rststruct"] == f"[__content_plan {Path('one.tsv').read_text().lower()} ]"
    assert "__rst_" not in inputs["factstruct"] and "[sorry [to_whom all" in inputs["factstruct"]
    for plan in ("[sorry all ]", inputs["rststruct"]):
        Path("one.tsv").write_text(plan)
        with pytest.raises(dn.UserError, match="Other labels need --corpus"):
            dn.convert("one.tsv", "rstt2t")


def test_methodius_is_one_description_among_others(museum):
    description = described(MUSEUM.as_table())
    for item in museum.challenge[:20]:
        plan = parse_any_plan(str(item.plan))
        assert plan == item.plan
        assert model_input(plan, "rstt2t", description=description) == model_input(plan, "rstt2t")


def test_a_saved_model_remembers_its_corpus_and_writes_what_its_run_stored():
    (folder,) = Path("mine/models").glob("rstt2t-*")
    assert Realiser.load(folder).description == load_corpus("trains").description
    run = next(run for run in Store("mine").runs("realisation") if run.key.name == folder.name)
    assert dn.realise(folder, "trains/test.tsv") == [row["output"] for row in run.items["test"]]


def test_score_gives_a_stored_runs_figures_and_sacrebleus(cli):
    result = cli("score", "trains/test.tsv", "templates.txt", "--corpus", "trains", "--json")
    (totals,) = json.loads(result.stdout)
    assert "null" not in result.stderr and "give --lowercase" in result.stderr
    assert totals["faulty_items"] is totals["rho"] is totals["mistaken_identity"] is None
    (run,) = (run for run in Store("mine").runs("realisation") if run.key.profile == "outside")
    assert totals == {"file": "templates.txt", **run.scores["test"]}
    texts = Path("templates.txt").read_text().splitlines()
    references = [[item.text for item in load_corpus("trains").standard]]
    for name, metric in (("bleu", sacrebleu.BLEU), ("chrf", sacrebleu.CHRF)):
        assert totals[name] == round(metric().corpus_score(texts, references).score, 2)


def test_a_cue_counts_only_as_a_whole_word():
    texts = [item.text for item in load_corpus("trains").standard]
    causes = sum("Therefore" in text for text in texts)
    for old, new, errors in [("Therefore", "So", 0), ("Therefore", "Soon", causes)]:
        Path("out.txt").write_text("\n".join(text.replace(old, new) for text in texts))
        assert (
            dn.score("trains/test.tsv", "out.txt", corpus_folder="trains").relation_errors[0]
            == errors
        )


def test_rescore_finds_the_corpus_and_notices_an_edit(cli):
    assert cli("rescore", "--results", "mine").stdout.endswith("same 3\n")
    toml = Path("trains/corpus.toml")
    toml.write_text(toml.read_text().replace(" late", " behind"))
    assert cli("rescore", *TRAINS).stdout.count("another version of the trains data") == 3


@pytest.mark.parametrize(
    ("toml", "cause"),
    [
        ("nmae = 'x'", "unknown key nmae"),
        ("name = 3", "name must be one line of text"),
        ("name = 'Published'", "that of a ready corpus"),
        ("relations = ['cause']", "relations must be a table"),
        ("[relations]\ncause = 'so'", "relations.cause must be a table"),
        ("[relations.cause]\ncue = ['so']", "unknown key relations.cause.cue"),
        ("[relations.cause]\ncues = 'so'", "relations.cause.cues must be a list"),
        ("[templates]\ndelay = '{object} {value}'", "templates.delay has {object}"),
        ("[templates]\ndelay = '{value.__class__}'", "templates.delay has {value.__class__}"),
        ("[templates]\ndelay = 'late'", "templates.delay has no {value}"),
        ("[templates\n", "line 1"),
    ],
)
def test_a_mistake_in_corpus_toml_names_the_key(cli, toml, cause):
    Path("trains/corpus.toml").write_text(toml)
    result = cli("study", *TRAINS, "--dry-run")
    assert result.exit_code == 1
    assert "corpus.toml: " in result.stderr and cause in result.stderr


def test_further_tests_and_shots_come_from_their_files(cli):
    assert "has no few.tsv" in cli("export", "x", "--corpus", "trains", "-p", "shots", "few").stderr
    shutil.copy("trains/valid.tsv", "trains/Test_Hard.TSV")
    shutil.copy("trains/valid.tsv", "trains/few.tsv")
    rows = dn.export("x", "trains").rows.to_dict()
    assert rows == {"train": 200, "valid": 20, "test": 40, "test_hard": 20}
    Path("trains/valid.tsv").unlink()
    assert "has no valid.tsv" in cli("export", "y", "--corpus", "trains").stderr


def test_a_folder_of_museum_plans_gets_the_fact_checker(museum):
    Path("own").mkdir()
    for name in ("train", "valid", "test"):
        Path(f"own/{name}.tsv").write_text("\n".join(map(str, museum.standard[:3])))
    Path("out.txt").write_text("\n".join([museum.standard[0].text, "No.", "No."]))
    assert dn.score("own/test.tsv", "out.txt", corpus_folder="own").faulty_items[0] == 2


def test_add_loses_nothing_and_enters_no_verdict(cli, museum):
    again = ["add", "Templates", "test=templates.txt", *TRAINS]
    assert cli(*again).exit_code == 0
    Path("templates.txt").write_text(Path("templates.txt").read_text().replace("late", "early"))
    assert "already holds other outputs" in cli(*again).stderr
    assert cli(*again, "--seed", 2).exit_code == 0
    assert "give one of test" in cli("add", "Mine", "standard=templates.txt", *TRAINS).stderr
    profiles = sorted(run.key.profile for run in Store("mine").runs("realisation"))
    assert profiles == ["cpu", "cpu", "outside", "outside"]

    Path("museum.txt").write_text("\n".join(item.text for item in museum.challenge))
    dn.add("Mine", {"challenge": "museum.txt"}, "builtin", folder="theirs")
    results = realisation_results(Store("theirs"), "cpu")
    assert (len(dn.results("theirs")), results.all_runs, results.left_out) == (1, [], 0)


def test_a_systems_name_stays_text_in_every_format(cli):
    name = r"=1+1 \input{../x} 50% & $_"
    folder = Path(cli("add", name, "test=templates.txt", *TRAINS).stdout.strip())
    assert folder.parent == Path("mine/runs/realisation")

    def printed(form):
        return cli("results", "--results", "mine", "--format", form).stdout

    assert name in printed("table")
    assert name in [row["system"] for row in json.loads(printed("json"))]
    assert f"'{name}" in [row["system"] for row in csv.DictReader(io.StringIO(printed("csv")))]
    assert r"\textbackslash input\{../x\} 50\% \& \$\_" in printed("latex")


def test_part_2_is_exported_added_and_compared(cli):
    dn.export("trees", treebank="builtin")
    lines = map(json.loads, Path("trees/shuffled/test_short.jsonl").read_text().splitlines())
    answers = (json.dumps({"id": line["id"], "order": line["positions"]}) for line in lines)
    Path("as_given.jsonl").write_text("\n".join(answers))
    added = dn.add("As given", {"test_short": "as_given.jsonl"}, treebank="builtin", folder="mine")
    for system in ("chance", "gold_tree"):
        study = "x study --yes --profile paper --corpus builtin --results mine"
        shell(f"{study} --only system={system}")
    (chance,), (gold,) = (Path().glob(f"mine/runs/*/builtin-{x}*") for x in ("chance", "gold"))

    same = dn.compare_trees("trees/test_short.jsonl", added, chance)
    assert same.loc["tau", "interval"] == [0, 0], "chance leaves the units as they were shuffled"
    apart = dn.compare_trees("trees/test_short.jsonl", gold, "as_given.jsonl").loc["tau"]
    expected = dn.score_trees("trees/test_short.jsonl", "as_given.jsonl")["tau"]
    assert apart.mean_b == pytest.approx(expected)
    assert 50 < apart.interval[0] < apart.mean_a - apart.mean_b < apart.interval[1]
    assert "percent" in shell(f"x compare-trees trees/test_short.jsonl --a {gold} --b {added}")
    assert cli("rescore", "--results", "mine").stdout.endswith("same 6\n")
    assert [len(runs) for runs in study_runs(Store("mine"), "paper").values()] == [2]


@pytest.mark.slow
def test_the_fine_tuning_chapter_takes_the_folder(tiny_t5, tmp_path):
    parameters = {"corpus": "trains", "results": "mine", "model": tiny_t5, "max_test_rows": 2}
    executed = chapters.execute(
        "finetuning", chapters.read_script("finetuning"), parameters, tmp_path
    )
    assert "trains corpus, 19 training rows" in str(executed.cells)


def test_the_table_of_a_corpus_counts_its_own_splits_and_relations(helpers):
    table = (
        helpers("corpus")
        .table_1(trains=describe_corpus(load_corpus("trains")))
        .droplevel(1, axis=1)
    )
    assert list(table.columns) == ["Rows", "Mean tokens", "Cause"]
    for title, stem in {"Training": "train", "Validation": "valid", "Test": "test"}.items():
        rows = Path(f"trains/{stem}.tsv").read_text().splitlines()
        assert table.loc[title, "Rows"] == len(rows)
        assert table.loc[title, "Cause"] == sum("Therefore" in row for row in rows)


def test_the_table_of_a_corpus_may_leave_out_the_training_set(helpers):
    table = helpers("corpus").table_1(
        trains={"test": describe_corpus(load_corpus("trains"))["test"]}
    )
    assert table.loc["Test", ("Rows", "trains")] == 40


def test_plans_that_mark_no_facts_are_measured_in_nodes(tmp_path, helpers):
    rows = "[greet [name Ada ] ]\tHello, Ada.\n[greet [name Bo ] [time noon ] ]\tGood day, Bo.\n"
    for stem in ("train", "valid", "test"):
        (tmp_path / f"{stem}.tsv").write_text(rows)
    shares = helpers("corpus").plan_sizes(load_corpus(str(tmp_path))).data.query("split == 'Test'")
    assert dict(zip(shares["nodes"], shares["share"], strict=True)) == {2: 0.5, 3: 0.5}


@pytest.mark.slow
def test_the_corpus_chapter_takes_the_folder(tmp_path):
    script = chapters.read_script("corpus")
    executed = chapters.execute("corpus", script, {"corpus": "trains"}, tmp_path)
    outputs = str([cell.get("outputs") for cell in executed.cells])
    assert "Length of plans in the trains corpus" in outputs
    assert re.search(r"reports fog\. therefore,? trains from \w+ run 5 minutes late", outputs)


@pytest.mark.parametrize("separator", [",", ";", " "])
@pytest.mark.parametrize("text", ["Hello, Ada.", "Hello, Ada [smiling]"])
def test_a_text_after_the_wrong_separator_is_not_taken_for_part_of_its_plan(separator, text):
    with pytest.raises(PlanError, match="only a tab separates"):
        parse_any_plan(f"[greet [name Ada ] ]{separator}{text}")


def test_relations_that_nothing_erases_bring_a_notice(cli):
    dry_run = ["study", *TRAINS, "--dry-run"]
    assert "same inputs" not in cli(*dry_run).stderr
    Path("trains/corpus.toml").unlink()
    assert "relations (cause, joint) is declared" in cli(*dry_run).stderr


def test_bare_plans_of_another_corpus_are_not_said_to_have_their_facts_checked(cli):
    Path("plans.txt").write_text(re.sub("\t.*", "", Path("trains/test.tsv").read_text()))
    result = cli("score", "plans.txt", "templates.txt", "--corpus", "trains")
    assert "only values are checked" in result.stderr and "values only" in result.stdout


@pytest.mark.parametrize("opening", ["", "Behold, dear visitor: "])
def test_add_says_when_many_texts_are_unjudged(cli, museum, opening):
    Path("museum.txt").write_text("\n".join(opening + item.text for item in museum.challenge))
    result = cli("add", "Mine", "challenge=museum.txt", "--corpus", "builtin", "--results", "x")
    assert (result.exit_code, "texts are unjudged" in result.stderr) == (0, bool(opening))


@pytest.mark.parametrize(("right", "wrong"), [("delay =", "dealy ="), (".cause]", ".casue]")])
def test_a_misspelt_template_or_relation_is_refused(cli, right, wrong):
    toml = Path("trains/corpus.toml")
    toml.write_text(toml.read_text().replace(right, wrong))
    result = cli("study", *TRAINS, "--dry-run")
    assert result.exit_code == 1 and f"did you mean {right.strip(' =.]')}?" in result.stderr


def test_a_test_row_that_is_also_in_training_is_named(cli):
    assert "also in training" not in cli("study", *TRAINS, "--dry-run").stderr
    train = Path("trains/train.tsv")
    train.write_text(train.read_text() + Path("trains/test.tsv").read_text().splitlines()[2])
    said = cli("study", *TRAINS, "--dry-run").stderr
    assert (
        "1 of the 40 test rows have a plan that is also in training, the first being row 3" in said
    )


def test_of_two_simultaneous_adds_one_is_refused(monkeypatch):
    Path("other.txt").write_text(Path("templates.txt").read_text().replace("late", "early"))
    put = Store.put
    monkeypatch.setattr(Store, "put", lambda *given: (time.sleep(0.5), put(*given)))
    with ThreadPoolExecutor() as pool:
        adding = [
            pool.submit(dn.add, "Mine", {"test": name}, "trains", folder="race")
            for name in ("templates.txt", "other.txt")
        ]
    (refused,) = (each.exception() for each in adding if each.exception())
    assert "already holds other outputs" in str(refused)


def test_a_training_file_that_holds_test_rows_is_named(museum, tiny_settings, capsys):
    Path("mine.tsv").write_text("\n".join(map(str, museum.challenge)))
    config = realisation_config("cpu", train_file="mine.tsv", **tiny_settings)
    RealisationJob("cpu", museum, config).train(Store("leaky"))
    assert "challenge rows have a plan that is also in training" in capsys.readouterr().err


def test_a_study_reads_its_corpus_once(cli, monkeypatch):
    read, calls = registry.read_corpus, []
    monkeypatch.setattr(registry, "read_corpus", lambda *a, **k: calls.append(a) or read(*a, **k))
    result = cli("study", *TRAINS, "--only", "system=template")
    assert (result.exit_code, len(calls)) == (0, 1)
