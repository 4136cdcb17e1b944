import os
from pathlib import Path

import pytest

pytest.register_assert_rewrite("harness")


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def data():
    """The folder of public data sets."""
    if "CROWDSPIN_DATA" not in os.environ:
        pytest.skip("CROWDSPIN_DATA is not set")
    return Path(os.environ["CROWDSPIN_DATA"])
