"""Each lesson's sliders, from a new value to the finished picture."""

import contextlib
import io
import os
import sys
import time
from pathlib import Path
from statistics import median
from unittest.mock import patch

import matplotlib
import matplotlib.pyplot as plt
import nbformat
from clock import seconds, table

from dpe_nb import widgets


def lesson_rows(lesson: Path) -> list[list[str]]:
    """Run a lesson as far as its last slider. Each control is moved one step and back, and timed."""
    rows = []

    def present(figure: widgets.Interactive) -> None:
        figure.picture(figure.start)
        controls = widgets.live(figure, lambda *_, **__: None).children
        knobs = [control for control in controls if hasattr(control, "options")]
        times = []
        for knob in knobs:
            for index in ((knob.index - 1) % len(knob.options), knob.index):
                began, knob.index = time.perf_counter(), index
                times.append(time.perf_counter() - began)
        name = f"`{figure.draw.__name__}`"
        rows.append([lesson.stem, name, seconds(median(times)), seconds(max(times))])
        print(*rows[-1], sep=" | ", file=sys.stderr)

    cells = nbformat.read(lesson, as_version=4).cells
    sources = [cell.source for cell in cells if cell.cell_type == "code"]
    last = max(place for place, source in enumerate(sources) if "explore(" in source)
    code = "\n".join(source for source in sources[: last + 1] if not source.startswith("#| hide"))
    with (
        patch.object(widgets, "present", present),
        patch.dict(os.environ, DPE_NB_RUN="test"),
        contextlib.redirect_stdout(io.StringIO()),
    ):
        exec(code, {"__name__": "__main__"})
    plt.close("all")
    return rows


def report() -> str:
    """The table of times."""
    matplotlib.use("agg")
    lessons = sorted(Path(__file__).parents[1].glob("[0-9]*.ipynb"))
    rows = [row for path in lessons for row in lesson_rows(path)]
    return table(["Lesson", "Slider", "Median time", "Slowest move"], rows)
