"""Shows a replay in a notebook."""

import tempfile
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from botyard import _native

if TYPE_CHECKING:
    from botyard.widget import ReplayWidget


def watch(source: "str | PathLike[str] | Any", height: int = 620) -> "ReplayWidget":
    """The page's own viewer, on a replay file or on an environment's episode so far. It needs no server."""
    # Importing the widgets takes a second, which a training script should not pay.
    from botyard.widget import ReplayWidget

    if isinstance(source, str | PathLike):
        name, replay = Path(source).name, Path(source).read_bytes()
    elif hasattr(env := getattr(source, "unwrapped", source), "save_replay"):
        with tempfile.TemporaryDirectory() as folder:
            env.save_replay(Path(folder, "episode"))
            name, replay = "this episode", Path(folder, "episode").read_bytes()
    else:
        raise TypeError(f"watch takes a replay's path, or an environment, not {type(source).__name__}")
    viewer = Path(__file__).with_name("viewers") / f"{_native.game_of_replay(name, replay)}.html"
    return ReplayWidget(viewer=viewer.read_text("utf-8"), replay=replay, name=name, height=height)
