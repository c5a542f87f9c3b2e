import importlib
import sys
from pathlib import Path
from types import ModuleType

import numpy as np
import pytest

import botyard

SB3 = Path(__file__).parents[2] / "target/sb3"
OPTIONS = {"track": "oval", "end_on_crash": True, "time_limit": 3, "action_repeat": 5, "start": "random"}


@pytest.fixture(scope="module")
def adapter():
    """On Stable-Baselines3's own base class, without the __init__ files that would import PyTorch."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ["stable_baselines3", "stable_baselines3.common", "stable_baselines3.common.vec_env"]:
            package = ModuleType(name)
            package.__path__ = [str(SB3.joinpath(*name.split(".")))]
            patch.setitem(sys.modules, name, package)
        yield importlib.import_module("botyard.sb3").RaceVecEnv


def test_each_car_plays_a_single_environments_episodes_and_reports_their_ends(adapter):
    envs, single = adapter(3, **OPTIONS), botyard.RaceEnv(**OPTIONS)
    envs.seed(10)
    assert np.array_equal(envs.reset()[1], single.reset(seed=11)[0])
    rewards, ends = [], set()
    for _ in range(300):
        observations, paid, done, infos = envs.step(np.array([[1, 0, 0.01]] * 3))
        observation, reward, terminated, truncated, info = single.step([1, 0, 0.01])
        rewards.append(reward)
        assert (paid[1], done[1]) == (np.float32(reward), terminated or truncated)
        if done[1]:
            assert np.array_equal(infos[1].pop("terminal_observation"), observation)
            episode = infos[1].pop("episode")
            assert (episode["r"], episode["l"]) == (pytest.approx(sum(rewards)), len(rewards))
            assert infos[1] == info | {"TimeLimit.truncated": truncated}
            (observation, info), rewards = single.reset(), []
            assert envs.reset_infos[1] == info
            ends.add(truncated)
        else:
            assert infos[1] == {}
        assert np.array_equal(observations[1], observation)
    assert ends == {False, True}


def test_the_rest_of_the_interface_works(adapter):
    envs = adapter(2, render_mode="rgb_array", infos_each_step=True, track="oval")
    envs.set_options({"speed": 30})
    assert envs.reset()[:, 0].tolist() == [0.5, 0.5] and envs.reset()[:, 0].tolist() == [0, 0]
    assert envs.step(np.zeros((2, 3)))[3][1]["time"] == 0.02
    assert envs.render().shape == (960, 480, 3)
    assert [track.name for track in envs.env_method("track", indices=[1])] == ["oval"]
    assert envs.has_attr("options") and not envs.has_attr("nothing")
    envs.close()
