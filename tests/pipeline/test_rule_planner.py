from discourse_nlg.pipeline.fact_trees import as_plan
from discourse_nlg.pipeline.rule_planner import RulePlanner
from discourse_nlg.realisation.plans import Fact, Plan, walk

FACTS = (
    Fact("type", "entity0", "jug"),
    Fact("made_of", "entity0", "tin"),
    Fact("location_found", "entity0", "bergen"),
    Fact("city", "bergen", "norway"),
    Fact("potter_is", "entity0", "ada"),
    Fact("exhibit_height", "entity0", "3 cm"),
    Fact("current_location", "entity0", "oslo"),
)


def test_the_sentences_follow_the_rule_whatever_the_order_given():
    planner = RulePlanner([Plan(FACTS)])
    for given in (Plan(FACTS), Plan(FACTS[::-1]), Plan(FACTS[3:] + FACTS[:3])):
        sentences = as_plan(given, planner.structure(given)).children
        stated = [tuple(node for node in walk(each) if node in FACTS) for each in sentences]
        assert stated == [FACTS[:4], FACTS[4:6], FACTS[6:]]
