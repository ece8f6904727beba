"""Export README.md and its figures from index.ipynb, with no need for Quarto.

Run `pytest nbs/index.ipynb --store` first. With --check, fail if the README is out of date.
"""

import base64
import re
import sys
from pathlib import Path

import nbformat

NBS = Path(__file__).parent
ROOT = NBS.parent


def exported() -> dict[Path, bytes]:
    """Each file of the README, with its content."""
    files: dict[Path, bytes] = {}
    parts = ["<!-- Exported from nbs/index.ipynb by nbs/readme.py. -->"]
    for cell in nbformat.read(NBS / "index.ipynb", as_version=4).cells:
        if cell.cell_type == "markdown":
            parts.append(re.sub(r"\]\((?!http|#)", "](nbs/", cell.source))
            continue
        if not cell.source.startswith("#| echo: false"):
            parts.append(f"```python\n{cell.source}\n```")
        for output in cell.outputs:
            data = output.get("data", {})
            text = output.get("text") or data["text/plain"]
            if "image/png" in data:
                figure = f"nbs/images/readme-{len(files) + 1}.png"
                files[ROOT / figure] = base64.b64decode(data["image/png"])
                parts.append(f"![{text}]({figure})")
            else:
                parts.append(f"```text\n{text.rstrip()}\n```")
    return files | {ROOT / "README.md": ("\n\n".join(parts) + "\n").encode()}


for path, content in exported().items():
    if "--check" not in sys.argv:
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content)
    elif not path.exists() or path.read_bytes() != content:
        sys.exit(f"{path.relative_to(ROOT)} is out of date: run python nbs/readme.py")
