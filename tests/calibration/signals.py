"""Series whose truth is known, as [channel, sample]. Each takes a NumPy generator first."""
import numpy as np

SAMPLES = 4000


def white(random, channels=6, samples=SAMPLES):
    return random.normal(size=(channels, samples))


def shaped(random, amplitude, channels=6, samples=SAMPLES):
    """Noise of unit variance with this amplitude at each frequency. It does not wrap around."""
    frequency = np.fft.rfftfreq(4 * samples)[1:]
    spectrum = np.fft.rfft(white(random, channels, 4 * samples))
    spectrum[:, 0] = 0
    spectrum[:, 1:] *= amplitude(frequency)
    noise = np.fft.irfft(spectrum)[:, :samples]
    return (noise - noise.mean(axis=1, keepdims=True)) / noise.std(axis=1, keepdims=True)


def pink(random, channels=6, samples=SAMPLES):
    return shaped(random, lambda frequency: frequency ** -0.5, channels, samples)


def walks(random, channels=6, samples=SAMPLES):
    return np.cumsum(white(random, channels, samples), axis=1)


def rhythm(random, period, samples=SAMPLES, sources=1):
    """One that forgets its phase within a few cycles."""
    return shaped(random, lambda frequency: np.exp(-((frequency * period - 1) / 0.1) ** 2),
                  sources, samples)


def delayed(random, period, delays, samples=SAMPLES):
    """One rhythm after each of these delays. A delay of 0 gives the source itself."""
    source = rhythm(random, period, samples + max(delays))[0]
    return np.array([source[max(delays) - delay:][:samples] for delay in delays])


def free_oscillators(random, channels=6, samples=SAMPLES, period=30):
    """Of one frequency, each with a phase that wanders by itself."""
    phase = 0.03 * walks(random, channels, samples) + random.uniform(0, 2 * np.pi, (channels, 1))
    return np.cos(2 * np.pi * np.arange(samples) / period + phase) + 0.3 * white(
        random, channels, samples)


def van_der_pol(random, channels, samples, period, coupling):
    """Noisy, detuned relaxation oscillators in a ring. Each feels its neighbours' speeds."""
    substeps = 10
    step = 6.66 / period / substeps  # 6.66 is the period at a damping of 1.
    stiffness = 1 + 0.06 * random.normal(size=channels)
    place, speed = random.normal(size=(2, channels))
    before, after = np.roll(np.arange(channels), 1), np.roll(np.arange(channels), -1)
    kept = []
    for kicks in 0.1 * np.sqrt(step * substeps) * random.normal(size=(samples + 200, channels)):
        speed = speed + kicks
        for _ in range(substeps):
            pull = coupling * (speed[before] + speed[after] - 2 * speed)
            speed = speed + step * ((1 - place ** 2) * speed - stiffness * place + pull)
            place = place + step * speed
        kept.append(place)
    return np.transpose(kept[200:]) + 0.5 * white(random, channels, samples)


def shared_trend(random, channels=6, samples=SAMPLES):
    return white(random, channels, samples) + 5 * np.linspace(0, 1, samples) ** 2


def after_a_change(random, samples):
    return np.arange(samples) > random.uniform(0.1, 0.9) * samples


def shared_steps(random, channels=6, samples=SAMPLES):
    return white(random, channels, samples) + sum(
        random.choice([-3, 3]) * after_a_change(random, samples) for _ in range(2))


def shared_variance(random, channels=6, samples=SAMPLES):
    return white(random, channels, samples) * (1 + 3 * after_a_change(random, samples))


def mixed(random, sources):
    """Sensors that each pick up every source at once."""
    return (np.eye(len(sources)) + random.uniform(0, 0.6, (len(sources),) * 2)) @ sources
