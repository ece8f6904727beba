"""Our public functions beside kEDM, FastCCM and pyEDM, on the same data and cores."""

import importlib.util
import os
from collections.abc import Callable, Iterator
from functools import partial
from statistics import geometric_mean

import numpy as np
import pandas as pd
import pyEDM
from clock import seconds, table, timed

import dpe_nb as dn

# On import, kEDM pins this thread to one core. It keeps its own binding; the others get all the cores.
ALL_CORES = os.sched_getaffinity(0)
kedm = importlib.import_module("kedm")
KEDM_CORES = os.sched_getaffinity(0)
del os.environ["OMP_PROC_BIND"]
os.sched_setaffinity(0, ALL_CORES)

Calls = dict[str, Callable[[], object]]
PEERS = ["kEDM", "FastCCM", "pyEDM"]


def timed_as(who: str, call: Callable[[], object]) -> tuple[float, object]:
    os.sched_setaffinity(0, KEDM_CORES if who == "kEDM" else ALL_CORES)
    try:
        return timed(call)
    finally:
        os.sched_setaffinity(0, ALL_CORES)


def pair(kind: str, n: int, seed: int = 0) -> np.ndarray:
    """A cause and an effect, one in each row."""
    if kind == "white noise":
        return np.random.default_rng(seed).normal(size=(2, n))
    if kind == "noisy flow":
        return dn.systems.lorenz(n=n, dt=0.05, noise=1, rng=seed)[["x", "y"]].to_numpy().T.copy()
    if kind == "noisy competitors":
        return dn.systems.two_species(n=n, noise=0.02, rng=seed).to_numpy().T.copy()
    run = dn.systems.scenario("B", n, rng=seed)[["x", "y"]].to_numpy().T.copy()
    return (
        run if kind == "clean map" else np.round(np.random.default_rng(seed).normal(20 * run, 0.3))
    )


def fast_ccm(series: np.ndarray, E: int, **options: object) -> np.ndarray:
    """FastCCM's skills, with causes in rows."""
    from fastccm import PairwiseCCM

    states, targets = [dn.embed(s, E=E) for s in series], [s[E - 1 :, None] for s in series]
    return np.asarray(PairwiseCCM().score_matrix(states, targets, **options))[0]


def py_ccm(x: np.ndarray, y: np.ndarray, E: int, sizes: list[int], samples: int) -> np.ndarray:
    """pyEDM's skills by size: forward, then reverse."""
    frame = pd.DataFrame({"t": range(len(x)), "x": x, "y": y})
    found = pyEDM.CCM(
        frame,
        columns="y",
        target="x",
        libSizes=sizes,
        sample=samples,
        E=E,
        seed=1,
        parallel=samples > 1,
    )
    return found[["y:x", "x:y"]].to_numpy().T


