"""Times a class's racing tournament, and checks its standings, also after a kill half-way."""

import json
import shutil
import subprocess
import sys
import time
from collections import Counter
from itertools import islice
from pathlib import Path

ROOT = Path(__file__).parents[1]
FOLDER = ROOT / "target/bench-tournament"
COMMAND = [str(ROOT / "target/release/botyard"), "tournament", str(FOLDER / "class.toml")]
STUDENTS = 24


def write_class() -> None:
    """Python starters that each dare more than the last, three house cars and three bad entrants."""
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir(parents=True)
    starter, commands = (ROOT / "examples/driver.py").read_text(), {}
    for number in range(1, STUDENTS + 1):
        (FOLDER / f"{number}.py").write_text(starter.replace("CORNERING = 18.0", f"CORNERING = {6 + number}"))
        commands[f"Team {number}"] = [sys.executable, f"{number}.py"]
    for fault in ("crash", "hang", "flood"):
        commands[fault] = [sys.executable, str(ROOT / "tests/programs/faulty_driver.py"), fault]
    lines = ['title = "A class of 30"', 'game = "race"', 'tracks = "harbour"', "laps = 1"]
    lines += [f'[[entrant]]\nname = "{name}"\ncommand = {json.dumps(words)}' for name, words in commands.items()]
    lines += [f'[[entrant]]\nhouse = "{house}"' for house in ("tortoise", "rocket", "apex")]
    (FOLDER / "class.toml").write_text("\n".join(lines))


def report(met: bool, target: str) -> None:
    print("met   " if met else "MISSED", target)


write_class()
whole, resumed = FOLDER / "whole", FOLDER / "class-results"

began = time.monotonic()
subprocess.run([*COMMAND, "--output", whole], check=True, stdout=subprocess.DEVNULL)
results = json.loads((whole / "standings.json").read_text())
games, rows = results["games"], results["standings"]
print(f"{len(rows)} entrants played {len(games)} heats in {time.monotonic() - began:.0f} s")

with subprocess.Popen(COMMAND, stdout=subprocess.PIPE, text=True) as stopped:
    list(islice((line for line in stopped.stdout or [] if line.startswith("Played")), len(games) // 2))
    stopped.kill()
print(subprocess.check_output(COMMAND, text=True).splitlines()[0])

points = dict.fromkeys((row["name"] for row in rows), 0.0)
for placings in (game["placings"] for game in games):
    for placing in placings:
        points[placing["name"]] += 0 if placing["forfeit"] else (len(placings) - placing["place"]) / (len(placings) - 1)
forfeits = Counter(placing["name"] for game in games for placing in game["placings"] if placing["forfeit"])
report(forfeits == {"crash": rows[0]["games"], "hang": rows[0]["games"]}, "only the crasher and the hanger forfeit")
report(all(abs(points[row["name"]] - row["points"]) < 0.006 for row in rows), "the points follow from the places")
verify = [COMMAND[0], "replay", "verify"]
checks = [subprocess.run([*verify, whole / game["replay"]], capture_output=True, check=False) for game in games]
report(all(check.returncode == 0 for check in checks), "every replay verifies")
files = ("standings.csv", "standings.json", "report.html")
report(all((whole / name).read_bytes() == (resumed / name).read_bytes() for name in files), "the resumed run agrees")
