"""The bands' metastable states."""

import numpy as np
from matplotlib.figure import Figure

from ...section import Section
from .._landscape import tabulate_minima
from .run import Run


def describe(run: Run, section: Section) -> None:
    section.heading("Metastable states")
    band, up = run.array("/minima/band").astype(int), run.array("/minima/state") > 0

    @section.figure("metastable-states", "Metastable states by their number of linked channels; a "
                    "dot's area counts them (Fig. 3). Then their number and the share of negative "
                    "couplings (Fig. S4), before the surrogates' range and median.", height=3.1)
    def draw(figure: Figure) -> None:
        sizes, number, negative = figure.subplots(1, 3)
        places, counts = np.unique(np.c_[band, up.sum(axis=1)], axis=0, return_counts=True)
        sizes.scatter(*places.T, s=counts * min(25, 250 / counts.max(initial=1)),
                      c=run.colours[places[:, 0]])
        run.name_bands(sizes, "linked channels")
        sizes.set_ylim(-1, len(run.channels) + 1)
        found = np.where(run.array("/models/converged"), np.bincount(band, minlength=run.bands),
                         np.nan)
        run.by_band(number, found, run.array("/range/minima"), "metastable states")
        run.by_band(negative, run.array("/models/negative_coupling_share"),
                    run.array("/range/negative_coupling_share"), "share of negative couplings")
        for axes in sizes, number:
            axes.locator_params("y", integer=True)

    tabulate_minima(run.result, section, "metastable-states",
                    "The states (Table S4); a spin is up while its channel is linked.",
                    {"band": [run.names[each] for each in band],
                     "number": np.arange(band.size) - np.searchsorted(band, band) + 1},
                    "/minima/state", band)