def curve(kind: str, E: int, n: int) -> Calls:
    x, y = both = pair(kind, n)
    sizes = np.linspace(max(n // 30, E + 2), n - 20, 10).astype(int).tolist()

    def fast() -> np.ndarray:
        runs = [[fast_ccm(both, E, library_size=s, seed=i) for i in range(100)] for s in sizes]
        return np.mean(runs, axis=1)[:, [0, 1], [1, 0]].T

    def ours() -> list[pd.Series]:
        found = dn.ccm(x, y, E=E, sizes=sizes, exclusion=0, rng=0)
        return [found.forward, found.reverse]

    return {
        "ours": ours,
        "kEDM": lambda: [
            kedm.ccm(b, a, lib_sizes=sizes, sample=100, E=E) for a, b in (both, both[::-1])
        ],
        "FastCCM": fast,
        "pyEDM": lambda: py_ccm(x, y, E, sizes, 100),
    }


def both_ways(kind: str, E: int, n: int) -> Calls:
    x, y = both = pair(kind, n)
    calls = {
        "ours": lambda: [dn.cross_map(a, b, E=E, exclusion=0).rho for a, b in (both, both[::-1])],
        "pyEDM": lambda: py_ccm(x, y, E, [n - E + 1], 1)[:, 0],
    }
    if n <= 20_000:  # the other two compare all pairs of states
        calls["kEDM"] = lambda: kedm.xmap(both.T.copy(), [E, E])[[1, 0], [0, 1]]
        calls["FastCCM"] = lambda: fast_ccm(both, E)[[0, 1], [1, 0]]
    return calls


def all_pairs(count: int, kind: str, E: int, n: int) -> Calls:
    series = np.concatenate([pair(kind, n, seed) for seed in range(count // 2)])
    frame = pd.DataFrame(series.T)
    links = np.arange(0, count, 2), np.arange(1, count, 2)
    return {
        "ours": lambda: dn.cross_map_matrix(frame, E=E, exclusion=0).to_numpy()[links],
        "kEDM": lambda: kedm.xmap(series.T.copy(), [E] * count).T[links],
        "FastCCM": lambda: fast_ccm(series, E)[links],
    }


def choosing(kind: str, _: int, n: int) -> Calls:
    """Each answer is the E that was chosen, turned into our skill at that E."""
    y = pair(kind, n)[1]
    frame, span = pd.DataFrame({"t": range(n), "y": y}), [1, n]
    skill = dn.choose_embedding(y, tau=1, exclusion=0).skill.to_numpy()

    def py() -> float:
        found = pyEDM.EmbedDimension(
            frame, "y", "y", lib=span, pred=span, numProcess=os.cpu_count(), showPlot=False
        )
        return skill[found.rho.argmax()]

    return {
        "ours": lambda: skill[dn.choose_embedding(y, tau=1, exclusion=0).E - 1],
        "kEDM": lambda: skill[kedm.edim(y, 10) - 1],
        "pyEDM": py,
    }


def s_map(kind: str, E: int, n: int) -> Calls:
    y = pair(kind, 2 * n)[1]
    frame = pd.DataFrame({"t": range(2 * n), "y": y})
    halves = {"library": slice(n), "predict": slice(n, -1)}
    scale = y.std()

    def shared(predicted: object) -> np.ndarray:
        """The forecasts that every peer makes, in standard deviations."""
        return np.asarray(predicted)[E - n :] / scale

    def py() -> np.ndarray:
        found = pyEDM.SMap(frame, "y", "y", [1, n], [n + 1, 2 * n - 1], E=E, theta=2)
        return shared(found["predictions"].Predictions)

    return {
        "ours": lambda: shared(dn.smap(y, E=E, theta=2, exclusion=0, **halves).predictions),
        "kEDM": lambda: shared(kedm.smap(y[:n], y[n - 1 : -1], target=y[:n], E=E, theta=2)),
        "pyEDM": py,
    }


# Every job meets the same inputs: (kind, E, n).
SHORT = [("noisy competitors", 3, n) for n in (60, 150, 400)]
AWKWARD = [
    ("white noise", 3, 150),
    ("white noise", 10, 1000),
    ("noisy flow", 6, 1500),
    ("tied counts", 4, 1500),
]
EVERY = [*SHORT, *AWKWARD]
JOBS = {
    "cross map both ways": (
        both_ways,
        [*EVERY, ("clean map", 3, 10_000), ("clean map", 3, 100_000), ("noisy flow", 6, 30_000)],
    ),
    "convergence curve": (curve, [*EVERY, ("clean map", 3, 3000)]),
    "choosing E from 1 to 10": (choosing, [*EVERY, ("clean map", 3, 5000)]),
    "S-map": (s_map, [*EVERY, ("clean map", 3, 3000)]),
    "all pairs of 40 series": (partial(all_pairs, 40), EVERY),
    "all pairs of 200 series": (partial(all_pairs, 200), [("clean map", 3, 1000)]),
}
SHORTEST = 60


def entry(time: float, theirs: object, ours: object, margin: float) -> str:
    """A peer's time, and how far its answer is from ours if that is past the margin."""
    gap = np.abs(np.asarray(theirs) - np.asarray(ours)).mean()
    return seconds(time) + ("" if gap < margin else f" (differs by {gap:.2f})")


def compared(name: str) -> Iterator[tuple[list[str], int, float]]:
    """Each input's line of the table, its n and its ratio. A peer that falls far behind is dropped."""
    job, inputs = JOBS[name]
    dropped = set() if importlib.util.find_spec("torch") else {"FastCCM"}
    for who, call in job(*inputs[0]).items():
        if who not in dropped:
            call()  # importing and compiling are no part of a call, and must not get a peer dropped
    for kind, E, n in inputs:
        calls = {who: call for who, call in job(kind, E, n).items() if who not in dropped}
        results = {who: timed_as(who, call) for who, call in calls.items()}
        ours, answer = results.pop("ours")
        best = min(time for time, _ in results.values())
        dropped |= {who for who, (time, _) in results.items() if time > max(8 * best, 1)}
        margin = 0.05 if kind == "tied counts" or n < 1000 else 0.01
        times = [entry(*results[who], answer, margin) if who in results else "" for who in PEERS]
        given = f"{kind}, n = {n:,}" + ("" if job is choosing else f", E = {E}")
        line = [name, given, seconds(ours), *times, f"{best / ours:.1f}"]
        print(*line, sep=" | ", flush=True)
        yield line, n, best / ours


def report() -> str:
    """The table of times, and a summary of its ratios."""
    rows = [row for name in JOBS for row in compared(name)]
    shortest = [ratio for _, n, ratio in rows if n == SHORTEST]
    rest = [ratio for _, n, ratio in rows if n > SHORTEST]
    header = ["Job", "Input", "dpe_nb", *PEERS, "Fastest peer / ours"]
    return (
        f"{table(header, [line for line, _, _ in rows])}\n\n"
        f"From n = 150 up, the geometric mean of the ratios is **{geometric_mean(rest):.1f}**. "
        f"Of those {len(rest)} cases, {sum(ratio < 2 for ratio in rest)} are below 2 and "
        f"{sum(ratio < 1 for ratio in rest)} below 1; the lowest is {min(rest):.1f}. "
        f"At n = {SHORTEST} the geometric mean is **{geometric_mean(shortest):.1f}**."
    )
