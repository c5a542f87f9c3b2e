"""A race of several cars, for PettingZoo."""

from typing import Any

from botyard import _native, checks, pictures, race
from botyard.copying import Copyable
from botyard.opponents import Opponents
from botyard.options import RaceOptions, read_options
from botyard.parallel import ByAgent, Parallel


class ParallelRaceEnv(Parallel):
    """Agents car_0, car_1, ... in grid order. Each observes, acts and is rewarded as in botyard/Race-v0."""

    metadata = {"name": "botyard_race_v0", "render_modes": ["rgb_array"], "render_fps": race.TICK_RATE}
    _game: _native.Race

    def __init__(self, cars: int = 4, render_mode: str | None = None, **options: Any) -> None:
        Copyable.__init__(self, cars, render_mode, **options)
        self.render_mode = checks.render_mode(render_mode)
        self.options = read_options(RaceOptions, options)
        self.possible_agents = [f"car_{number}" for number in range(checks.count_of_cars(cars))]
        self.agents = []
        self._game = _native.Race(self.options, self.possible_agents)
        self._opponents = Opponents(self.options)
        self._seeded = False
        self.metadata = {**self.metadata, "render_fps": race.TICK_RATE / self.options.action_repeat}
        self.action_spaces = {agent: race.action_space() for agent in self.possible_agents}
        self.observation_spaces = {agent: race.observation_space(self.options) for agent in self.possible_agents}

    @property
    def track(self) -> _native.Track:
        """The track of this episode."""
        return self._game.track

    @property
    def race_seed(self) -> int:
        """The `--seed` with which a venue's first race has this episode's noise, start and conditions."""
        return self._game.seed

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[ByAgent, ByAgent]:
        # PettingZoo's own tests give options that mean nothing.
        known = {key: value for key, value in (options or {}).items() if key in ("start", *checks.START_PARTS)}
        outcomes = self._game.reset(checks.native_seed(seed, self._seeded), checks.start_of(known))
        self._seeded, self.agents = True, list(self.possible_agents)
        observations, _, _, _, infos = self._by_agent(outcomes)
        return observations, infos

    def step(self, actions: ByAgent) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        checks.one_action_each(actions, self.agents, self.possible_agents)
        own = [actions.get(agent, (0, 0, 0)) for agent in self.possible_agents]
        outcomes = self._game.step_all([*self._opponents.act_in_race(), *own])
        observations, rewards, terminated, truncated, infos = self._by_agent(outcomes)
        self.agents = [agent for agent in self.agents if not (terminated[agent] or truncated[agent])]
        return observations, rewards, terminated, truncated, infos

    def render(self) -> Any:
        return pictures.race(**self._game.scene()) if self.render_mode else None

    def _by_agent(self, outcomes: list[Any]) -> list[ByAgent]:
        of_agent = dict(zip(self.possible_agents, self._opponents.hide_in_race(outcomes), strict=True))
        return [{agent: of_agent[agent][part] for agent in self.agents} for part in range(5)]
