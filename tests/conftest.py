import os
import subprocess
import uuid

import pytest
from hypothesis import settings
from sqlalchemy import make_url

# A server on which the tests may create databases: postgresql://USER@HOST:PORT/postgres
POSTGRES = os.environ.get("HATESCREEN_TEST_POSTGRES")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """So that `-k postgresql` selects every test that needs the server."""
    for item in items:
        if "psql" in item.fixturenames:
            item.extra_keyword_matches.add("postgresql")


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


@pytest.fixture
def psql():
    """Runs a statement on the server, from outside any test's database."""
    if not POSTGRES:
        pytest.skip("needs a PostgreSQL server: set HATESCREEN_TEST_POSTGRES")
    return lambda statement: subprocess.run(["psql", "-Xqc", statement, POSTGRES], check=True)


@pytest.fixture
def postgres_url(psql):
    """An empty database of this test's own."""
    name = f"hatescreen_test_{uuid.uuid4().hex}"
    psql(f"CREATE DATABASE {name}")
    yield make_url(POSTGRES).set(database=name).render_as_string(hide_password=False)
    psql(f"DROP DATABASE {name} (FORCE)")


@pytest.fixture(params=["sqlite", "postgresql"] if POSTGRES else ["sqlite"])
def database_url(request):
    """Each database that is at hand. None stands for the default."""
    return request.getfixturevalue("postgres_url") if request.param == "postgresql" else None
