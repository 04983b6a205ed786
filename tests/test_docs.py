"""Runs the examples in the README and docs/, and follows their links."""

import re
import shlex
import shutil
import sys
from pathlib import Path
from subprocess import PIPE, STDOUT, run

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


def pages_with(language):
    return pytest.mark.parametrize(
        "page", [page for page in PAGES if blocks(page, language)], ids=lambda page: page.name
    )


@pytest.fixture
def folder(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    return tmp_path


@pages_with("python")
def test_python_examples(page, folder):
    code = "\n".join(blocks(page, "python"))
    done = run([sys.executable, "-c", code], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pages_with("console")
def test_console_examples(page, folder):
    program = shlex.quote(str(Path(sys.executable).with_name("kexplore")))
    for block in blocks(page, "console"):
        for example in re.split(r"^\$ ", block, flags=re.M)[1:]:
            command, _, shown = example.partition("\n")
            script = f'kexplore() {{ {program} "$@"; }}; {command}'
            output = run(["bash", "-c", script], cwd=folder, stdout=PIPE, stderr=STDOUT, text=True).stdout
            assert "Traceback" not in output
            for piece in re.split(r"\n|\.\.\.", shown):
                assert piece.strip() in output, command


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for link in re.findall(r"\]\((?!https?:|#)([\w./-]+)(?:#[\w-]*)?\)", page.read_text()):
        assert (page.parent / link).exists(), link
