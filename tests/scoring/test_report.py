"""The page of `score --html` says what was checked, and lists all that was found."""

from pathlib import Path


def report(cli, *arguments):
    result = cli("score", *arguments, "--html", "report.html")
    assert result.exit_code == 0, result.stderr
    return Path("report.html").read_text(encoding="utf-8")


def test_outside_museums_it_lists_values_and_claims_no_truth(own_corpus, cli):
    rows = [
        f"[frost [town {t} ] [low {n} ] ]\t{t} falls to {n}."
        for t, n in (("Alby", -5), ("Holt", -2))
    ]
    arguments = own_corpus(rows, ["Alby falls to 5.", "-2 falls to Holt."])
    page = report(cli, *arguments)
    assert "flagged by these checks: 1 of 2" in page and "<b>omitted values</b>: -5" in page
    assert "Nothing here tests whether a text is true" in page
    assert "read each text back" not in page and "no fault" not in page and "faulty" not in page
    assert "nothing here tests whether a text is true" in cli("score", *arguments).stdout


def test_on_museums_it_lists_what_only_the_papers_metrics_flag(cli, museum, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    items = [item for item in museum.standard if "is made of" in item.text][:3]
    Path("test.tsv").write_text("\n".join(map(str, items)))
    texts = [items[0].text.replace("is made of", "is fashioned from"), "", items[2].text]
    Path("out.txt").write_text("\n".join(texts))
    page = report(cli, "test.tsv", "out.txt")
    assert "read each text back into facts" in page
    assert "2 of 3. The fact checker flags 1," in page
    assert "Line 1: flagged, though the fact checker finds no fault" in page
    assert "<b>lexical hallucinations</b>: fashioned" in page and "Line 2: wrong" in page
    assert 'title="lexical hallucinations">fashioned</mark>' in page


def test_another_plans_value_is_marked_and_an_empty_text_is_flagged(own_corpus, cli):
    rows = ["Alby | river | Senn\tIt is wet.", "Holt | river | Wend\tHolt is on the Wend."]
    page = report(cli, *own_corpus(rows, ["", "Holt is on the Wend and the Senn."]))
    assert "Line 1: flagged" in page and "<b>empty</b>" in page
    assert "foreign values" in page.partition(">Senn</mark>")[0].rpartition("<mark")[2]
