"""Gives each of the server's messages to the bot's handler, and sends what that returns."""

from __future__ import annotations

import builtins
import json
import sys
from collections.abc import Callable
from types import CoroutineType
from typing import Any, NoReturn

from botlib.arena import Arena
from botlib.road import Road

Message = dict[str, Any]

CONTROL_FIELDS = ("type", "tick", "throttle", "brake", "steer")
NO_HANDLER = {
    "state": "There is no function on_state, so the car gets no controls.",
    "tick": "There is no function on_tick, so the robots get no commands.",
}


class SwitchedOff:
    def __getattr__(self, name: str) -> NoReturn:
        raise RuntimeError(f"This lesson switches the library off, so {name} is for you to work out.")


def as_plain(value: Any) -> Any:
    if hasattr(value, "tolist"):  # NumPy's arrays and numbers.
        return value.tolist()
    raise TypeError(f"a message can hold numbers, text, lists and dicts, but no {type(value).__name__}")


class Answers:
    """`names` are the bot's globals. Making this gives every module `send`, `road` and `arena`."""

    def __init__(self, names: dict[str, Any], write: Callable[[str], object], has_library: bool = True) -> None:
        self._names, self._write = names, write
        self._library = Road(), Arena()
        self._idle: Message = {"type": "control"}
        self._due: dict[str, Message] = {
            "state": self._idle,
            "tick": {"type": "commands", "commands": []},
            "buy_phase": {"type": "buy", "orders": []},
        }
        self._owed: Message = {}
        self._echo: int | None = None
        self._warned: set[str] = set()
        road, arena = self._library if has_library else (SwitchedOff(), SwitchedOff())
        vars(builtins).update(send=self.send, road=road, arena=arena)

    def answer(self, message: Message) -> None:
        kind = message.get("type", "")
        handler, self._owed = self._names.get(f"on_{kind}"), self._due.get(kind, {})
        self._echo = message["tick"] if kind == "state" else self._echo
        for part in self._library:
            part.hear(message)
        if not handler and kind == "error":
            print("The server says:", message.get("message"), file=sys.stderr)
        if not handler and kind in NO_HANDLER:
            self._warn_once(NO_HANDLER[kind])
        replies = handler and handler(message)
        for reply in [] if replies is None else replies if isinstance(replies, list) else [replies]:
            self.send(reply)
        if handler and self._owed is self._idle and message.get("session") == "racing":
            self._warn_once("on_state has returned no control yet.")
        if self._owed:  # Lockstep waits for an answer.
            self.send({key: value for key, value in self._owed.items() if key != "tick"})

    def send(self, message: object) -> None:
        if isinstance(message, CoroutineType):
            message.close()
            raise TypeError("a handler must not be async")
        if not isinstance(message, dict):
            raise TypeError(f'a message must be a dict, such as {{"throttle": 1}}, not {message!r}')
        whole = {"type": "draw" if "shapes" in message or "plots" in message else self._owed.get("type"), **message}
        if whole["type"] == self._owed.get("type"):
            self._owed = {}
        if whole["type"] == "control":
            for key, value in whole.items():
                if key not in CONTROL_FIELDS:
                    self._warn_once(f"A control has throttle, brake and steer, but no {key}.")
                elif value is None or value != value:
                    self._warn_once(f"{key} is {value}, which counts as 0.")
            # A car obeys its last control, so that is the one to repeat.
            self._due["state"], whole = whole, {"tick": self._echo, **whole}
        self._write(json.dumps(whole, default=as_plain, separators=(",", ":")))

    def _warn_once(self, text: str) -> None:
        if text not in self._warned:
            self._warned.add(text)
            print(text, file=sys.stderr)
