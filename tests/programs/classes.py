"""Makes a class's hand-ins, and reads their marks."""

import csv
import re
import zipfile

from programs import ROOT, run

LAP = 'game = "race"\n[[task]]\ntrack = "oval"\npoints = 10\nfull_at = 20\nzero_at = 60\n'
# Its game is over at once.
SHORT = 'game = "race"\n[[task]]\nlesson = "throttle"\npoints = 1\n'


def driver(speed):
    return f"""
def on_state(state):
    return {{"throttle": {speed} - state["you"]["speed"], "steer": road.towards(road.ahead(12))[1]}}
"""


def code_in(lesson, heading, fence):
    text = (ROOT / f"www/static/lessons/{lesson}.md").read_text()
    return re.search(rf"^## {heading}.*?^```{fence}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)[1]


def write_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)


def rows(path, key="student"):
    with path.open(encoding="utf-8-sig") as file:
        return {row[key]: row for row in csv.DictReader(file)}


def mark(folder, assignment, files, *options):
    """The terminal's text, and the rows of marks.csv."""
    (folder / "week.toml").write_text(assignment)
    write_zip(folder / "class.zip", files)
    code, output = run(folder, "mark", "week.toml", "class.zip", *options)
    assert code == 0, output
    return output, rows(folder / "week-results/marks.csv")
