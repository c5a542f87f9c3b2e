"""A bot as a program: it connects, answers the newest state, and gets its car back after a drop."""

from __future__ import annotations

import argparse
import contextlib
import json
import os
import sys
import time
import traceback
from io import TextIOWrapper
from pathlib import Path
from types import ModuleType
from typing import Any, cast

from botlib.answers import Answers, Message
from botlib.websocket import DROPPED, Closed, WebSocket

SERVERS = {"race": "ws://localhost:7350/session", "tag": "ws://localhost:3001/"}
HELLOS: dict[str, Message] = {"race": {"type": "hello", "protocol": 0, "role": "driver"}, "tag": {"type": "register"}}
RESUME_S = 30  # A venue keeps a dropped car for this long.
RETRY_S = 0.2
REFUSALS = (1008, 1009)


class Program:
    def __init__(self, names: dict[str, Any]) -> None:
        self._names, self._unsent = names, list[str]()
        self._socket: WebSocket | None = None
        self._heard: set[str] = set()
        self._answers = Answers(names, self._write, has_library="BOTYARD_NO_LIBRARY" not in os.environ)

    def play(self, name: str, game: str | None = None) -> None:
        """Unless the game is given, the handlers say which it is, and failing that the address."""
        parser = argparse.ArgumentParser(description="A Botyard bot.")
        parser.add_argument("--server")
        parser.add_argument("--name", default=name)
        args = parser.parse_args()
        if not game and not {"on_state", "on_tick"} & self._names.keys():
            sys.exit("There is no function on_state or on_tick at the top level of the file.")
        may_race = "on_tick" not in self._names or (args.server or SERVERS["race"]).rstrip("/").endswith("/session")
        game = game or ("race" if "on_state" in self._names and may_race else "tag")
        with contextlib.suppress(KeyboardInterrupt):
            self._stay_connected(args.server or SERVERS[game], {**HELLOS[game], "name": args.name})

    def _stay_connected(self, server: str, hello: Message) -> None:
        give_up_at = 0.0
        while True:
            try:
                self._socket = WebSocket(server)
            except (OSError, ValueError) as error:
                if time.monotonic() >= give_up_at:
                    sys.exit(f"Cannot connect to {server}: {error}. Botyard prints the address as it starts.")
            else:
                closed, token = self._play_until_closed(self._socket, hello)
                if token:
                    hello["token"], give_up_at = token, time.monotonic() + RESUME_S
                if self._heard & {"welcome", "error"} == {"error"}:
                    kind = "racing" if hello["type"] == "hello" else "laser tag"
                    sys.exit(f"{server} did not let this {kind} bot in.")
                may_return = closed.code == DROPPED or "connect again" in closed.reason
                if not (may_return and time.monotonic() < give_up_at):
                    print("Stopped.", closed.reason)
                    sys.exit(closed.code in (DROPPED, *REFUSALS))
            time.sleep(RETRY_S)

    def _play_until_closed(self, socket: WebSocket, hello: Message) -> tuple[Closed, str | None]:
        token, unsent, self._unsent = None, self._unsent, []
        for text in json.dumps(hello), *unsent:
            self._write(text)
        while True:
            arrived = socket.receive()
            messages = [json.loads(text) for text in arrived if isinstance(text, str)]
            states = [message for message in messages if message.get("type") == "state"]
            for message in messages:
                self._heard.add(message.get("type"))
                token = message.get("token") if message.get("type") == "welcome" else token
                if message.get("type") != "state" or message is states[-1]:
                    self._answers.answer(message)
            if isinstance(arrived[-1], Closed):
                return arrived[-1], token

    def _write(self, text: str) -> None:
        if self._socket:
            self._socket.send(text.encode())
        else:
            self._unsent.append(text)


def run_file() -> None:
    """For `botyard run`, whose first argument is the file."""
    del sys.argv[0]
    path, bot = Path(sys.argv[0]), ModuleType("bot")
    sys.modules["bot"], bot.__file__ = bot, str(path)
    sys.path.insert(0, str(path.resolve().parent))
    # Or a character that the terminal lacks would stop the bot.
    cast(TextIOWrapper, sys.stdout).reconfigure(errors="backslashreplace")
    program = Program(vars(bot))
    try:
        exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(bot))
        program.play(path.stem[:64])
    except Exception as error:
        told = traceback.TracebackException.from_exception(error)
        told.stack[:] = [frame for frame in told.stack if not frame.filename.startswith("botlib.")]
        sys.exit("".join(told.format()).rstrip())
