"""What the covariates account for."""

from matplotlib.figure import Figure

from ...section import Section
from ...style import BLUE, label
from .run import Run


def describe(run: Run, section: Section) -> None:
    section.heading("Covariates")
    names = ", ".join(label(name) for name in run.result.texts("/covariates/name"))
    explained = run.array("/covariates/explained")

    @section.figure("covariates", "The share of each channel's variance that the covariates "
                    f"({names}) account for, beyond chance. It was removed before all that "
                    "follows.", height=run.rows_height(), width=5)
    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        axes.barh(range(len(explained)), 100 * explained, color=BLUE)
        axes.set(xlabel="variance explained (%)", xlim=(0, None))
        run.name_rows(axes)

    section.table("covariates", "The share of each channel's variance that the covariates account "
                  "for.", {"channel": run.channels, "share explained": explained}, rows_shown=5)
