"""Our public functions beside kEDM, FastCCM and pyEDM, on the same data and cores."""

import importlib.util
import os
from collections.abc import Callable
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

Calls = dict[str, Callable[[], object]]
Case = tuple[str, str, int, int]  # the job, the input, E and n
PEERS = ["kEDM", "FastCCM", "pyEDM"]
INPUTS = [("clean map", 3), ("noisy flow", 6), ("noisy flow", 12), ("tied counts", 4)]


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

    return {
        "ours": lambda: dn.ccm(x, y, E=E, sizes=sizes, exclusion=0, rng=0).to_frame().T,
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


def all_pairs(kind: str, E: int, n: int) -> Calls:
    series = np.concatenate([pair(kind, n, seed) for seed in range(100)])
    frame, links = pd.DataFrame(series.T), (range(0, 200, 2), range(1, 200, 2))
    return {
        "ours": lambda: dn.cross_map_matrix(frame, E=E, exclusion=0).to_numpy()[links],
        "kEDM": lambda: kedm.xmap(series.T.copy(), [E] * 200).T[links],
        "FastCCM": lambda: fast_ccm(series, E)[links],
    }


def choosing(kind: str, _: int, n: int) -> Calls:
    """Each answer is the E that was chosen, turned into our skill at that E."""
    y = pair(kind, n)[1]
    frame, span = pd.DataFrame({"t": range(n), "y": y}), [1, n]
    skill = dn.choose_embedding(y, tau=1, exclusion=0).skill

    def py() -> float:
        found = pyEDM.EmbedDimension(
            frame, "y", "y", lib=span, pred=span, numProcess=os.cpu_count(), showPlot=False
        )
        return skill.iloc[found.rho.argmax()]

    return {
        "ours": lambda: skill[dn.choose_embedding(y, tau=1, exclusion=0).E],
        "kEDM": lambda: skill[kedm.edim(y, 10)],
        "pyEDM": py,
    }


def s_map(kind: str, E: int, n: int) -> Calls:
    y = pair(kind, 2 * n)[1]
    frame, halves = (
        pd.DataFrame({"t": range(2 * n), "y": y}),
        {"library": slice(n), "predict": slice(n, -1)},
    )

    def skill(predicted: np.ndarray) -> float:
        return np.corrcoef(np.asarray(predicted)[-1000:], y[-1000:])[0, 1]

    return {
        "ours": lambda: skill(dn.smap(y, E=E, theta=2, exclusion=0, **halves).predictions),
        "kEDM": lambda: skill(kedm.smap(y[:n], y[n - 1 : -1], target=y[:n], E=E, theta=2)),
        "pyEDM": lambda: skill(
            pyEDM.SMap(frame, "y", "y", [1, n], [n + 1, 2 * n - 1], E=E, theta=2)[
                "predictions"
            ].Predictions
        ),
    }


JOBS = {
    "convergence curve": (curve, 1500, 500),
    "cross map both ways": (both_ways, 1500, 10_000),
    "long cross map both ways": (both_ways, 100_000, 30_000),
    "all pairs of 200 series": (all_pairs, 1000, 300),
    "choosing E from 1 to 10": (choosing, 5000, 1500),
    "S-map": (s_map, 2000, 5000),
}
# Each job on each input, and then on the first input at another size.
USUAL = [
    (name, *case)
    for name, (job, usual, other) in JOBS.items()
    for case in [*((*given, usual) for given in INPUTS), (*INPUTS[0], other)]
    if not (job is choosing and case[1] == 12)
]
WEAKEST = [
    ("convergence curve", "clean map", 3, 200),
    ("convergence curve", "noisy flow", 12, 3000),
    ("convergence curve", "white noise", 8, 1500),
    ("cross map both ways", "clean map", 3, 300),
    ("cross map both ways", "white noise", 12, 1500),
    ("all pairs of 200 series", "white noise", 10, 1000),
    ("choosing E from 1 to 10", "clean map", 0, 500),
    ("choosing E from 1 to 10", "white noise", 0, 1000),
    ("choosing E from 1 to 10", "white noise", 0, 5000),
]


def compared(cases: list[Case], slow: set[tuple[str, str]]) -> tuple[str, list[float]]:
    """The table of times, and the ratios. A peer that is far behind on a job joins `slow`."""
    lines, ratios = [], []
    for name, kind, E, n in cases:
        job = JOBS[name][0]
        calls = {who: call for who, call in job(kind, E, n).items() if (name, who) not in slow}
        results = {who: timed_as(who, call) for who, call in calls.items()}
        ours, answer = results.pop("ours")
        for who, (_, theirs) in results.items():  # peers break ties in their own ways
            gap = np.abs(np.asarray(theirs) - np.asarray(answer)).mean()
            assert gap < (0.05 if kind == "tied counts" else 0.01), (name, kind, who, gap)
        best = min(time for time, _ in results.values())
        slow |= {(name, who) for who, (time, _) in results.items() if time > max(8 * best, 2)}
        times = [seconds(results[who][0]) if who in results else "" for who in PEERS]
        given = f"{kind}, n = {n:,}" + ("" if job is choosing else f", E = {E}")
        lines.append([name, given, seconds(ours), *times, f"{best / ours:.1f}"])
        ratios.append(best / ours)
        print(*lines[-1], sep=" | ", flush=True)
    return table(["Job", "Input", "dpe_nb", *PEERS, "Fastest peer / ours"], lines), ratios


def report() -> str:
    """The table of times with the geometric mean of its ratios, and then our weakest cases."""
    slow = set() if importlib.util.find_spec("torch") else {(name, "FastCCM") for name in JOBS}
    (usual, ratios), (weakest, _) = compared(USUAL, slow), compared(WEAKEST, slow)
    return (
        f"{usual}\n\nThe geometric mean of the ratios is **{geometric_mean(ratios):.1f}**; "
        f"the lowest is {min(ratios):.1f}.\n\n"
        "We also looked for the inputs that suit us least. On a very short series, the time goes on "
        "checking it and labelling the answer. In noise of many dimensions no tree can skip "
        "anything, and float32 compares twice as many numbers at once.\n\n"
        f"{weakest}"
    )
