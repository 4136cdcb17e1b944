"""Series with known direct flows. Each function takes a NumPy generator, and returns the series
as [channel, sample] or as a DataFrame, and the flows as {(source, target): lag}."""
import numpy as np
import pandas as pd
from scipy.signal import lfilter

SAMPLES = 4000
SETTLING = 300


def remembering(drive, memory):
    return lfilter([1], [1, -memory], drive)


def later(series, lag):
    return np.roll(series, lag, axis=-1)


def stamped(series, step):
    return pd.DataFrame(series.T, pd.date_range("2021-03-01", periods=series.shape[1], freq=step))


def random_network(random, nodes, samples, step):
    """The networks of Novelli et al. (2019): three parents on average, at lags of 1 to 5, which
    share a weight of 0.4. A node's own last value has a weight of 0.5."""
    is_parent = (random.random((nodes, nodes)) < 3 / nodes) & ~np.eye(nodes, dtype=bool)
    lag = random.integers(1, 6, (nodes, nodes))
    share = 0.4 * is_parent / np.maximum(1, is_parent.sum(0))
    weights = np.array([share * (lag == k) for k in (5, 4, 3, 2, 1)])
    weights[-1] += 0.5 * np.eye(nodes)
    weights = weights.reshape(-1, nodes)
    x = 0.1 * random.normal(size=(SETTLING + samples, nodes))
    for t in range(5, len(x)):
        x[t] = step(x[t - 5:t].ravel() @ weights, x[t])
    return x[SETTLING:].T, {(s, t): lag[s, t] for s, t in np.argwhere(is_parent)}


def autoregressive(random, nodes=10, samples=10_000):
    return random_network(random, nodes, samples, np.add)


def logistic(random, nodes=10, samples=10_000):
    return random_network(random, nodes, samples, lambda a, noise: (4 * a * (1 - a) + noise) % 1)


def squares(random, samples=SAMPLES):
    """The network of Montalto, Faes and Marinazzo (2014), in which two flows are squares."""
    noise = random.normal(size=(5, SETTLING + samples))
    root = lfilter([1], [1, -0.95 * 2**0.5, 0.9025], noise[0])
    square = 0.5 * later(root, 2) ** 2
    loop = (noise[3:] - [[1], [0]] * square).T
    turn = 2**0.5 / 4 * np.array([[1, 1], [1, -1]])
    for t in range(1, len(loop)):
        loop[t] += turn @ loop[t - 1]
    series = np.vstack([root, noise[1] + square, noise[2] - 0.4 * later(root, 3), loop.T])
    return series[:, SETTLING:], {(0, 1): 2, (0, 2): 3, (0, 3): 2, (3, 4): 1, (4, 3): 1}


def pair(effect, lag, memory=0.0, draw=lambda random, shape: random.normal(size=shape)):
    """One flow: y is `effect` of the delayed x and of its own noise."""
    def make(random, samples=SAMPLES):
        x, noise = draw(random, (2, samples))
        x = remembering(x, memory)
        return np.array([x, remembering(effect(later(x, lag), noise), memory)]), {(0, 1): lag}
    return make


def with_trend(make):
    """All channels also follow one slow swing, three times as large as they are."""
    def swung(random):
        series, flows = make(random)
        swing = np.sin(np.linspace(0, random.uniform(2, 12), series.shape[1]))
        return series + 3 * series.std(1, keepdims=True) * swing, flows
    return swung


def gated(random, samples=SAMPLES):
    """The sign of the flow is that of the target's last value."""
    x, y = random.normal(size=(2, samples))
    for t in range(2, samples):
        y[t] += 0.4 * x[t - 2] * np.tanh(y[t - 1])
    return np.array([x, y]), {(0, 1): 2}


def chain(random, samples=SAMPLES):
    """Slow, saturating and on skewed scales, with a fourth channel that the first drives too."""
    noise = random.normal(size=(4, samples))
    a = remembering(noise[0], 0.8)
    b = remembering(noise[1] + 2 * np.tanh(later(a, 2)), 0.5)
    c = remembering(noise[2] + later(b, 3), 0.6)
    return (np.array([a, np.exp(b / 4), c, abs(later(a, 4)) + noise[3]]),
            {(0, 1): 2, (1, 2): 3, (0, 3): 4})


