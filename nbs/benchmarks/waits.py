"""What a user waits for: start-up, whole analyses, large inputs and the command."""

import os
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from clock import in_new_process, seconds, table, timed

import dpe_nb as dn
from dpe_nb import families

FIRST = "import dpe_nb as dn; d = dn.systems.scenario('B', rng=0); dn.cross_map(d.x, d.y, E=3)"
COMMAND = "from dpe_nb.cli import main; assert not main({})"
PEAK = "\nprint([line.split()[1] for line in open('/proc/self/status') if 'VmHWM' in line][0])"


def fresh(code: str) -> list[str]:
    """The time and, on Linux, the peak memory of some code in a new process."""
    linux = Path("/proc/self/status").exists()
    time, printed = min(in_new_process(code + PEAK * linux) for _ in range(2))
    return [seconds(time), f"{int(printed.split()[-1]) / 1024:.0f} MB" if linux else ""]


def report() -> str:
    """The table of times."""
    chain, (web, _) = dn.systems.scenario("B", rng=0), families.food_web(18, rng=0)
    calls = {
        "`link_test`, n = 1500": lambda: dn.link_test(chain.x, chain.y, rng=0),
        "`diagnose`, n = 1500, with every check run": lambda: dn.diagnose(chain.x, chain.y, rng=0),
        "`noise_scan`, n = 1500, default grid": lambda: dn.noise_scan(chain.x, chain.y, rng=0),
        "`network`, 20 series of 800": lambda: dn.network(web, rng=0),
    }
    lines = [[name, seconds(timed(call)[0]), ""] for name, call in calls.items()]
    example = COMMAND.format(["analyze", "--example", "chain"])
    with tempfile.TemporaryDirectory() as folder:
        for number, (name, code) in enumerate(
            {"cross map": FIRST, "`dpe-nb analyze`": example}.items()
        ):
            empty = os.environ | {"NUMBA_CACHE_DIR": f"{folder}/{number}"}
            lines.append(
                [
                    f"first {name} after installing, with compiling",
                    seconds(in_new_process(code, env=empty)[0]),
                    "",
                ]
            )
        programs = {
            "`import pandas, numba`": "import pandas, numba",
            "`import dpe_nb`": "import dpe_nb",
            "first cross map in a later process": FIRST,
            "`dpe-nb analyze --example chain`": example,
            "`cross_map`, n = 1,000,000": FIRST.replace("'B'", "'B', 10**6"),
            "`cross_map_matrix`, 1000 series of 1000": "import dpe_nb as dn, numpy as np\n"
            "dn.cross_map_matrix(np.random.default_rng(0).normal(size=(1000, 1000)), E=3)",
        }
        for n in (100_000, 1_000_000):
            run = dn.systems.scenario("B", n, rng=0).set_index(
                pd.date_range("2000", periods=n, freq="min", name="time")
            )
            np.round(run, 6).to_csv(path := f"{folder}/{n}.csv")
            words = [
                "analyze",
                path,
                "--cause",
                "x",
                "--effect",
                "y",
                "--report",
                f"{folder}/r.html",
                "--overwrite",
            ]
            programs[f"`dpe-nb analyze --report`, a file of {n:,} rows"] = COMMAND.format(words)
        for name, code in programs.items():
            lines.append([name, *fresh(code)])
            print(*lines[-1], flush=True)
    return table(["Job", "Time", "Peak memory"], lines)
