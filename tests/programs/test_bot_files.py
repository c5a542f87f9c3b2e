"""Bots that are one file of handlers, outside the page."""

import json
import re
import socket
import sys
import threading

import pytest
from programs import ROOT, finish, run, start
from websockets.sync.server import serve

LANGUAGES = {"python": "py", "js": "js"}
SESSION = [json.loads(line) for line in (ROOT / "tests/fixtures/race-session.jsonl").read_text().splitlines()]
WELCOME, STATE = (next(it for it in SESSION if it["type"] == kind) for kind in ("welcome", "state"))


def save(folder, source, language, name):
    path = folder / f"{name}.{LANGUAGES[language]}"
    path.write_text(re.search(rf"```{language}\n(.*?)```", (ROOT / source).read_text(), re.DOTALL)[1])
    return path.name


@pytest.fixture
def server():
    """Serves each connection with the next of the given functions, and returns the address."""
    started = []

    def begin(*scripts, path="/session"):
        remaining = iter(scripts)
        started.append(serve(lambda peer: next(remaining)(peer), "127.0.0.1", 0, compression=None))
        threading.Thread(target=started[-1].serve_forever).start()
        return f"ws://127.0.0.1:{started[-1].socket.getsockname()[1]}{path}"

    yield begin
    for it in started:
        it.shutdown()


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_pages_default_bots_pass_their_checks_unchanged(tmp_path, language):
    driver, agent = (save(tmp_path, f"www/static/lessons/own-{game}.md", language, game) for game in ("race", "tag"))
    checks = [start(tmp_path, "check-driver", "--car", "grip", driver), start(tmp_path, "check-agent", agent)]
    for code, output in map(finish, checks):
        assert (code, output.count("pass  ")) == (0, 6), output


def test_the_readmes_bot_is_short_and_races_in_a_tournament(tmp_path):
    file = save(tmp_path, "README.md", "python", "bot")
    assert len((tmp_path / file).read_text().splitlines()) <= 10
    (tmp_path / "queue.py").write_text("raise SystemExit('this is not the standard library')")
    entrants = f"[[entrant]]\nname = 'mine'\ncommand = '{file}'\n[[entrant]]\nhouse = 'rocket'\n"
    (tmp_path / "cup.toml").write_text(
        f"game = 'race'\ntracks = 'harbour'\nlaps = 1\nheats = 1\nmode = 'sprint'\n{entrants}"
    )
    code, output = run(tmp_path, "tournament", "cup.toml")
    [game] = json.loads((tmp_path / "cup-results/standings.json").read_text())["games"]
    assert (code, [it["forfeit"] for it in game["placings"]]) == (0, [False, False]), output
    run(tmp_path, "replay", "export", f"cup-results/{game['replay']}", "--car", "mine", "-o", "mine.csv")
    assert "serving" not in (tmp_path / "mine.csv").read_text()


SLOW_BOTS = {
    "slow.py": "import time\ndef on_state(state):\n    time.sleep(0.5 * (state['tick'] == 1))\n    return {'steer': 1}",
    "slow.js": "function onState({ tick }) { for (const end = Date.now() + 500; tick === 1 && Date.now() < end; ); }",
}


@pytest.mark.parametrize("file", SLOW_BOTS)
def test_it_answers_the_newest_state_resumes_after_a_drop_and_follows_a_new_track(tmp_path, server, file):
    hellos, ticks = [], []

    def greet(peer):
        hellos.append(json.loads(peer.recv()))
        peer.send(json.dumps(WELCOME | {"token": f"token {len(hellos)}", "padding": "x" * 70_000}))

    def flood_and_drop(peer):
        greet(peer)
        peer.send(json.dumps(STATE | {"tick": 0}))
        peer.recv()
        for tick in range(1, 200):
            peer.send(json.dumps(STATE | {"tick": tick}))
        while 199 not in ticks:
            ticks.append(json.loads(peer.recv())["tick"])
        peer.socket.shutdown(socket.SHUT_RDWR)

    def closing(reason):
        return lambda peer: (greet(peer), peer.close(1000, reason))

    (tmp_path / file).write_text(SLOW_BOTS[file])
    address = server(flood_and_drop, closing("the track changed: connect again"), closing("that is all"))
    assert run(tmp_path, "run", file, "--server", address, "--name=-Zoë") == (0, "Stopped. that is all\n")
    assert [(it["name"], it.get("token")) for it in hellos] == [
        ("-Zoë", token) for token in (None, "token 1", "token 2")
    ]
    assert len(ticks) < 100


