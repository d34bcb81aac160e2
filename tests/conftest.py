import os

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def classifier():
    from classifier import Classifier

    return Classifier.load()


@pytest.fixture(scope="session")
def corpus_mirror():
    mirror = os.environ.get("HATESCREEN_CORPUS_MIRROR")
    if not mirror:
        pytest.skip("needs the public corpora: set HATESCREEN_CORPUS_MIRROR")
    return mirror
