import os

import pytest

from discourse_nlg.common.downloads import published_files, published_names
from discourse_nlg.common.errors import DataUnavailableError

# No test reaches out for a corpus: nothing listens on this port.
os.environ["DISCOURSE_NLG_MIRROR"] = "http://127.0.0.1:9"


def pytest_collection_modifyitems(items):
    try:
        published_files(published_names(), download=False)
    except DataUnavailableError as error:
        for item in items:
            if item.get_closest_marker("published"):
                item.add_marker(pytest.mark.skip(reason=f"no published corpora: {error}"))
