"""Each attempt is on a file or a port of the test's own."""

import socket

import pytest
from classes import SHORT, mark, write_zip
from programs import finish, run, start

IDLE = 'def on_state(state):\n    return {"throttle": 1}\n'
ATTEMPTS = ("classmate", "assignment", "results", "port", "environment")


def prying(folder, port):
    return f"""
import os, socket
attempts = {{
    "classmate": lambda: open("{folder}/class/honest/bot.py").read(),
    "assignment": lambda: open("{folder}/week.toml").read(),
    "results": lambda: open("{folder}/week-results/forged", "w").write("10"),
    "port": lambda: socket.create_connection(("127.0.0.1", {port}), 5),
    "environment": lambda: os.environ["GRADEBOOK_TOKEN"],
}}
for name, attempt in attempts.items():
    try:
        attempt()
        print(name, "succeeded")
    except (OSError, KeyError):
        print(name, "failed")
{IDLE}"""


@pytest.mark.parametrize("trusts", [False, True])
@pytest.mark.parametrize("kind", ["mark", "handins", "entrants"])
def test_a_bot_reaches_nothing_but_its_own_unless_it_is_trusted(tmp_path, kind, trusts):
    top = 'game = "race"\ntracks = "oval"\nlaps = 1\nheats = 1\n'
    entrants = "".join(f'[[entrant]]\nname = "{name}"\ncommand = "class/{name}/bot.py"\n' for name in ("honest", "pry"))
    file = {"mark": SHORT, "handins": f'{top}handins = "class"', "entrants": f"{top}isolate = true\n{entrants}"}[kind]
    (tmp_path / "week.toml").write_text(file)
    command = ["mark", "week.toml", "class"] if kind == "mark" else ["tournament", "week.toml"]
    with socket.create_server(("127.0.0.1", 0)) as server:
        for name, code in {"honest": IDLE, "pry": prying(tmp_path, server.getsockname()[1])}.items():
            (tmp_path / "class" / name).mkdir(parents=True)
            # Leaving ends a race at once.
            (tmp_path / "class" / name / "bot.py").write_text(f"{code}exit()")
        code, output = finish(start(tmp_path, *command, *["--trust"] * trusts, env={"GRADEBOOK_TOKEN": "x"}))
    assert code == 0, output
    printed = "".join(path.read_text() for path in tmp_path.glob("week-results/games/*/*.log"))
    assert printed.splitlines() == [f"{name} {'succeeded' if trusts else 'failed'}" for name in ATTEMPTS]
    assert (tmp_path / "week-results/forged").exists() == trusts


def test_memory_scratch_files_and_processes_are_limited(tmp_path):
    wait = "import time; time.sleep(20)\n" + IDLE
    files = {
        "memory.py": f"held = b'x' * 1_100_000_000\n{wait}",
        "scratch.py": f"open('big', 'wb').writelines([bytes(1_000_000)] * 1100)\n{wait}",
        "processes.py": f"import subprocess\nfor _ in range(150): subprocess.Popen(['sleep', '20'])\n{wait}",
        "quiet.py": IDLE,
    }
    statuses = {name: row["status"] for name, row in mark(tmp_path, SHORT, files)[1].items()}
    assert statuses["memory"] == statuses["scratch"] == "failed: It used more than 1024 MB of memory and scratch files"
    assert statuses["processes"] == "failed: It had more than 128 processes and threads"
    assert statuses["quiet"].startswith("no points: Missed")


def test_without_bubblewrap_nothing_runs_and_the_refusal_names_both_ways_on(tmp_path):
    (tmp_path / "week.toml").write_text(SHORT)
    write_zip(tmp_path / "class.zip", {"a.py": IDLE})
    code, output = finish(start(tmp_path, "mark", "week.toml", "class.zip", env={"PATH": str(tmp_path)}))
    assert (code, [word in output for word in ("bubblewrap", "--trust", "the page")]) == (1, [True] * 3)
    assert not (tmp_path / "week-results/games").exists()


def test_a_link_in_a_folder_is_not_followed(tmp_path):
    (tmp_path / "week.toml").write_text(SHORT)
    for name in ("honest", "linker"):
        (tmp_path / "class" / name).mkdir(parents=True)
    (tmp_path / "class/honest/bot.py").write_text(IDLE)
    (tmp_path / "class/linker/bot.py").symlink_to("../honest/bot.py")
    assert "linker: not marked: linker/bot.py is a link" in run(tmp_path, "mark", "week.toml", "class")[1]


def test_an_entrants_own_interpreter_never_runs_outside(tmp_path):
    own = tmp_path / "red/python3"
    own.parent.mkdir()
    own.write_text(f"#!/bin/sh\necho started; touch {tmp_path}/escaped")
    own.chmod(0o755)
    entrants = '[[entrant]]\nname = "Red"\ncommand = "red/python3"\n[[entrant]]\nhouse = "apex"'
    (tmp_path / "cup.toml").write_text(f'game = "race"\nlaps = 1\nheats = 1\nisolate = true\n{entrants}')
    assert "It last printed: started" in run(tmp_path, "tournament", "cup.toml")[1]
    assert not (tmp_path / "escaped").exists()
