from functools import cache

import pytest

from discourse_nlg.structuring import documents


@pytest.fixture(scope="session")
def all_trees():
    return cache(documents.all_trees)
