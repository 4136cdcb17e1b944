"""A methods paragraph, from the run's own parameters."""

from ...style import count
from .run import Run


def _links(run: Run) -> str:
    option = run.result.option
    mask = ("" if float(option("activity-level")) == 0 else
            " A channel without negative values was active while its mean over "
            f"{run.length(run.result.number('/sync/activity_window'))} reached "
            f"{option('activity-level')} of its overall mean, and only active pairs were counted.")
    step = f" at steps of {run.length(1)}" if run.has_clock else ""
    return (
        f"We analysed {len(run.channels)} {'synthetic ' * run.result.synthetic}series of "
        f"{run.samples:,} samples{step} with crowdspin, following Aguilera (2018). Phases came "
        f"from Morlet wavelets with a Gaussian of deviation {option('wavelet-width')} × the period,"
        f" at {count(len(run.periods), 'period')} from {run.length(run.periods[0])} to "
        f"{run.length(run.periods[-1])}. Two channels were linked where their phase locking over "
        f"{option('window-cycles')} cycles reached the {option('threshold-quantile')} quantile of "
        f"{option('threshold-surrogates')} surrogates ({option('surrogate-method')}).{mask}")


def _bands(run: Run) -> str:
    result = run.result
    searched = "/sync/excess_trend" in result
    choice = ("Bands were the peaks of the link rate's excess over shifted channels, found by "
              "wavelet ridge matching after detrending, and placed at the spectrum's line where it "
              "had one." if searched else
              "The bands were given in advance.")
    background = ("" if "/sync/background" not in result else
                  f" Because the channels shared a background ({result.text('/null/background')}), "
                  "a second null shifted only the residuals from it, and we took the larger "
                  "p-value.")
    surrogates = count(result.shape("/sync/surrogate_link_rate")[0], "surrogate")
    return (
        f"{choice} Their link rates were tested against {surrogates}, in which each channel was "
        f"shifted circularly by {result.text('/null/shifts')}, with a correction for all "
        f"{'periods' if searched else 'bands'} by the maximum standardized statistic.{background}")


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
    sentences = [_links(run), _bands(run)]
    if "/models" in run.result:
        sentences.append(_models(run))
        if "/flows" in run.result:
            sentences.append(_flows(run))
        sentences.append("Only significant bands could carry these further claims, and each kind "
                         "of claim was corrected for its number by the maximum statistic.")
    sentences.append(f"The level was {run.level:g}, and the seed {run.result.option('seed')}.")
    return " ".join(sentences)
