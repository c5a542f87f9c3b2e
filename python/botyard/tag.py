"""A round of laser tag, for PettingZoo."""

from typing import Any

import numpy as np
from gymnasium.spaces import Box, Dict

from botyard import _native, checks, pictures
from botyard.copying import Copyable
from botyard.options import TagOptions, read_options
from botyard.parallel import ByAgent, Parallel

TEAM_SIZE = 5


def action_space() -> Box:
    lowest = np.array([-1, -1, -1, 0, 0, 0, 0], np.float32)
    return Box(lowest, np.ones_like(lowest))


def observation_space(zones: int | None) -> Dict:
    """`zones` is their number, where they are played for."""
    spaces = Dict(grid=Box(0, 5, (41, 41), np.uint8), state=Box(-1, 1, (12,), np.float32))
    if zones is not None:
        spaces["zones"], spaces["zone_score"] = Box(-1, 1, (zones, 3), np.float32), Box(0, 1, (2,), np.float32)
    return spaces


class ParallelTagEnv(Parallel):
    """Agents robot_0 to robot_4 play robot_5 to robot_9. The keyword arguments are those of `TagOptions`.

    A team shares its reward, so a dead robot stays an agent until the round ends.
    """

    metadata = {"name": "botyard_tag_v0", "render_modes": ["rgb_array"], "render_fps": 60}
    _game: _native.Round

    def __init__(self, render_mode: str | None = None, **options: Any) -> None:
        Copyable.__init__(self, render_mode, **options)
        self.render_mode = checks.render_mode(render_mode)
        self.options = read_options(TagOptions, options)
        self._game = _native.Round(self.options)
        self._seeded = False
        self.possible_agents = [f"robot_{number}" for number in range(TEAM_SIZE * (1 if self.options.house else 2))]
        self.agents = []
        self.action_spaces = {agent: action_space() for agent in self.possible_agents}
        self.observation_spaces = {agent: observation_space(self._game.zone_count) for agent in self.possible_agents}

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[ByAgent, ByAgent]:
        sensors = self._game.reset(checks.native_seed(seed, self._seeded))
        self._seeded, self.agents = True, list(self.possible_agents)
        return self._observations(sensors), {agent: {} for agent in self.agents}

    def step(self, actions: ByAgent) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        agents = self.agents
        checks.one_action_each(actions, agents, self.possible_agents)
        sensors, reward, over = self._game.step([actions[agent] for agent in agents])
        self.agents = [] if over else agents
        return (
            self._observations(sensors),
            {agent: reward if number < TEAM_SIZE else -reward for number, agent in enumerate(agents)},
            dict.fromkeys(agents, over),
            dict.fromkeys(agents, False),
            {agent: {"winner": self._game.winner} if over else {} for agent in agents},
        )

    def render(self) -> Any:
        return pictures.tag(self._game) if self.render_mode else None

    def _observations(self, arrays: dict[str, Any]) -> ByAgent:
        observations: ByAgent = {agent: {} for agent in self.possible_agents}
        for name, array in arrays.items():
            for observation, row in zip(observations.values(), array, strict=True):
                observation[name] = row
        return observations
