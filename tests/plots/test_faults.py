import re

from discourse_nlg.plots.faults import highlighted
from discourse_nlg.realisation.checking.grammar.checker import Kind
from discourse_nlg.realisation.checking.interface import Fault


def test_overlapping_faults_mark_each_stretch_once():
    faults = [
        Fault(Kind.REPEATED, 1, 4, "<b>"),
        Fault(Kind.WRONG_TYPE, 3, 5, ""),
        Fault(Kind.OMITTED, 6, 6, ""),
    ]
    html = highlighted("ab<def", faults)
    assert re.findall(r'title="(.*?)">(.*?)</mark>(?:<sup>(.*?)</sup>)?', html) == [
        ("repeated", "b&lt;", ""),
        ("repeated, wrong type", "d", "1"),
        ("wrong type", "e", "2"),
    ]
    assert html.count("<li>") == 3
    assert "&lt;b&gt;" in html
