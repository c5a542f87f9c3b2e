"""The notebook widget that shows a replay."""

from pathlib import Path

import anywidget
import traitlets


class ReplayWidget(anywidget.AnyWidget):
    _esm = Path(__file__).with_name("widget.js").read_text("utf-8")
    viewer = traitlets.Unicode().tag(sync=True)
    replay = traitlets.Bytes().tag(sync=True)
    name = traitlets.Unicode().tag(sync=True)
    height = traitlets.Int().tag(sync=True)

    def __repr__(self) -> str:
        return f"<A replay of {self.name}, which a notebook shows as a picture>"
