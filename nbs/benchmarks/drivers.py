"""What the search for a driver costs, beside a network on the same table."""

from functools import partial

import numpy as np
import pandas as pd
from clock import megabytes, seconds, table, timed

import dpe_nb as dn
from dpe_nb.simulate.lakes import CLOSED, SHARED, weather


def pond(species: int, n: int, push: float) -> pd.DataFrame:
    """Unlinked Ricker maps, of which half feel one weather."""
    rng = np.random.default_rng(0)
    pushes = np.outer(weather(rng, n), push * (np.arange(species) % 2))
    pushes += rng.normal(0, 0.05, pushes.shape)
    rates, counts = rng.uniform(2.3, 2.9, species), np.full((n, species), 0.5)
    for t in range(n - 1):
        counts[t + 1] = counts[t] * np.exp(rates * (1 - counts[t]) + pushes[t])
    return pd.DataFrame(counts * rng.lognormal(0, 0.03, counts.shape))


def report() -> str:
    """The tables, as Markdown."""
    rows = []
    for name, push in ("a shared driver", 0.1), ("no driver", 0.0):
        calls = (
            partial(call, pond(20, 1000, push), rng=0) for call in (dn.hidden_driver, dn.network)
        )
        rows.append([f"20 series of 1000, {name}", *(seconds(timed(call)[0]) for call in calls)])
    pairs = []
    for name, lake in ("no driver", CLOSED["shocks"]), ("a driver", SHARED["weather, and a link"]):
        x, y, _ = lake(np.random.default_rng(0), 300)
        pairs.append([f"300 points, {name}", seconds(timed(partial(dn.diagnose, x, y, rng=0))[0])])
    memory = [
        [f"4 series of {n:,}", megabytes(partial(dn.hidden_driver, pond(4, n, 0.1), rng=0))]
        for n in (10_000, 20_000, 40_000)
    ]
    return "\n\n".join(
        [
            table(["", "`hidden_driver`", "`network`"], rows),
            table(["", "`diagnose`"], pairs),
            table(["", "Peak memory of `hidden_driver`"], memory),
        ]
    )


if __name__ == "__main__":
    print(report())
