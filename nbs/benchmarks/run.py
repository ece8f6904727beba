"""Run the benchmarks, and write their tables into the manual's performance page.

With no arguments it runs them all. Name some (peers, plain, waits, sliders) to run only those.
"""

import importlib
import sys
from pathlib import Path

import nbformat

PAGE = Path(__file__).parents[1] / "manual" / "performance.ipynb"

if __name__ == "__main__":  # pyEDM starts processes, which import this file
    for name in sys.argv[1:] or ["peers", "plain", "waits", "sliders"]:
        text, marker = importlib.import_module(name).report(), f"<!-- {name} -->"
        print(text)
        page = nbformat.read(PAGE, as_version=4)
        (cell,) = (cell for cell in page.cells if cell.source.startswith(marker))
        cell.source = f"{marker}\n\n{text}"
        nbformat.write(page, PAGE)
