"""A methods paragraph, from the run's own parameters."""

import math

from ...style import count
from .run import Run


def _data(run: Run) -> str:
    step = f" at steps of {run.length(1)}" if run.has_clock else ""
    segments = ("" if not run.segmented else
                f" Their {run.result.shape('/series/segment_start')[0] + 1} segments were pooled "
                "and never joined.")
    return (f"We analysed {len(run.channels)} {'synthetic ' * run.result.synthetic}series of "
            f"{run.samples:,} samples{step} with crowdspin, following Aguilera (2018).{segments}")


def _covariates(run: Run) -> str:
    return (f"What the covariates ({', '.join(run.result.texts('/covariates/name'))}) accounted "
            "for was first removed from each channel by distributed-lag least squares.")


def _cycles(run: Run) -> str:
    cycle = run.result.option("cycle")
    if cycle == "none":
        return "No steady cycle was sought."
    test = ("by an F test of a spectral line in up to 16 blocks of whole cycles (Thomson 1982), "
            "and counted as shared if at least two channels had")
    if cycle != "auto":
        given = run.length(run.result.number("/null/cycle"))
        return f"A steady cycle of {given}, given in advance, was tested {test} it."
    calendar = " The day, the week and the year were tried first, where the record allowed."
    return f"Steady cycles were found {test} them.{calendar * run.has_clock}"


def _links(run: Run) -> str:
    option = run.result.option
    mask = ("" if float(option("activity-level")) == 0 else
            " A channel without negative values was active while its mean over "
            f"{run.length(run.result.number('/sync/activity_window'))} reached "
            f"{option('activity-level')} of its overall mean, and only active pairs were counted.")
    width = float(option("wavelet-width"))
    lagged = (" Locking was lagged: the corrected imaginary phase-locking value (ciPLV; Bruña et "
              "al. 2018), which discounts locking without delay.")
    source = " of the series with their spectral lines removed" * run.has_cycle_test
    return (
        f"Phases came from Morlet wavelets with a Gaussian of deviation {width:g} × the period "
        f"(ω₀ = {2 * math.pi * width:.3g}, which is n_cycles in MNE), at "
        f"{count(len(run.periods), 'period')} from {run.length(run.periods[0])} to "
        f"{run.length(run.periods[-1])}. Two channels were linked where their phase locking over "
        f"{option('window-cycles')} cycles reached the {option('threshold-quantile')} quantile of "
        f"{option('threshold-surrogates')} surrogates ({option('surrogate-method')}){source}."
        f"{lagged * run.lagged}{mask}")


def _bands(run: Run) -> str:
    result = run.result
    searched = "/sync/excess_trend" in result
    if not searched:
        choice = "The bands were given in advance."
    elif run.has_cycle_test:
        choice = ("Bands were the peaks of the power spectrum, or of the link rate (the share of "
                  "pairs and times that were linked) above that of shifted channels.")
    else:
        choice = ("Bands were the peaks of the link rate's excess over shifted channels, found by "
                  "wavelet ridge matching after detrending, and placed at the spectrum's line "
                  "where it had one.")
    tested, family = "link rates", "periods" if searched else "bands"
    if run.has_cycle_test:
        alignment = ", alignment (the mean cosine of the pairs' phase differences)"
        tested = (f"link rate{alignment * (not run.lagged)} and steady locking (locking over "
                  "quarters of the record)")
        family += " and measures"
    background = ("" if "/sync/background" not in result else
                  f" Because the channels shared a background ({result.text('/null/background')}), "
                  "a second null shifted only the residuals from it, and we took the larger "
                  "p-value.")
    surrogates = count(result.shape("/sync/surrogate_link_rate")[0], "surrogate")
    return (
        f"{choice} Their {tested} were tested against {surrogates}, in which each channel was "
        f"shifted circularly by {result.text('/null/shifts')}, with a correction for all "
        f"{family} by the maximum standardized statistic.{background}")


def _contrast(run: Run) -> str:
    first, second = run.result.texts("/contrast/condition")
    return (f"Alignment and link rate were compared between ‘{first}’ and ‘{second}’ by Welch's "
            "test on blocks of time, with Bonferroni's correction for both measures and the "
            "significant bands.")


def _models(run: Run) -> str:
    solver = run.result.text("/models/solver")
    method = ("exactly" if solver.startswith("newton") else
              f"approximately ({solver}, with the heat capacity sampled)")
    return (
        "In each band a channel's spin was up while it had a link. A pairwise maximum-entropy "
        f"model was fitted {method}, with a ridge of 1/samples. The height of its heat-capacity "
        "peak was tested against surrogates that went through the same steps.")


def _flows(run: Run) -> str:
    lags = run.array("/flows/lag")
    return (
        f"Each band's energy was cut into {run.result.option('classes')} classes by natural "
        f"breaks, and transfer entropy between bands was averaged over {count(len(lags), 'lag')} "
        f"from {run.length(lags[0])} to {run.length(lags[-1])}. A flow had to exceed three nulls: "
        "those surrogates, circular shifts of the source band, and exchanges of its stretches of "
        "like activity.")


def paragraph(run: Run) -> str:
    sentences = [_data(run)]
    if "/covariates" in run.result:
        sentences.append(_covariates(run))
    if run.has_cycle_test:
        sentences.append(_cycles(run))
    sentences += [_links(run), _bands(run)]
    if run.has_cycle_test:
        sentences.append("The 95% intervals came from a block jackknife.")
    if run.bands and "/contrast/p_value" in run.result:
        sentences.append(_contrast(run))
    if "/models" in run.result:
        sentences.append(_models(run))
        if "/flows" in run.result:
            sentences.append(_flows(run))
        sentences.append("Only significant bands could carry these further claims, and each kind "
                         "of claim was corrected for its number by the maximum statistic.")
    sentences.append(f"The level was {run.level:g}, and the seed {run.result.option('seed')}.")
    return " ".join(sentences)
