"""The table of the bands."""

from ...section import Section
from .run import Run, interval_columns


def tabulate_bands(run: Run, section: Section) -> None:
    caption, alignment = "The bands (Table S1). In figures, * marks the significant ones.", {}
    if "/bands/alignment" in run.result:
        alignment = {"alignment": run.array("/bands/alignment"),
                     **interval_columns(run.array("/bands/alignment_interval"), "alignment")}
        caption += (
            " Low and high bound a 95% interval. The link rate is the share of pairs and times "
            "that are linked; the surrogates' mean and the effect are of it alone. p covers link "
            f"rate{'' if run.lagged else ', alignment'} and steady locking (locking over quarters "
            "of the record), so a band can be significant with a small effect.")
    section.table("bands", caption, {
        **{f"{name} ({run.unit})": run.array(f"/bands/{path}") * run.per_sample for name, path in
           (("period", "period"), ("shortest", "first_period"), ("longest", "last_period"))},
        **run.hertz_column(run.band_periods), **alignment,
        "link rate": run.array("/bands/link_rate"),
        "surrogates, mean": run.array("/bands/null_link_rate"),
        "effect (s.d.)": run.array("/bands/effect"), "p": run.array("/bands/p_value"),
        "significant": run.significant,
        "harmonic of the cycle": [k or None for k in run.array("/bands/harmonic")]})