def spikes(random, samples=20_000):
    """Rare binary events, each of which may set off one in the next channel."""
    x = random.random((3, samples)) < 0.02
    for c in 1, 2:
        x[c] |= later(x[c - 1], 3) & (random.random(samples) < 0.3)
    return x * 1, {(0, 1): 3, (1, 2): 3}


def daily_rate(random, channels, days, per_day, level):
    hour = np.arange(days * per_day) / per_day
    day = np.exp(np.sin(2 * np.pi * hour) + 0.7 * np.sin(4 * np.pi * hour + 1))
    trend = 0.3 + 2 * (hour / days) ** 2 + 0.2 * np.sin(9 * hour / days)
    return level * random.uniform(0.5, 2, (channels, 1)) * day * trend


def counts(random, level=5.0, days=30, per_day=144):
    """Independent counts with a shared day, whose height follows a shared trend."""
    return stamped(random.poisson(daily_rate(random, 4, days, per_day, level)), "10min"), {}


def echoed_counts(random):
    """The same, but a tenth of the events of one channel come again in another."""
    x = random.poisson(daily_rate(random, 4, 30, 144, 5))
    x[2] += later(random.binomial(x[0], 0.15), 6)
    return stamped(x, "10min"), {(0, 2): 6}


def waves(random, days=1000):
    """Daily cases in shared waves that span three decades, with a weekly dip."""
    t = np.arange(days)
    wave = np.exp(4 + 2 * np.sin(t / 40) + 1.5 * np.sin(t / 95 + random.uniform(0, 6)))
    rate = wave * np.where(t % 7 < 2, 0.6, 1) * np.exp(0.1 * random.normal(size=(3, days)))
    return stamped(random.poisson(rate), "D"), {}


def noisy_readings(random, samples=SAMPLES):
    """Three sensors of one slow source, of unlike quality. Each helps to predict the others."""
    source = remembering(random.normal(size=samples), 0.95)
    return source + [[1], [2], [4]] * random.normal(size=(3, samples)), {}


def apart(make):
    """Independent channels."""
    return lambda random: (make(random), {})


def ar(random, memory, channels=3, samples=SAMPLES):
    return remembering(random.normal(size=(channels, samples)), memory) * (1 - memory**2) ** 0.5


def bursts(random, channels=4, samples=SAMPLES):
    return random.poisson(np.exp(1.5 * ar(random, 0.97, channels, samples) - 1))


def with_gaps(make):
    """A twentieth of the samples are missing, and so is a long stretch of each channel."""
    def holed(random):
        series, flows = make(random)
        series = np.where(random.random(series.shape) < 0.05, np.nan, series)
        for channel in series:
            start = random.integers(len(channel))
            channel[start:start + len(channel) // 10] = np.nan
        return series, flows
    return holed


def trials(random, coupling=0.3, offsets=0.0, count=60, length=80):
    """Each trial evokes the same wave in all channels, later in some. The last row labels them."""
    x = remembering(random.normal(size=(3, count, length)), 0.6)
    x[1, :, 2:] += coupling * x[0, :, :-2]
    x += 3 * np.exp(-((np.arange(length) - np.array([20, 24, 30])[:, None, None]) / 6) ** 2)
    x += offsets * random.normal(size=(count, 1))
    return (np.vstack([x.reshape(3, -1), np.repeat(np.arange(count), length)]),
            {(0, 1): 2} if coupling else {})


def driven(random, samples=SAMPLES):
    """The last row drives the others, each with its own delay, and one of those drives another."""
    weather, *noise = remembering(random.normal(size=(4, samples)), 0.7)
    x = np.array(noise) + [later(weather, 1), later(weather, 5) ** 2 / 2, later(weather, 12)]
    x[2] += 0.2 * later(x[0], 3)
    return np.vstack([x, weather]), {(0, 2): 3}
