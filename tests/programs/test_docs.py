import re

import pytest
from programs import ROOT, run

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_leads_to_a_file_and_a_heading(page):
    prose = re.sub(r"`[^`\n]+`", "", page.read_text())
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_each_command_is_in_the_docs_and_the_completions(tmp_path):
    commands = set(re.findall(r"^  ([a-z][a-z-]+)  ", run(tmp_path, "--help")[1], re.MULTILINE)) - {"help"}
    docs, completions = "".join(page.read_text() for page in PAGES), run(tmp_path, "completions", "bash")[1]
    assert len(commands) >= 9
    assert [name for name in commands if f"botyard {name}" not in docs or f"botyard,{name})" not in completions] == []
