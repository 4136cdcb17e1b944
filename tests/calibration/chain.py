"""The cooperation model on all its states, straight from the definition, for small networks.

`ties[i, j]` is how strongly i senses j. Bit k of a state is the k-th conditional cooperator.
"""
import itertools
import math
from pathlib import Path

import numpy as np
import scipy.sparse


def random_ties(seed, nodes, weighted=False, directed=False, density=0.3):
    """An irregular network in which a ring lets everybody sense somebody."""
    random = np.random.default_rng(seed)
    ties = (random.random((nodes, nodes)) < density) | np.roll(np.eye(nodes, dtype=bool), 1, 1)
    ties = ties * (random.lognormal(0, 0.8, ties.shape) if weighted else 1.0)
    np.fill_diagonal(ties, 0)
    if not directed:
        ties[0, -1] = ties[-1, 0]
        ties = np.triu(ties) + np.triu(ties).T
    return ties


def as_options(ties, path="ties.csv"):
    """Writes the network, whose nodes are called 0, 1, ..., and gives the options to read it."""
    Path(path).write_text("from,to,weight\n" + "".join(
        f"{i},{j},{float(ties[i, j])!r}\n" for i, j in zip(*ties.nonzero())))
    return "--network", path, "--directed"


def transitions(ties, temperature, defectors=(), committed=()):
    """The chances of a step, without those of staying, and each state's cooperators."""
    members = [i for i in range(len(ties)) if i not in (*defectors, *committed)]
    states = np.arange(2 ** len(members))
    bits = states[:, None] >> np.arange(len(members)) & 1
    behaviour = np.full((states.size, len(ties)), -0.5)
    behaviour[:, list(committed)] = 1
    behaviour[:, members] += 1.5 * bits
    gain = 1.5 * (behaviour @ (ties / ties.sum(1, keepdims=True)).T)[:, members] * (1 - 2 * bits)
    moves = np.zeros((states.size, states.size))
    for k in range(len(members)):
        moves[states, states ^ 1 << k] = np.exp(np.minimum(gain[:, k] / temperature, 0))
    return moves / len(members), bits.sum(1)


def one_step(moves):
    return moves + np.diag(1 - moves.sum(1))


def goal_of(members, share=0.8):
    return math.ceil(share * members - 1e-9)


def mean_wait(ties, temperature, defectors=()):
    """States are eliminated without subtraction, or rounding would lose the rate."""
    moves, cooperators = transitions(ties, temperature, defectors)
    before = cooperators < goal_of(cooperators[-1])
    ends, moves = moves[before][:, ~before].sum(1), moves[before][:, before]
    time = np.ones(len(moves))
    for k in range(len(moves) - 1, 0, -1):
        entries = moves[:k, k] / (moves[k, :k].sum() + ends[k])
        entering = entries.nonzero()[0]
        moves[entering, :k] += np.outer(entries[entering], moves[k, :k])
        ends[:k] += entries * ends[k]
        time[:k] += entries * time[k]
    return time[0] / ends[0]


def burst_chance(ties, temperature, steps):
    moves, cooperators = transitions(ties, temperature)
    has_burst = cooperators >= goal_of(len(ties))
    moves[has_burst] = 0
    return np.linalg.matrix_power(one_step(moves), steps)[0, has_burst].sum()


def join_ranks(ties, temperature):
    """On the chain of the lists of cooperators, in the order in which they joined."""
    nodes, goal = len(ties), goal_of(len(ties))
    moves, _ = transitions(ties, temperature)
    lists = [each for size in range(goal) for each in itertools.permutations(range(nodes), size)]
    index = {each: k for k, each in enumerate(lists)}
    flow, places = np.zeros((len(lists), len(lists))), np.zeros((len(lists), nodes))
    for k, joined in enumerate(lists):
        state = sum(1 << node for node in joined)
        for node in range(nodes):
            chance = moves[state, state ^ 1 << node]
            after = tuple(i for i in joined if i != node) if node in joined else (*joined, node)
            flow[k, k] += chance
            if after in index:
                flow[k, index[after]] -= chance
            else:
                last = (goal + 1 + nodes) / 2
                places[k] += [chance * (after.index(i) + 1 if i in after else last)
                              for i in range(nodes)]
    return np.linalg.solve(flow, places)[0]


def cooperation(ties, temperature, defectors=(), committed=()):
    """That of the conditional cooperators, at 125 moments of a default run's second half."""
    moves, cooperators = transitions(ties, temperature, defectors, committed)
    step = scipy.sparse.csr_matrix(one_step(moves).T)
    chances, levels = np.eye(1, len(moves))[0], []
    while len(levels) < 250:
        before = chances
        for _ in range(8 * len(ties)):
            chances = step @ chances
        is_settled = abs(chances - before).sum() < 1e-6
        levels += [chances @ cooperators / cooperators[-1]] * (250 if is_settled else 1)
    return np.mean(levels[125:250])


def bursts(ties, defectors):
    ceiling = 0.75 ** 2 * (1 - len(defectors) / len(ties))
    return any(cooperation(ties, 0.999 * ceiling * eighths / 8, defectors) >= 0.5
               for eighths in range(8, 0, -1))


def is_smallest(nodes, found, suffices):
    """Whether a set suffices, and no set with one member less does."""
    smaller = itertools.combinations(range(nodes), len(found) - 1) if found else ()
    return suffices(tuple(found)) and not any(map(suffices, smaller))
