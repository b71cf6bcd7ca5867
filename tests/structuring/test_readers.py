import json
import re
from dataclasses import replace
from itertools import pairwise, product
from pathlib import Path

import pytest

from discourse_nlg.common.downloads import published_files, published_names
from discourse_nlg.common.errors import UserError
from discourse_nlg.common.locations import PROJECT_ROOT
from discourse_nlg.structuring.clauses import read_sets
from discourse_nlg.structuring.corpora.readers import as_document, read_documents, read_file
from discourse_nlg.structuring.corpora.readers.limits import MAX_NESTING
from discourse_nlg.structuring.corpora.treebanks import from_folder

# One document in every format: a nucleus with a satellite on each side, the second of them a list.
EDUS = ("If it rains :-)", "the café (a) closes", "and (text _! stays", "or we go !")
HEADS = (2, 0, 2, 3)
DIS = f"""( Root (span 1 4)
  ( Satellite (leaf 1) (rel2par condition) (text _!{EDUS[0]}_!) )
  ( Nucleus (leaf 2) (rel2par span) (text _!{EDUS[1]}_!) )
  ( Satellite (span 3 4) (rel2par result)
    ( Nucleus (leaf 3) (rel2par list) (text _!{EDUS[2]}_!) )
    ( Nucleus (leaf 4) (rel2par list) (text _!{EDUS[3]}_!) )
  )
)
"""
RS3 = f"""<?xml version="1.0" encoding="UTF-8"?>
<rst><header><relations>
  <rel name="condition" type="rst"/><rel name="result" type="rst"/>
  <rel name="list" type="multinuc"/>
</relations></header><body>
  <segment id="7" parent="2" relname="condition">{EDUS[0]}</segment>
  <segment id="2">{EDUS[1]}</segment>
  <segment id="3" parent="5" relname="list">{EDUS[2]}</segment>
  <segment id="4" parent="5" relname="list">{EDUS[3]}</segment>
  <group id="5" type="multinuc" parent="2" relname="result"/>
</body></rst>
"""
UNITS = list(enumerate(zip(EDUS, HEADS, strict=True), 1))
RSD = "".join(f"{i}\t{text}\t_\t_\t_\t_\t{head}\trel\t_\t_\n" for i, (text, head) in UNITS)
ENTRIES = [{"id": i, "parent": head, "text": f"{text} <S>"} for i, (text, head) in UNITS]
DEP = json.dumps({"root": [{"id": 0, "parent": -1, "text": "ROOT"}, *ENTRIES]}, indent=1)
JSONL = json.dumps({"id": "doc", "edus": EDUS, "heads": HEADS}) + "\n"
FILES = {"dis": DIS, "rs3": RS3, "rs4": RS3, "rsd": RSD, "dep": DEP, "jsonl": JSONL}


@pytest.fixture
def read(tmp_path):
    def read(suffix, text, encoding="utf-8", rule="li"):
        path = tmp_path / f"doc.{suffix}"
        path.write_bytes(text.encode(encoding))
        (document,) = read_documents(path, rule)
        return document

    return read


