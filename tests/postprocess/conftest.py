import sys

import h5py
import numpy as np
import pytest


def stored(value):
    array = np.asarray(value)
    return np.char.encode(array, "utf-8") if array.dtype.kind == "U" else array


@pytest.fixture
def make_result(tmp_path):
    def make(name, datasets, drifts=None, **attributes):
        with h5py.File(tmp_path / name, "w") as file:
            for key, value in {"format_version": 1, "command": "example", **attributes}.items():
                file.attrs[key] = stored(value)
            for key, value in {"/provenance/commit": "abc", **datasets}.items():
                file[key] = stored(value)
                if key in (drifts or {}):
                    file[key].attrs["drift"] = stored(drifts[key])
        return tmp_path / name
    return make


@pytest.fixture
def call(monkeypatch, capsys):
    """Runs a module's main, and gives its status and all that it printed."""
    def run(module, *arguments):
        monkeypatch.setattr(sys, "argv", ["program", *map(str, arguments)])
        status = module.main()
        return status, "".join(capsys.readouterr())
    return run
