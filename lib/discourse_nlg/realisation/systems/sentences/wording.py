"""What the system `sentences` learns of how a corpus's texts give its values."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import regex

from discourse_nlg.realisation.english import article_for
from discourse_nlg.realisation.items import Item
from discourse_nlg.realisation.placeholders import finder, is_said, labelled_values, opens_sentence


@dataclass
class Wording:
    """How a corpus's texts give the values of its plans."""

    #: By a value that plans give in lower case, its usual capitals.
    spellings: dict[str, str] = field(default_factory=dict)
    #: By a label and a value, or by a label alone, whether texts mostly have it word for word.
    verbatim: dict[str, bool] = field(default_factory=dict)
    #: Whether "a" and "an" before a value follow the English rule.
    articles: bool = True

    @classmethod
    def learned(cls, items: Sequence[Item]) -> "Wording":
        """Return the wording of the training rows `items`."""
        spellings: dict[str, Counter[str]] = {}
        votes, follows_rule = Counter[str](), []
        for item in items:
            text, values = item.text or "", labelled_values(item.plan)
            for label, value in values:
                for key in (label, f"{label} {value}"):
                    votes[key] += 1 if is_said(value, text) else -1
            names = [*(v for _, v in values), *(fact.subject for fact in item.plan.facts)]
            for match in finder(names).finditer(text):
                if article := regex.search(r"\b(an?) $", text[: match.start()]):
                    follows_rule.append(article[1] == article_for(match[0]))
                spelt, weight = match[0], len(items)
                if opens_sentence(text, match.start()):  # Its first capital says nothing.
                    spelt, weight = spelt[0].lower() + spelt[1:], 1
                spellings.setdefault(spelt.lower(), Counter())[spelt] += weight
        usual = {value: some.most_common(1)[0][0] for value, some in spellings.items()}
        return cls(
            {value: spelt for value, spelt in usual.items() if spelt != value},
            # One text alone may have left a value out by mistake.
            {key: vote > 0 for key, vote in votes.items() if abs(vote) > 1},
            articles=sum(follows_rule) >= 0.9 * len(follows_rule),
        )

    def spelt(self, value: str) -> str:
        """Return `value` as a text should have it. Capitals that a plan gives always stand."""
        return self.spellings.get(value, value)

    def is_verbatim(self, label: str, value: str) -> bool:
        """Return whether a text should have this `value` of this `label` word for word."""
        return self.verbatim.get(f"{label} {value}", self.verbatim.get(label, True))
