"""The direct flows: a verdict, the network, its edges, and when each flow happened."""

import numpy as np
from matplotlib.figure import Figure

from ...result import Result
from ...section import Section
from ...style import BLUE, GREY, count, label
from .graphml import as_graphml
from .network_figure import draw_network
from .wording import describe_lag, describe_p, lag_unit

_METHODS = {
    "auto": "a regression with curves and products, which sees nonlinear flows too",
    "classes": "tables of classes", "gaussian": "the Gaussian estimator, for linear flows",
    "gaussian-ranks": "the Gaussian estimator on ranks", "knn": "nearest neighbours"}


class Network:
    """The significant flows, the most bits first."""

    def __init__(self, result: Result) -> None:
        self.names = result.texts("/series/channel")
        self.level = float(result.option("significance"))
        p_value, entropy = result.array("/direct/p_value"), result.array("/direct/entropy")
        source, target = np.nonzero(p_value <= self.level)
        order = np.argsort(-entropy[source, target], kind="stable")
        self.source, self.target = flows = source[order], target[order]
        self.bits, self.p_value = entropy[flows], p_value[flows]
        self.lag = result.array("/direct/lag")[flows]
        self.is_diffuse = result.array("/direct/is_diffuse")[flows] > 0

    def __len__(self) -> int:
        return len(self.bits)

    def name(self, flow: int, width: int = 1000) -> str:
        return " → ".join(label(self.names[end[flow]], width) for end in (self.source, self.target))


def verdict(result: Result, network: Network, section: Section) -> None:
    surrogates = result.shape("/direct/surrogate_largest_evidence")[0]
    longest = describe_lag(result, result.attributes("/direct")["longest_lag"])
    basis = (f"A flow is direct if the source's past helps to predict the target beyond the "
             f"target's own past and its other sources. Lags up to {longest} were searched by "
             f"{_METHODS[result.option('estimator')]}, and tested against {surrogates:,} rotations "
             f"of the sources, at the level {network.level:g} across the network.")
    crowded = np.array(network.names)[result.array("/direct/has_too_few_samples") > 0]
    if crowded.size:
        section.verdict("caution", "There are too few samples to find the flows into "
                        f"{count(crowded.size, 'channel')}.",
                        f"They need more conditions than the record can bear: "
                        f"{', '.join(crowded[:10])}{', …' * (crowded.size > 10)}.")
    if 1 / (1 + surrogates) > network.level:
        section.verdict("caution", "There are too few surrogates to reach the level.", basis)
    elif len(network):
        strongest = "; ".join(
            f"{network.name(k)} after {describe_lag(result, network.lag[k])}"
            f"{' and many other lags' if network.is_diffuse[k] else ''}, "
            f"{network.bits[k]:.2g} bits, {describe_p(network.p_value[k], surrogates)}"
            for k in range(min(3, len(network))))
        section.verdict("found", f"Information flows in {count(len(network), 'direct link')}.",
                        f"{'The strongest: ' * (len(network) > 3)}{strongest}. {basis} A driver "
                        "that was not measured also shows as a flow, if it reaches one channel "
                        "before another.")
    elif crowded.size < len(network.names):
        section.verdict("absent", "No flow exceeds the surrogates'.", basis)


def show(result: Result, network: Network, section: Section) -> None:
    if not len(network):
        return
    unit, size = lag_unit(result, network.lag.max())
    lags = ["many" if is_diffuse else f"{lag * size:.3g}"
            for lag, is_diffuse in zip(network.lag, network.is_diffuse)]
    has_lags = len(network) <= 40

    @section.figure("network", "The direct flows. An arrow points from source to target, and is "
                    "wider and darker the more bits it carries."
                    + f" Its number is the lag, in {unit}." * has_lags,
                    height=4.4 if len(network.names) <= 12 else 6.8,
                    width=6.0 if len(network.names) <= 12 else 8.0)
    def draw(figure: Figure) -> None:
        draw_network(figure, network.names, list(zip(network.source, network.target)),
                     network.bits, lags if has_lags else [])

    columns = {"source": [network.names[i] for i in network.source],
               "target": [network.names[i] for i in network.target], "lag (samples)": network.lag}
    if unit != "samples":
        columns[f"lag ({unit})"] = network.lag * size
    section.table("direct", "The direct flows, the most bits first. The p-value is corrected "
                  "across the network. A diffuse flow is spread over many lags.",
                  columns | {"diffuse": network.is_diffuse, "bits": network.bits,
                             "p": network.p_value})
    section.attachment("direct", "graphml", "The same network, for Gephi, NetworkX or "
                       "crowdspin sweep --network:", as_graphml(
                           network.names, network.source, network.target,
                           {"weight": np.maximum(network.bits, 0), "lag": network.lag,
                            "p_value": network.p_value}))
    _when(result, network, section)


def _when(result: Result, network: Network, section: Section) -> None:
    shown = min(4, len(network))
    samples = result.shape("/local/entropy")[1]
    window = max(1, samples // 100)
    is_whole = "/series/segment_start" not in result  # Else the time axis counts samples.

    @section.figure("when", "When the strongest flows happened: the bits that the source added, "
                    f"as means over {describe_lag(result, window)}. Below zero the source misled. "
                    "The dashed line is the mean of the whole record.", height=1.3 * shown + 0.6)
    def draw(figure: Figure) -> None:
        times = result["local/entropy"]["time"]
        panels = figure.subplots(shown, sharex=True, squeeze=False)[:, 0]
        for flow, axes in enumerate(panels):
            local = result.array("/local/entropy", flow)[:samples // window * window]
            known = np.isfinite(local).reshape(-1, window).sum(1)
            means = np.nansum(local.reshape(-1, window), 1) / np.where(known, known, np.nan)
            axes.plot(times.values[window // 2::window][:len(means)], means, color=BLUE)
            axes.axhline(network.bits[flow], linestyle="--", linewidth=1, color=GREY)
            axes.set(title=network.name(flow, 30), ylabel="bits")
        unit = "s" if lag_unit(result, 1)[0] != "samples" and is_whole else "samples"
        panels[-1].set_xlabel("time" if times.dtype.kind == "M" else f"time ({unit})")
