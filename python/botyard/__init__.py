"""Train a policy on Botyard's simulation, and race the same policy over the wire."""

import gymnasium

from botyard._native import Track
from botyard.driving import drive
from botyard.options import RaceOptions, TagOptions
from botyard.physics import RacingLine, racing_line, step
from botyard.race import RaceEnv
from botyard.race_parallel import ParallelRaceEnv
from botyard.race_vector import RaceVectorEnv
from botyard.tag import ParallelTagEnv
from botyard.tag_driving import drive_tag
from botyard.tag_vector import TagVectorEnv
from botyard.watching import watch

__all__ = [
    "ParallelRaceEnv",
    "ParallelTagEnv",
    "RaceEnv",
    "RaceOptions",
    "RaceVectorEnv",
    "RacingLine",
    "TagOptions",
    "TagVectorEnv",
    "Track",
    "drive",
    "drive_tag",
    "racing_line",
    "step",
    "watch",
]

# The environment makes both of these checks itself, at less cost than the wrappers.
gymnasium.register(
    "botyard/Race-v0",
    entry_point="botyard:RaceEnv",
    vector_entry_point="botyard:RaceVectorEnv",
    order_enforce=False,
    disable_env_checker=True,
)