LIBRARY_CALLS = [
    ("road.point(-10, 2)", [-10, 2]),
    ("road.heading(150)", 1.570796),
    ("road.curvature(100)", 0.282843),
    ("road.locate([103, 40])", [140, -3]),
    ("road.ahead(75)", [100, 5]),
    ("road.curvatureAhead(0)", 0),
    ("road.headingError()", 0.5),
    ("road.towards([30, 11])", [10, 1.070796]),
    ("[road.length, road.halfWidth]", [500, 8]),
    ("[road.carsAround()[0]['gap'], road.carsAround()[1]['gap'], road.carsAround(99)[1]['speed']]", [20, -40, 5]),
    ("arena.cells(ROBOT, 'foe')", [[2.5, 1.5], [1.5, 4.5]]),
    ("arena.cells(ROBOT, 'friend')", []),
    ("arena.path(ROBOT, [3, 1])", [[1.5, 2.5], [1.5, 3.5], [2.5, 3.5], [3.5, 3.5], [3.5, 2.5], [3.5, 1.5]]),
    ("[arena.path(ROBOT, [2, 2]), arena.path(ROBOT, [-7, 99]), arena.path(ROBOT, ROBOT)]", [[], [], []]),
    ("[arena.canHit(ROBOT, [3.5, 1.5]), arena.canHit(ROBOT, [3.5, 2.9]), arena.canHit(ROBOT, [9, 1])]", [1, 0, 0]),
    ("[arena.bearing(ROBOT, [1.5, 9]), arena.turn(ROBOT, [0, 1.5])]", [1.570796, -0.141593]),
]


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_library_gives_the_same_in_both_languages(tmp_path, server, language):
    grid = [{840: 3, 841: 4, 840 + 3 * 41: 4}.get(i, 1) for i in range(41 * 41)]
    robot = json.dumps({"x": 1.5, "z": 1.5, "yaw": -3, "grid": grid})
    calls = ", ".join(call for call, _ in LIBRARY_CALLS)
    spelt = re.sub(r"(?<=[a-z])[A-Z]", lambda capital: "_" + capital[0].lower(), calls)
    code = {
        "js": f"const ROBOT = {robot}; const onState = () => ({{ type: 'told', all: [{calls}] }});",
        "python": f"ROBOT = {robot}\non_state = lambda _: {{'type': 'told', 'all': [{spelt}]}}",
    }
    square = {"centerline": [[-50, 0], [0, 0], [100, 0], [100, 100], [-50, 100]], "startFinish": 1, "halfWidth": 8}
    walls = [[1] * 5, [1, 0, 2, 0, 1], [1, 0, 1, 0, 1], [1, 0, 0, 0, 1], [1] * 5]
    you = {"carId": 0, "pos": [30, 1], "s": 30, "heading": 0.5}
    cars = [{"carId": n, "s": s, "vel": [3, 4], "ghosted": n == 3} for n, s in enumerate([30, 490, 50, 31])]
    told = []

    def ask(peer):
        peer.recv()
        peer.send(json.dumps({"type": "welcome", "track": square, "obstacles": walls}))
        peer.send(json.dumps({"type": "state", "tick": 1, "you": you, "cars": cars}))
        told.extend(json.loads(peer.recv(), parse_float=lambda text: round(float(text), 6))["all"])

    file = tmp_path / f"bot.{LANGUAGES[language]}"
    file.write_text(code[language])
    outcome = run(tmp_path, "run", file, "--server", server(ask))
    assert told == [expected for _, expected in LIBRARY_CALLS], outcome


def test_a_file_that_cannot_play_is_told_why(tmp_path, server):
    def refuse(peer):
        peer.recv()
        peer.send('{"type": "error", "message": "the first message must be register"}')

    address = server(refuse, refuse)
    for name, code, words in [
        ("whole.py", b"print(1)", "has no function on_state or on_tick. If it is a whole program"),
        ("bot.txt", b"on_state", "its name must end in .py or .js"),
        ("wide.py", "on_state = 1".encode("utf-16"), "not UTF-8"),
        ("Marked.PY", b"\xef\xbb\xbf# on_state\r\n\r\n1 / 0", 'File "Marked.PY", line 3'),
        ("early.py", b"# on_state\nroad.length", "Use it inside on_state"),
        ("nested.py", b"class Bot:\n    def on_state(self): pass", "at the top level"),
        ("nested.js", b"class Bot { onState() {} }", "at the top level"),
        ("astray.py", b"on_state = print", "did not let this racing bot in"),
        ("astray.js", b"function onState() {}", "did not let this racing bot in"),
        ("broken.js", b"// onState\nnull.x", "broken.js:2"),
    ]:
        (tmp_path / name).write_bytes(code)
        status, output = run(tmp_path, "run", name, "--server", address)
        assert (status, words in output, "botlib" in output, len(output) < 600) == (1, True, False, True), output
    (tmp_path / "bot.py").write_text("on_state = print")
    assert "not an address like" in run(tmp_path, "run", "bot.py", "--server", "localhost")[1]
    assert "needs Python 3.9" in finish(start(tmp_path, "run", "bot.py", env={"PATH": ""}))[1]
    assert "there is no file nobot.py" in run(tmp_path, "check-driver", "nobot.py")[1]


def test_a_script_that_is_a_program_still_runs_as_one(tmp_path):
    (tmp_path / "mine.py").write_text(f"#!{sys.executable}\non_state = None\nprint(__name__)")
    (tmp_path / "mine.py").chmod(0o755)
    assert "__main__" in run(tmp_path, "check-driver", "./mine.py")[1]


def test_each_runtime_fits_into_one_of_windows_environment_variables():
    sizes = [
        sum(len(path.read_text()) for path in ROOT.glob(pattern))
        for pattern in ("python/botlib/*.py", "www/static/studio/runtime.js")
    ]
    library = len((ROOT / "www/static/studio/library.js").read_text())
    assert max(sizes[0], sizes[1] + library) < 30_000
