"""No result depends on the unit of a channel."""
import numpy as np
import pandas as pd
import pytest

from harness import contents, crowdspin

# Near 1e160 and 1e-200, whose squares no double holds. Powers of two leave every digit as it is.
FACTORS = np.array([2.0**531, 2.0**-664, 1, 2.0**531])


def in_both_units(*job):
    crowdspin("synth", "--channels", 4, "--samples", 3000, "--output", "plain.csv")
    table = pd.read_csv("plain.csv", comment="#", index_col=0)
    (table * FACTORS).to_csv("scaled.csv")
    for name in ("plain", "scaled"):
        assert "nan" not in crowdspin(*job, f"--input={name}.csv", f"--output={name}.h5").stdout
    return contents("plain.h5"), contents("scaled.h5")


@pytest.mark.parametrize("job", [
    ["rhythms", "--threshold-surrogates", 20, "--surrogates", 19, "--until", "sync"],
    ["surrogates", "--surrogates", 2, "--surrogate-method", "iaaft"],
    ["surrogates", "--surrogates", 2, "--surrogate-method", "fourier"],
], ids=lambda job: job[-1])
def test_huge_and_tiny_units_change_nothing(job):
    plain, scaled = in_both_units(*job)
    assert plain.keys() == scaled.keys()
    for name in {"/series/values", "/surrogates/values"} & scaled.keys():
        scaled[name] /= FACTORS[:, None]
    for name in plain:
        np.testing.assert_array_equal(scaled[name], plain[name], err_msg=name)
