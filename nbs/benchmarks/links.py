"""The link test and networks: their time beside PCMCI, and their memory."""

from functools import partial

import numpy as np
from clock import megabytes, seconds, table, timed

import dpe_nb as dn
from dpe_nb.simulate.field_records import noisy_web


def pcmci_links(counts: np.ndarray, longest_delay: int = 6) -> set[tuple[int, int]]:
    """The lagged links of tigramite's PCMCI, by partial correlation on logs, with 5% false discoveries."""
    from tigramite.data_processing import DataFrame
    from tigramite.independence_tests.parcorr import ParCorr
    from tigramite.pcmci import PCMCI

    search = PCMCI(DataFrame(np.log(counts) if counts.min() > 0 else counts), ParCorr())
    q = search.run_pcmci(tau_min=1, tau_max=longest_delay, fdr_method="fdr_bh")["p_matrix"]
    return {(int(a), int(b)) for a, b in np.argwhere((q[:, :, 1:] <= 0.05).any(axis=2)) if a != b}


def report() -> str:
    """The tables, as Markdown."""
    rng, rows = np.random.default_rng(0), []
    for species, n in (5, 100), (10, 200), (10, 1000):
        counts, _ = noisy_web(rng, n, species)
        ours = timed(partial(dn.network, counts, rng=0))[0]
        theirs = timed(partial(pcmci_links, counts))[0]
        rows.append(
            [f"{species} series of {n}", seconds(ours), seconds(theirs), f"{theirs / ours:.1f}x"]
        )
    memory = [
        [f"4 series of {n:,}", megabytes(partial(dn.network, noisy_web(rng, n, 4)[0], rng=0))]
        for n in (10_000, 20_000, 40_000)
    ]
    return "\n\n".join(
        [
            table(["", "`network`", "PCMCI, at the same delays", "Our lead"], rows),
            table(["", "Peak memory of `network`"], memory),
        ]
    )


if __name__ == "__main__":
    print(report())
