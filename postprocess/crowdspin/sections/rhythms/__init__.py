"""`rhythms`: bands of synchrony, their models and their flows. Figure numbers are Aguilera's."""

from typing import cast

from ...result import Result
from ...section import Section, Tone
from . import (alignment, contrast, covariates, flows, landscapes, leads, links, methods, models,
               order, pairs)
from .run import Run


def describe(result: Result, section: Section) -> None:
    run = Run(result)
    section.title = "Rhythms"
    for tone, text, detail in zip(*(result.texts(f"/verdicts/{name}")
                                    for name in ("tone", "text", "detail"))):
        section.verdict(cast(Tone, tone), text, detail)
    if "/covariates" in result:
        covariates.describe(run, section)
    if run.has_cycle_test:
        alignment.describe(run, section)
        leads.describe(run, section)
    if run.significant.any() and "/bands/order" in result:
        order.describe(run, section)
    if run.bands and "/pairs" in result:
        pairs.describe(run, section)
    if run.bands and "/contrast/p_value" in result:
        contrast.describe(run, section)
    links.describe(run, section)
    if run.bands and "/models" in result:
        models.describe(run, section)
    if run.bands and "/minima" in result:
        landscapes.describe(run, section)
    if run.bands > 1 and "/flows" in result:
        flows.describe(run, section)
    section.heading("Methods")
    section.paragraph(methods.paragraph(run))