@pytest.mark.parametrize("suffix", FILES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_every_format_gives_the_same_document_however_it_was_saved(read, suffix, encoding):
    document = read(suffix.upper(), f"\n{FILES[suffix]}\n\n".replace("\n", "\r\n"), encoding)
    assert (document.id, document.edus, document.heads) == ("doc", EDUS, HEADS)


def test_latin_1_is_read_where_the_xml_declares_it(read):
    assert read("rs3", RS3.replace("UTF-8", "ISO-8859-1"), "latin-1").edus == EDUS


def test_the_habits_of_rst_dt_and_of_parsers(read):
    text = """( Root (span 1 3)
      ( Nucleus (leaf 1) (rel2par span) (text _!One. <P>_!) )//TT_ERR
      ( Satellite (leaf 2) (rel2par Same-Unit) (text _!two
         lines . <s>!_) )
      ( Satellite (leaf 3) (rel2par list) (text no (marks) here) ))"""
    assert read("dis", text).edus == ("One.", "two lines .", "no (marks) here")


@pytest.mark.parametrize(
    ("suffix", "text", "heads"),
    [
        ("dis", DIS + "( Root (leaf 1) (text _!alone_!) )", (*HEADS, 0)),
        ("rs3", RS3.replace(' parent="2" relname="condition"', ""), (0, 0, 2, 3)),
        ("rs3", RS3.replace("</body>", '<group id="9" type="span"/></body>'), HEADS),
        ("dep", DEP.replace('"parent": 3', '"parent": -1'), (2, 0, 2, 0)),
    ],
    ids=["two trees", "a loose heading", "an empty group", "an unattached unit"],
)
def test_unconnected_parts_are_further_roots(read, suffix, text, heads):
    assert read(suffix, text).heads == heads


def test_a_satellite_of_a_list_is_not_a_member_of_it(read):
    text = RS3.replace('parent="2" relname="condition"', 'parent="5" relname="condition"')
    assert read("rs3", text).heads == (3, 0, 2, 3)


def nested_dis(levels):
    leaf = "( Nucleus (leaf {0}) (rel2par span) (text _!unit {0}._!) )"
    spans = [f"( Satellite (span {i} {levels}) {leaf.format(i)}" for i in range(1, levels + 1)]
    return "\n".join(spans).replace("Satellite", "Root", 1) + ")" * levels


def nested_rs3(levels):
    segments = [
        f'<segment id="{i}" parent="{i - 1 or ""}" relname="cause">unit {i}.</segment>'
        for i in range(1, levels + 1)
    ]
    return f"<rst><body>{''.join(segments)}</body></rst>"


@pytest.mark.parametrize("rule", ["li", "hirao"])
def test_2000_levels_of_nesting(read, rule):
    assert read("dis", nested_dis(2000), rule=rule).heads == tuple(range(2000))
    assert read("rs3", nested_rs3(2000), rule=rule).heads == tuple(range(2000))


@pytest.mark.parametrize("suffix", ["dis", "rs3", "dep", "jsonl"])
def test_a_file_cut_off_anywhere_is_refused_by_name(read, suffix):
    whole = FILES[suffix].rstrip()
    for length in range(0, len(whole), 3):
        with pytest.raises(UserError, match=rf"doc\.{suffix}"):
            read(suffix, whole[:length])


REFUSALS = [
    ("dis", DIS.replace("Nucleus (leaf 2)", "Satellite (leaf 2)"), "line 8: .* no nucleus"),
    ("dis", DIS.replace("leaf 3", "leaf 5"), "line 5: leaf 5 follows leaf 2"),
    ("dis", DIS + ")", "line 9: .* outside any tree"),
    ("dis", "Just a sentence.", "line 1: cannot read 'Just"),
    ("dis", "( Root " * (MAX_NESTING + 1), "nested deeper than the limit"),
    ("rs3", RS3.replace('id="2"', 'id="2" parent="5" relname="result"'), "cycle"),
    ("rs3", RS3.replace('parent="5"', 'parent="6"'), "node 3 is '6', which does not exist"),
    ("rs3", RS3.replace('id="4"', 'id="3"'), "two nodes have the id '3'"),
    ("rs3", RS3.replace('"list">', '"result">'), "group 5 has satellites but no nucleus"),
    ("rs3", "<rst><body/></rst>", "no <segment>"),
    ("rs3", '<!DOCTYPE rst [<!ENTITY a "b">]><rst>&a;</rst>', "entities"),
    ("rsd", RSD.replace("\t0\t", "\t4\t"), "cycle"),
    ("rsd", RSD[:-14], "line 4: .* cut off"),
    ("rsd", RSD.replace("\t3\t", "\tx\t"), "line 4: the head 'x'"),
    ("rsd", RSD.replace("\t3\t", "\t9\t"), "the head of unit 4 is 9"),
    ("dep", DEP.replace('"parent": 0', '"parent": 1'), "cycle"),
    ("rsd", RSD.replace(EDUS[1], " "), "line 2: unit 2 has no text"),
    ("dep", "[" * 100_000, "too deep"),
    ("jsonl", JSONL.replace("[2, 0,", "[2, 1,"), "line 1: .*cycle"),
    ("jsonl", JSONL.replace("[2, 0,", "[0,"), "line 1: there are 4 units but 3 heads"),
    ("jsonl", JSONL.replace("[2, 0,", "[2, false,"), "line 1: needs 'heads'"),
    ("jsonl", JSONL.replace("rains", "\\ud800"), "line 1: .*surrogate"),
    ("jsonl", JSONL + "\n" + JSONL, "line 3: the id 'doc' is also on line 1"),
    ("txt", DIS, "must end in one of"),
]


@pytest.mark.parametrize(("suffix", "text", "cause"), REFUSALS, ids=[row[2] for row in REFUSALS])
def test_a_file_with_no_tree_is_refused_with_the_cause(read, suffix, text, cause):
    with pytest.raises(UserError, match=rf"doc\.{suffix}.*{cause}"):
        read(suffix, text)


def test_a_folder_is_read_in_order_without_hidden_files_and_with_distinct_ids(tmp_path):
    (tmp_path / "more").mkdir()
    for name, text in {"b.dis": DIS, "more/a.rsd": RSD, "._b.dis": "?", "notes.md": "?"}.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    assert [document.id for document in read_documents(tmp_path)] == ["b", "a"]
    (tmp_path / "a.rs3").write_text(RS3, encoding="utf-8")
    with pytest.raises(UserError, match=r"a\.rsd: the id 'a' is also that of .*a\.rs3"):
        read_documents(tmp_path)


@pytest.mark.published
def test_li_gives_gums_own_heads_and_both_formats_give_one_hirao_tree():
    own_files = published_files(published_names("gum/rst/dependencies/"))
    assert len(own_files) == 30
    for path in own_files:
        dis, rs4 = published_files(
            [f"gum/rst/lisp_nary/{path.stem}.dis", f"gum/rst/rstweb/{path.stem}.rs4"]
        )
        assert read_documents(dis, "li") == read_documents(rs4, "li") == read_documents(path)
        assert read_documents(dis, "hirao") == read_documents(rs4, "hirao")


CASES = Path(__file__).with_name("cases")
EXPECTED = json.loads((CASES / "expected.json").read_text())


@pytest.mark.parametrize("name", EXPECTED)
def test_the_habits_of_public_treebanks(name, read):
    text, case = (CASES / name).read_text("utf-8"), EXPECTED[name]
    if "R&D" in text:
        with pytest.raises(UserError, match=r"line 8: .* a bare &"):
            read("rs3", text)
    assert list(read("rs3", text.replace("&", "&amp;"), rule=case["rule"]).heads) == case["heads"]


@pytest.mark.parametrize(
    ("group", "relations", "heads"),
    [
        ("multinuc", "contrast contrast contrast", (0, 1, 1)),
        ("multinuc", "sequence contrast contrast", (2, 0, 2)),
        ("span", "contrast span contrast", (2, 0, 2)),
        ("span", "reason contrast contrast", (2, 0, 2)),
    ],
)
def test_a_relation_of_two_types_is_a_satellite_only_beside_other_nuclei(
    read, group, relations, heads
):
    declared = [("reason", "rst"), *product(["contrast", "sequence"], ["rst", "multinuc"])]
    header = "".join(f'<rel name="{name}" type="{kind}"/>' for name, kind in declared)
    units = "".join(
        f'<segment id="{number}" parent="4" relname="{name}">unit.</segment>'
        for number, name in enumerate(relations.split(), 1)
    )
    text = f'<rst><header>{header}</header><body>{units}<group id="4" type="{group}"/></body></rst>'
    assert read("rs3", text).heads == heads


def test_files_of_one_name_in_two_splits_are_kept_apart_unless_they_are_copies(tmp_path):
    for split in ("train", "dev", "test"):
        (tmp_path / split).mkdir()
        (tmp_path / split / "1.out.dis").write_text(DIS.replace("rains", split), encoding="utf-8")
    sets = from_folder(tmp_path, "li").sets
    assert {name: [(d.id, d.edus[0]) for d in sets[name]] for name in sets if sets[name]} == {
        "train": [("train/1.out", "If it train :-)")],
        "dev_short": [("1.out", "If it dev :-)")],
        "test_short": [("test/1.out", "If it test :-)")],
    }
    for source, copy in (("test", "train"), ("train", "dev")):
        (tmp_path / copy / "1.out.dis").write_bytes((tmp_path / source / "1.out.dis").read_bytes())
        with pytest.raises(UserError, match="is also that of"):
            read_documents(tmp_path)


@pytest.mark.published
def test_the_book_says_how_many_heads_guessed_sentence_ends_change():
    changed = units = 0
    for path in published_files(published_names("gum/rst/dependencies/")):
        sentences = re.findall(r"\bsid=(\d+)", path.read_text("utf-8"))
        (tree,) = read_file(*published_files([f"gum/rst/lisp_nary/{path.stem}.dis"]))
        ends = [this != following for this, following in pairwise([*sentences, None])]
        marked = [text + " <s>" * end for text, end in zip(tree.texts, ends, strict=True)]
        guessed, true = (as_document(t, "hirao").heads for t in (tree, replace(tree, texts=marked)))
        changed += sum(a != b for a, b in zip(guessed, true, strict=True))
        units += len(tree)
    page = (PROJECT_ROOT / "book" / "differences.md").read_text("utf-8")
    assert f"{changed} of {units:,} heads ({changed / units:.1%})" in page


@pytest.mark.parametrize("suffix", FILES)
def test_a_tag_in_a_clause_is_its_text(read, suffix):
    tags = "&lt;p&gt; or &lt;S&gt;" if suffix in ("rs3", "rs4") else "<p> or <S>"
    document = read(suffix, FILES[suffix].replace("rains", tags), rule="hirao")
    assert document.edus == ("If it <p> or <S> :-)", *EDUS[1:])
    assert document.heads == read(suffix, FILES[suffix], rule="hirao").heads


@pytest.mark.parametrize("suffix", FILES)
def test_a_final_tag_is_a_mark_only_in_a_format_that_has_marks(read, suffix):
    tag = "&lt;P&gt;" if suffix in ("rs3", "rs4") else "<P>"
    last = read(suffix, FILES[suffix].replace("go !", f"go {tag}")).edus[-1]
    assert last == ("or we go" if suffix in ("dis", "dep") else "or we go <P>")


@pytest.mark.parametrize("sentences", [False, True])
def test_a_users_clauses_keep_their_tags(tmp_path, sentences):
    clauses = ["Open it with <p> here.", "<p>", "Then type <s>"]
    (tmp_path / "clauses.txt").write_text("\n\n".join(clauses))
    assert read_sets(tmp_path / "clauses.txt", sentences) == {"clauses": clauses}


@pytest.mark.parametrize("suffix", FILES)
def test_masked_words_are_refused_but_a_few_blanks_are_not(read, suffix):
    text = FILES[suffix].replace("\\u00e9", "é")
    for edu in EDUS[:2]:
        text = text.replace(edu, "___ _")
    assert read(suffix, text).edus == ("___ _", "___ _", *EDUS[2:])
    with pytest.raises(UserError, match=rf"doc\.{suffix}: the words of 'doc' are masked"):
        read(suffix, text.replace(EDUS[3], "__ __ __ ."))


def test_gums_masking_is_refused_in_trees_clauses_and_texts(tmp_path):
    (tmp_path / "masked.txt").write_text("___ ____ _\n_______ __\n")
    for path in (CASES / "masked.rsd", tmp_path / "masked.txt"):
        with pytest.raises(UserError, match="are masked"):
            read_sets(path)
    with pytest.raises(UserError, match="are masked"):
        from_folder(tmp_path, "li")
