"""Multiview, the scan of theta and the multivariate S-map beside their peers; and the two models."""

import os

import numpy as np
import pandas as pd
import pyEDM
from clock import in_new_process, seconds, table
from peers import Calls, kedm, timed_as
from waits import PEAK

import dpe_nb as dn
from dpe_nb.methods.forecast_maps import THETAS
from dpe_nb.simulate import webs

CORES = os.cpu_count()
PEERS = ["kEDM", "pyEDM"]
SIZES = {
    "interactions(table)": [(5, 100), (15, 300), (5, 20_000)],
    "forecast(table, steps=6)": [(5, 100), (15, 300), (5, 1000)],
}
LARGE = """
import time
import numpy as np
import dpe_nb as dn
from dpe_nb.simulate import webs

rng = np.random.default_rng(0)
parts = [webs.census(webs.ricker, 5, {n}, 0.05, 0.05, rng)[0] for _ in range({series} // 5)]
table = parts[0][:30]
dn.{call}  # loads the compiled code
table = np.hstack(parts)
began = time.perf_counter()
dn.{call}
print(time.perf_counter() - began)
"""


def web(n: int) -> pd.DataFrame:
    """Five species on one scale, and their time in the first column, as pyEDM wants it."""
    record, _ = webs.census(webs.ricker, 5, n, 0.05, 0.05, np.random.default_rng(0))
    return (record / record.std()).rename(columns="s{}".format).reset_index(names="time")


def skill(predicted: object, observed: pd.Series) -> float:
    """The skill of the last forecasts, which every peer makes."""
    last = len(observed) // 3
    return np.corrcoef(np.asarray(predicted)[-last:], observed[-last:])[0, 1]


def multiview(n: int) -> Calls:
    frame = web(2 * n)
    names = list(frame)[1:]
    halves = {"lib": [1, n], "pred": [n + 1, 2 * n - 1]}

    def py() -> float:
        found = pyEDM.Multiview(frame, names, "s0", D=3, E=3, numProcess=CORES, **halves)
        return skill(found["Predictions"].Predictions, frame.s0)

    return {
        "ours": lambda: skill(dn.multiview(frame, exclusion=0).predictions, frame.s0),
        "pyEDM": py,
    }


def theta_scan(n: int) -> Calls:
    """Each forecasts the whole record at each of our values of theta, and gives the best skill."""
    frame = web(n)
    x = frame.s0.to_numpy()

    def py() -> float:
        settings = {"theta": list(THETAS), "lib": [1, n], "pred": [1, n], "showPlot": False}
        return pyEDM.PredictNonlinear(
            frame, "s0", "s0", E=3, numProcess=CORES, **settings
        ).rho.max()

    return {
        "ours": lambda: dn.nonlinearity(x, E=3, exclusion=0, surrogates=0).skill.max(),
        "kEDM": lambda: max(
            np.corrcoef(kedm.smap(x, x, target=x, E=3, theta=theta)[:-1], x[3:])[0, 1]
            for theta in THETAS
        ),
        "pyEDM": py,
    }


def multivariate_smap(n: int) -> Calls:
    """kEDM's S-map takes one series only."""
    frame = web(2 * n)
    names = list(frame)[1:]
    halves = {"library": slice(n), "predict": slice(n, -1)}

    def ours() -> float:
        fit = dn.smap(names, data=frame, E=1, theta=2, exclusion=0, **halves)
        return skill(fit.predictions, frame.s0)

    def py() -> float:
        fit = pyEDM.SMap(frame, names, "s0", [1, n], [n + 1, 2 * n - 1], theta=2, embedded=True)
        return skill(fit["predictions"].Predictions, frame.s0)

    return {"ours": ours, "pyEDM": py}


JOBS = {
    "multiview of 5 series": (multiview, [100, 500]),
    "scan of 12 thetas": (theta_scan, [100, 300, 1000]),
    "S-map of 5 series": (multivariate_smap, [100, 300, 2000]),
}


def compared() -> str:
    lines = []
    for name, (job, lengths) in JOBS.items():
        for n in lengths:
            results = {who: timed_as(who, call) for who, call in job(n).items()}
            ours, answer = results.pop("ours")
            for who, (_, theirs) in results.items():
                assert abs(theirs - answer) < 0.03, (name, n, who, theirs, answer)
            best = min(time for time, _ in results.values())
            times = [seconds(results[who][0]) if who in results else "" for who in PEERS]
            lines.append([name, f"{n:,}", seconds(ours), *times, f"{best / ours:.1f}"])
            print(*lines[-1], sep=" | ", flush=True)
    return table(["Job", "Library rows", "dpe_nb", *PEERS, "Fastest peer / ours"], lines)


def large() -> str:
    lines = []
    for call, sizes in SIZES.items():
        for series, n in sizes:
            code = LARGE.format(call=call, series=series, n=n) + PEAK
            time, kilobytes = map(float, in_new_process(code)[1].split())
            size = f"{series} series of {n:,} points"
            lines.append([f"`{call}`", size, seconds(time), f"{kilobytes / 1024:.0f} MB"])
    return table(["Call", "Table", "Time", "Peak memory of the process"], lines)


def report() -> str:
    """The table of times beside the peers, and then that of `interactions` and `forecast`."""
    return f"{compared()}\n\n{large()}"
