"""Bots on machines with a web proxy or an old locale, and a Botyard that is suspended."""

import json
import os
import signal
import socket
import subprocess
import sys
import threading
import time

import pytest
from programs import ROOT, finish, run, start

ONLY_DRIVES = """
import sys
sys.path.append({tests!r})
import botyard
from policies import follow_the_road
botyard.drive(follow_the_road, sys.argv[2], name=sys.argv[4], races=None)
"""
# It waits for a file, so that the test knows that the game is under way.
WAITS_THEN_DRIVES = """
import json, os, pathlib, sys, time
from websockets.sync.client import connect
print("Zoë 🏁")
with connect(sys.argv[2], origin="https://class.example") as socket:
    socket.send('{"type": "hello"}')
    for message in map(json.loads, socket):
        if message["type"] == "state":
            pathlib.Path("driving").touch()
            while not os.path.exists("go"):
                time.sleep(0.01)
            socket.send(json.dumps({"type": "control", "tick": message["tick"]}))
"""


@pytest.fixture
def proxy():
    """The settings of a web proxy that refuses every connection."""
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{unused.getsockname()[1]}"
        yield {"http_proxy": address, "https_proxy": address, "no_proxy": "", "NO_PROXY": ""}


def only_drives():
    return [sys.executable, "-c", ONLY_DRIVES.format(tests=str(ROOT / "python/tests"))]


@pytest.mark.parametrize("bot", ["driver.py", "agent.py", "drive"])
def test_a_python_bot_passes_a_proxy_by_and_says_why_it_stopped(tmp_path, proxy, bot):
    game = "tag" if bot == "agent.py" else "race"
    bridge = start(tmp_path, game, "--headless", "--port", "0", "--page-port", "0")
    server = next(line for line in bridge.stdout if "ws://" in line).split()[-1]
    command = only_drives() if bot == "drive" else [sys.executable, ROOT / "examples" / bot]
    command += ["--server", server, "--name", "Ada"]
    program = subprocess.Popen(command, env=os.environ | proxy, text=True, stdout=subprocess.PIPE)
    ending = threading.Thread(target=lambda: (program.wait(), bridge.terminate()))
    ending.start()
    assert any("Ada" in line for line in bridge.stdout)
    bridge.terminate()
    code, output = finish(program)
    ending.join()
    finish(bridge)
    assert (code, bot == "drive" or "the bridge is shutting down" in output) == (0, True), output


def test_a_script_that_only_calls_drive_ends_cleanly_in_a_check(tmp_path):
    package = {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    code, output = finish(start(tmp_path, "check-driver", "--json", "--", *only_drives(), env=package))
    assert (code, [duty["verdict"] for duty in json.loads(output)["duties"]]) == (0, ["pass"] * 6), output


def test_an_entrant_forfeits_for_neither_a_proxy_nor_a_locale_nor_an_allowed_origin_nor_our_suspension(tmp_path, proxy):
    command = json.dumps([sys.executable, "-c", WAITS_THEN_DRIVES], ensure_ascii=False)
    entrants = f"[[entrant]]\nhouse = 'rocket'\n[[entrant]]\nname = 'Zoe'\ncommand = {command}\n"
    (tmp_path / "cup.toml").write_text('game = "race"\ntracks = "oval"\nlaps = 1\nheats = 1\n' + entrants)
    env = proxy | {"PYTHONIOENCODING": "ascii"}
    tournament = start(tmp_path, "tournament", "cup.toml", "--allow-origin", "https://class.example", env=env)
    while not (tmp_path / "driving").exists():
        assert tournament.poll() is None, finish(tournament)
        time.sleep(0.01)
    tournament.send_signal(signal.SIGSTOP)
    time.sleep(6)
    tournament.send_signal(signal.SIGCONT)
    (tmp_path / "go").touch()
    code, output = finish(tournament)
    assert (code, "forfeit" in output) == (0, False), output
    assert "Zoë 🏁" in next(tmp_path.glob("cup-results/games/*/*.log")).read_text()


def test_a_bad_venue_file_is_named(tmp_path):
    (tmp_path / "wet.json").write_text("{")
    for game in ("race", "tag"):
        (tmp_path / "cup.toml").write_text(f'game = "{game}"\nvenue = "wet.json"\n')
        assert "wet.json: not valid JSON" in run(tmp_path, "tournament", "cup.toml")[1]
