"""What the PettingZoo environments share."""

from os import PathLike
from pathlib import Path
from typing import Any

from gymnasium import Space
from numpy.typing import ArrayLike
from pettingzoo import ParallelEnv

from botyard import _native
from botyard.copying import Copyable

ByAgent = dict[str, Any]


class Parallel(ParallelEnv[str, Any, ArrayLike], Copyable):
    _game: _native.Race | _native.Round

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def save_replay(self, path: str | PathLike[str]) -> None:
        """Writes the episode so far as a file that the page opens."""
        Path(path).write_bytes(self._game.replay())
