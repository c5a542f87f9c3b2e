import json
from pathlib import Path

import pytest

import botyard

ROOT = Path(__file__).parents[2]


def test_the_notebook_goes_from_nothing_to_a_trained_lap_and_shows_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cells = json.loads((ROOT / "python/examples/first_lap.ipynb").read_text())["cells"]
    names = {}
    for cell in cells:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    assert (names["untrained"]["finished"], names["trained"]["finished"], names["trained"]["crashes"]) == (
        False,
        True,
        0,
    )
    assert botyard.watch(names["env"]).replay == botyard.watch("lap.botyard").replay == Path("lap.botyard").read_bytes()


def test_watch_picks_the_games_viewer_and_names_what_it_cannot_show():
    env = botyard.ParallelTagEnv()
    env.reset(seed=0)
    assert botyard.watch(env).viewer == botyard.watch(ROOT / "tests/fixtures/tag-v1.botyard").viewer
    assert botyard.watch(env).viewer != botyard.watch(ROOT / "tests/fixtures/race-v1.botyard").viewer
    with pytest.raises(ValueError, match=r"README\.md does not open: it is not a Botyard replay"):
        botyard.watch(ROOT / "README.md")
    with pytest.raises(TypeError, match="path, or an environment"):
        botyard.watch(2)
    with pytest.raises(ValueError, match="is not recorded"):
        botyard.watch(botyard.RaceVectorEnv(num_envs=2))
