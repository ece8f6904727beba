"""Build the site in _docs from the notebooks' stored outputs. Quarto must be on the PATH."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat

NBS = Path(__file__).parent
STAGE = NBS.parent / "_proc"
SLIDERS = "*In JupyterLab, this figure moves. Here it is at rest.*"


def for_quarto(cell: nbformat.NotebookNode) -> list[nbformat.NotebookNode]:
    """A code cell with Quarto's directives in place of nbdev's; or nothing, if it is not for readers."""
    if re.match(r"#\| (default_exp|hide)", cell.source):
        return []
    folded = '#| code-fold: true\n#| code-summary: "The library\'s code"'
    cell.source = re.sub(
        r"^#\| export\n", "", re.sub(r"^#\| exports$", folded, cell.source, flags=re.M)
    )
    for output in cell.outputs:
        if picture := output.get("data", {}).get("image/png"):
            alt = output.metadata["image/png"]["alt"].replace("[", "(").replace("]", ")")
            output.data = {
                "text/markdown": f"![{' '.join(alt.split())}](data:image/png;base64,{picture})\\ \n"
            }
    sliders = re.search(r"^(explore|animate)\(", cell.source, re.M)
    return [cell, nbformat.v4.new_markdown_cell(SLIDERS)] if sliders else [cell]


def joined(cells: list[nbformat.NotebookNode]) -> list[nbformat.NotebookNode]:
    """The cells, with each run of exported ones made into one."""
    kept: list[nbformat.NotebookNode] = []
    for cell in cells:
        if kept and all(c.source.startswith("#| exports\n") for c in (kept[-1], cell)):
            kept[-1].source += "\n\n" + cell.source.removeprefix("#| exports")
        else:
            kept.append(cell)
    return kept


def stage(page: Path) -> None:
    """Copy a notebook to the stage, with its heading and the quote under it as a title block."""
    notebook = nbformat.read(page, as_version=4)
    first = notebook.cells[0]
    heading = re.match(r"# (.*)\n*(?:> (.*))?", first.source)
    front = {
        "title": heading[1].replace(". ", "\\. ", 1),
        "subtitle": heading[2],
    }  # "1." starts no list
    lines = [f"{key}: {json.dumps(text)}" for key, text in front.items() if text]
    first.source = first.source[heading.end() :]
    body = [
        new
        for cell in joined(notebook.cells)
        for new in (for_quarto(cell) if cell.cell_type == "code" else [cell])
    ]
    notebook.cells = [nbformat.v4.new_raw_cell("\n".join(["---", *lines, "---"])), *body]
    (target := STAGE / page.relative_to(NBS)).parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, target)


if not shutil.which("quarto"):
    sys.exit("Quarto is not on the PATH. Install it from quarto.org or conda-forge.")
shutil.rmtree(STAGE, ignore_errors=True)
for page in NBS.rglob("*.ipynb"):
    if not {"checks", ".ipynb_checkpoints"} & set(page.relative_to(NBS).parts):
        stage(page)
for name in ("_quarto.yml", "site.css"):
    shutil.copy(NBS / name, STAGE)
sys.exit(subprocess.run(["quarto", "render", STAGE], check=False).returncode)
