"""Time and memory, shared by the benchmarks."""

import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable


def timed(call: Callable[[], object], budget: float = 0.2) -> tuple[float, object]:
    """The best time of the calls that fit in the budget, and the answer.
    Only a call of over 3 s is not repeated."""
    times: list[float] = []
    while sum(times) < (3 if len(times) < 2 else budget):
        began = time.perf_counter()
        answer = call()
        times.append(time.perf_counter() - began)
    return min(times), answer


def megabytes(call: Callable[[], object]) -> str:
    """The most memory that a call holds at once, with its unit."""
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{peak / 1e6:.0f} MB"


def in_new_process(code: str, **options: object) -> tuple[float, str]:
    """The time that a fresh Python takes to run some code, and what it prints."""
    began = time.perf_counter()
    printed = subprocess.check_output([sys.executable, "-c", code], text=True, **options)
    return time.perf_counter() - began, printed


def seconds(value: float) -> str:
    """A duration with its unit."""
    return f"{value * 1000:.3g} ms" if value < 0.9995 else f"{value:.3g} s"


def table(header: list[str], rows: list[list[str]]) -> str:
    """A Markdown table."""
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])
