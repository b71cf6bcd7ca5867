"""Every format gives the same records, and loses nothing in silence."""

import json
from datetime import datetime
from pathlib import Path

import pandas as pd
import pytest
from openpyxl import Workbook
from rdflib import Graph

import discourse_nlg as dn
from discourse_nlg.realisation.reading.records import Roles, read_records

ROWS = [
    {"Name": "Zoë, Ltd", "code": "007", "country": "NA", "opened": "03/04/2020"},
    {"Name": "=Hask", "code": "1.50", "country": "", "opened": "2020-04-03"},
]


def read(source, **roles):
    return [
        {"": topic.subject, **{name: ", ".join(values) for name, values in topic.fields}}
        for record in read_records(source, Roles(**roles))
        for topic in record.topics
    ]


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("a.csv", lambda frame, name: frame.to_csv(name)),
        ("a.CSV", lambda frame, name: frame.to_csv(name, sep=";", index=False, encoding="utf-16")),
        ("a.tsv", lambda frame, name: frame.to_csv(name, sep="\t", index=False)),
        ("a.json", lambda frame, name: frame.to_json(name, orient="records")),
        ("a.json", lambda frame, name: Path(name).write_text(json.dumps({"n": 2, "rows": ROWS}))),
        ("a.jsonl", lambda frame, name: frame.to_json(name, orient="records", lines=True)),
    ],
)
def test_cells_are_text_in_every_format(name, write):
    write(pd.DataFrame(ROWS), name)
    expected = [{k.replace("Name", ""): v for k, v in row.items() if v} for row in ROWS]
    assert read(name) == read(ROWS) == read(pd.DataFrame(ROWS)) == expected


def test_a_workbooks_cells_are_what_it_shows():
    cells = {
        "code": (7, "000", "007"),
        "price": (1234.5, '"£"#,##0.00', "£1,234.50"),
        "cost": (3, "#,##0.00\\ [$€-407]", "3.00 €"),
        "share": (0.155, "0%", "15.5%"),
        "mass": (0.1 + 0.2, "General", "0.3"),
        "opened": (datetime(2020, 4, 3), "dd/mm/yyyy", "2020-04-03"),
    }
    book = Workbook()
    book.active.append(["name", *cells])
    book.active.append(["Mill", *(value for value, _, _ in cells.values())])
    for cell, (_, form, _) in zip(book.active[2][1:], cells.values(), strict=True):
        cell.number_format = form
    book.save("a.xlsx")
    assert read("a.xlsx") == [{"": "Mill"} | {name: each[2] for name, each in cells.items()}]
    book.active["B2"] = "=1+1"
    book.save("a.xlsx")
    with pytest.raises(dn.UserError, match="cell B2: has an error, or a formula with no result"):
        read("a.xlsx")


def test_turtle_and_n_triples_give_the_records_of_the_json():
    Graph().parse("mixed.ttl").serialize("mixed.nt", "nt", encoding="utf-8")
    assert read("mixed.ttl") == read("mixed.json")
    facts = [
        sorted((r[""], k, sorted(v.split(", "))) for r in read(name) for k, v in r.items())
        for name in ("mixed.nt", "mixed.json")
    ]
    assert facts[0] == facts[1]


def test_rdfs_links_lists_and_blank_nodes_are_said():
    Path("a.ttl").write_text("""
        @prefix : <http://example.org/> . @prefix x: <http://www.w3.org/2001/XMLSchema#> .
        :Tarn_Mill a :Mill ; :owner :p1 ; :code "007"^^x:int ; :site <http://mill.test/a_b> ;
            :wheels ("north" "south") ; :address [ :city "Orvale" ] .
        :p1 :label "Hask" .""")
    expected = {"": "Tarn Mill", "type": "Mill", "owner": "Hask", "code": "007"}
    expected |= {"site": "http://mill.test/a_b", "wheels": "north, south", "address.city": "Orvale"}
    assert read("a.ttl") == [expected]


def test_a_gap_in_a_data_frame_makes_no_year_a_decimal():
    frame = pd.DataFrame([{"name": "A", "year": 1923, "mass": 2.5}, {"name": "B"}])
    assert read(frame) == [{"": "A", "year": "1923", "mass": "2.5"}, {"": "B"}]


def test_nested_objects_and_lists_are_fields():
    record = {"title": "Mill", "at": {"city": "Orvale"}, "staff": [{"n": "A"}, {"n": "B"}], "x": []}
    assert read([record]) == [{"": "Mill", "at.city": "Orvale", "staff": "(n: A), (n: B)"}]


@pytest.mark.parametrize(
    ("name", "content", "roles", "cause"),
    [
        ("a.csv", "sku,price\n1,2", {}, "line 2: has no name or title.* --subject: 'sku', 'price'"),
        ("a.csv", "name,price\nA,2", {"skip": ["prize"]}, "has no column named 'prize'"),
        ("a.csv", "name,price\nA,2\n,3", {}, "line 3: its 'name' must be a name"),
        ("a.csv", "name,price\nA,2,500", {}, "line 2: has a value in a column with no name"),
        ("a.csv", "Report,\nname,price\nA,2", {}, "header must be the first line"),
        ("a.csv", "name,a,a\nA,1,2", {}, "two columns named 'a'"),
        ("a.csv", "name,price\n", {}, "holds no records"),
        ("a.json", '["A", "B"]', {}, "entry 1: expected an object"),
        ("a.ttl", "<a> <b> ", {}, "not valid Turtle"),
        ("a.ttl", "_:a <p> _:b . _:b <p> _:a . <c> <p> 1 .", {}, "refer only to each other"),
        ("a.xlsx", "name,price", {}, "cannot be read as a workbook"),
        ("a.ods", "", {}, "its suffix must give its format"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(name, content, roles, cause):
    Path(name).write_text(content)
    with pytest.raises(dn.UserError, match=cause):
        read(name, **roles)
