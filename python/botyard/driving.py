"""Races a policy over the wire."""

import contextlib
import json
import time
from typing import Any

from websockets import CloseCode, ConnectionClosed
from websockets.sync.client import ClientConnection

from botyard import _native
from botyard.connecting import RETRY_S, WAIT_S, check_arguments, connect_by, connect_once_up, log
from botyard.options import Policy, RaceOptions, read_options
from botyard.pilot import Message, Pilot
from botyard.race import NAME

RESUME_S = 30  # A venue keeps a dropped car for this long.
REFUSALS = (CloseCode.POLICY_VIOLATION, CloseCode.MESSAGE_TOO_BIG)


def drive(
    policy: Policy,
    server: str = "ws://localhost:7350/session",
    *,
    name: str = NAME,
    races: int | None = 1,
    wait: float | None = WAIT_S,
    **options: Any,
) -> list[Message]:
    """Races `policy`, a function from an observation to an action, and returns its result in each race.

    Give it the options that the policy was trained with. It applies those for the observation and the action repeat;
    the venue decides the rest. It returns after `races` races, or when the venue shuts down. If the venue is not up
    yet, it waits for `wait` seconds, or for ever with None.
    """
    if not callable(policy):
        raise TypeError(f"policy must be a function from an observation to an action, not {type(policy).__name__}")
    check_arguments(name, ("races", races), wait)
    options.pop("render_mode", None)
    pilot = Pilot(policy, _native.Observer(read_options(RaceOptions, options)))
    give_up_at, dismissed = 0.0, False
    while True:
        welcomes = pilot.welcomes
        try:
            socket = connect_by(server, give_up_at) if welcomes else connect_once_up(server, wait)
        except ConnectionError:
            if dismissed:
                return pilot.results
            raise
        with socket:
            try:
                hello = {"type": "hello", "protocol": 0, "role": "driver", "name": name}
                socket.send(json.dumps(hello | ({"token": pilot.token} if pilot.token else {})))
                while races is None or len(pilot.results) < races:
                    _answer_newest_state(socket, pilot)
                return pilot.results
            except ConnectionClosed as closed:
                code = closed.rcvd and closed.rcvd.code
                if code == CloseCode.GOING_AWAY:
                    return pilot.results
                if closed.rcvd and code in REFUSALS:
                    raise ConnectionError(f"{server} sent the driver away: {closed.rcvd.reason}") from None
                if pilot.welcomes > welcomes:
                    # A venue closes normally both when it is done with us and when its track changes: ask once which.
                    dismissed = code == CloseCode.NORMAL_CLOSURE
                    give_up_at = time.monotonic() + (0 if dismissed else RESUME_S)
                    if not dismissed:
                        log.warning("Lost the connection (%s); resuming", closed)
                elif dismissed:
                    return pilot.results
                elif time.monotonic() >= give_up_at:
                    raise ConnectionError(f"{server} closed before its welcome: {closed}") from None
        time.sleep(RETRY_S)


def _answer_newest_state(socket: ClientConnection, pilot: Pilot) -> None:
    """Waits for a message, and reads on through all that have arrived."""
    state, text = None, socket.recv()
    with contextlib.suppress(TimeoutError):
        while True:
            message = json.loads(text)
            if message["type"] == "state":
                state = message
            elif message["type"] == "error":
                log.warning("The venue says: %r", message["message"])
            else:
                pilot.hear(message)
            text = socket.recv(timeout=0)
    if state:
        socket.send(json.dumps(pilot.answer(state)))
