"""Runs the `pycon` blocks of the README and the docs."""

import doctest
import re
from pathlib import Path

import pytest

import chomp_tablebase as chomp

ROOT = Path(__file__).parents[2]
PAGES = [
    page
    for folder in ("", "docs", "python")
    for page in sorted((ROOT / folder).glob("*.md"))
    if "```pycon" in page.read_text("utf-8")
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_examples_print_what_the_page_shows(page: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    session = "\n".join(re.findall(r"^```pycon\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE))
    # These are the tables that the page makes on the command line.
    for board in set(re.findall(r'open\("(\d+x\d+)\.chomp"', session)):
        chomp.generate(board, f"{board}.chomp")
    examples = doctest.DocTestParser().get_doctest(session, {}, page.name, str(page), 0)
    results = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert results.attempted > 0
    assert results.failed == 0
