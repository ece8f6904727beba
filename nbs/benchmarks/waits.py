"""What a user waits for: each analysis by length and by route, start-up, and large inputs."""

import os
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import pandas as pd
from clock import in_new_process, seconds, table, timed

import dpe_nb as dn

LENGTHS = [100, 1000, 100_000]
PATIENCE = 15  # seconds, after which a run is stopped
FIRST = "import dpe_nb as dn; d = dn.systems.scenario('B', rng=0); dn.cross_map(d.x, d.y, E=3)"
COMMAND = "from dpe_nb.cli import main; assert not main({})"
PEAK = "\nprint([line.split()[1] for line in open('/proc/self/status') if 'VmHWM' in line][0])"


def chain(n: int) -> pd.DataFrame:
    """The series x, y and z of a food chain, as a logger would record them."""
    times = pd.date_range("2000", periods=n, freq="min", name="time")
    return dn.systems.scenario("B", n, noise=0.01, rng=0).set_index(times).round(6)


def press_run(frame: pd.DataFrame) -> None:
    """Open the workbench on a table, and run what it first offers."""
    from dpe_nb.app.state import ran

    bench = dn.workbench(frame)
    bench._act(ran)
    assert bench.report is not None


CALLS = {
    "`link_test`": lambda frame: dn.link_test(frame.x, frame.y, rng=0),
    "`diagnose`": lambda frame: dn.diagnose(frame.x, frame.y, rng=0),
    "`network`": lambda frame: dn.network(frame, rng=0),
    "`hidden_driver`": lambda frame: dn.hidden_driver(frame, rng=0),
    "`interactions`": dn.interactions,
    "`forecast`, 5 steps": lambda frame: dn.forecast(frame, target="y", steps=5, rng=0),
    "the workbench: open, and Run": press_run,
}
COMMANDS = {
    "`dpe-nb analyze --report`, a pair": ["--cause", "x", "--effect", "y"],
    "the same, every pair, `--strengths --forecast 5`": ["--strengths", "--forecast", "5"],
}


def print_time(name: str, n: int) -> None:
    """Time one call, after a short one has loaded its code."""
    CALLS[name](chain(LENGTHS[0]))
    frame = chain(n)
    print(timed(lambda: CALLS[name](frame))[0])


def in_call(name: str, n: int) -> str:
    """The time of one call. The longest has a process of its own, so that it can be stopped."""
    if n < LENGTHS[-1]:
        frame = chain(n)
        if n == LENGTHS[0]:
            CALLS[name](frame)  # compiles
        return seconds(timed(lambda: CALLS[name](frame))[0])
    code = f"import waits; waits.print_time({name!r}, {n})"
    try:
        _, printed = in_new_process(code, cwd=Path(__file__).parent, timeout=PATIENCE + 5)
    except subprocess.TimeoutExpired:
        return f"over {PATIENCE} s"
    return seconds(float(printed.split()[-1]))


def fresh(code: str, patience: float = PATIENCE, **options: object) -> list[str]:
    """The time and, on Linux, the peak memory of some code in a new process."""
    linux = Path("/proc/self/status").exists()
    try:
        time, printed = in_new_process(code + PEAK * linux, timeout=patience, **options)
    except subprocess.TimeoutExpired:
        return [f"over {patience} s", ""]
    return [seconds(time), f"{int(printed.split()[-1]) / 1024:.0f} MB" if linux else ""]


def command(folder: str, n: int, question: list[str]) -> str:
    """Code that runs the command on a file of n rows."""
    path = Path(folder, f"{n}.csv")
    if not path.exists():
        chain(n).to_csv(path)
    output = ["--report", f"{folder}/report.html", "--overwrite"]
    return COMMAND.format(["analyze", str(path), *question, *output])


def shown(line: list[str]) -> list[str]:
    print(*line, sep=" | ", flush=True)
    return line


def by_length(folder: str) -> str:
    lines = [shown([name, *(in_call(name, n) for n in LENGTHS)]) for name in CALLS]
    for name, question in COMMANDS.items():
        lines.append(shown([name, *(fresh(command(folder, n, question))[0] for n in LENGTHS)]))
    return table(["Job", *(f"n = {n:,}" for n in LENGTHS)], lines)


def by_form() -> str:
    """One short cross map, as its data and settings leave more and more to be found out."""
    dated = chain(150)
    x, y = dated.x.to_numpy(), dated.y.to_numpy()
    with_column = dated.reset_index()
    calls = {
        "arrays, with `E` and `exclusion`": partial(dn.cross_map, x, y, E=3, exclusion=0),
        "arrays, with `E`": partial(dn.cross_map, x, y, E=3),
        "dated Series, with `E`": partial(dn.cross_map, dated.x, dated.y, E=3),
        "a table indexed by date, with `E`": partial(dn.cross_map, "x", "y", data=dated, E=3),
        "a table with a column of dates, with `E`": partial(
            dn.cross_map, "x", "y", data=with_column, E=3
        ),
        "arrays alone": partial(dn.cross_map, x, y),
    }
    lines = [shown([name, seconds(timed(call)[0])]) for name, call in calls.items()]
    return table(["`cross_map` of 150 points, given", "Time"], lines)


def whole_processes(folder: str) -> str:
    example = COMMAND.format(["analyze", "--example", "chain"])
    lines = []
    for number, (name, code) in enumerate([("cross map", FIRST), ("`dpe-nb analyze`", example)]):
        empty = os.environ | {"NUMBA_CACHE_DIR": f"{folder}/{number}"}
        name = f"first {name} after installing, with compiling"
        lines.append(shown([name, *fresh(code, 3 * PATIENCE, env=empty)]))
    programs = {
        "`import pandas, numba`": "import pandas, numba",
        "`from dpe_nb import cross_map`": "from dpe_nb import cross_map",
        "`from dpe_nb import *`": "from dpe_nb import *",
        "first cross map in a later process": FIRST,
        "`dpe-nb analyze --example chain`": example,
        "`cross_map`, n = 1,000,000": FIRST.replace("'B'", "'B', 10**6"),
        "`cross_map_matrix`, 1000 series of 1000": "import dpe_nb as dn, numpy as np\n"
        "dn.cross_map_matrix(np.random.default_rng(0).normal(size=(1000, 1000)), E=3)",
        "`dpe-nb analyze --report`, a pair in a file of 1,000,000 rows": command(
            folder, 1_000_000, next(iter(COMMANDS.values()))
        ),
    }
    lines += [shown([name, *fresh(code, 5 * PATIENCE)]) for name, code in programs.items()]
    return table(["A new process", "Time", "Peak memory"], lines)


def report() -> str:
    """The three tables of times."""
    with tempfile.TemporaryDirectory() as folder:
        return f"{by_length(folder)}\n\n{by_form()}\n\n{whole_processes(folder)}"
