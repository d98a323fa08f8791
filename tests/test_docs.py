"""The manual's examples run as they are written. A block that needs a network or a cluster is marked `text`."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
RELEASED = (ROOT / "tests" / "released" / "programs.md").read_text(encoding="utf-8").split("\n## ")[1:]
TEXTS = {page.name: page.read_text(encoding="utf-8") for page in PAGES}
TEXTS |= {f"released {text.split()[0]}": text for text in RELEASED}


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


@pytest.mark.skipif(not shutil.which("bash"), reason="the manual's commands are written for bash")
@pytest.mark.parametrize("name", [name for name, text in TEXTS.items() if blocks(text, "(?:bash|python)")])
def test_examples_run(name, home, tmp_path):
    path = {"PATH": str(Path(sys.executable).parent) + os.pathsep + os.environ["PATH"]}
    scripts = {"bash": ["gofunc example", *blocks(TEXTS[name], "bash")], sys.executable: blocks(TEXTS[name], "python")}
    for program, parts in scripts.items():
        command = [program, "-ec" if program == "bash" else "-c", "\n".join(parts)]
        done = subprocess.run(command, cwd=tmp_path, env=os.environ | path, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
