"""What `drive` and `drive_tag` share: their common arguments, and the way to a server."""

import logging
import math
import socket
import time
from numbers import Real
from typing import Literal

from websockets import ConnectionClosed, InvalidHandshake, InvalidURI
from websockets.sync.client import ClientConnection, connect

from botyard import checks

WAIT_S = 30
RETRY_S = 0.1

log = logging.getLogger("botyard")


def check_arguments(name: str, games: tuple[str, int | None], wait: float | None) -> None:
    """`games` has the name and the value of the argument that says how many to play."""
    if games[1] is not None and not (checks.is_whole(games[1]) and games[1] > 0):
        raise ValueError(f"{games[0]} must be None or a whole number from 1 up, not {games[1]!r}")
    if not isinstance(name, str):
        raise TypeError(f"name must be a string, not {name!r}")
    if wait is not None and not (isinstance(wait, Real) and wait >= 0):
        raise ValueError(f"wait must be None or a number of seconds from 0 up, not {wait!r}")


def connect_once_up(server: str, wait: float | None) -> ClientConnection:
    """Waits for something to listen at that address. Any other failure is reported at once."""
    give_up_at, has_said = time.monotonic() + (math.inf if wait is None else wait), False
    while True:
        try:
            return connect_by(server, give_up_at=0)
        except ConnectionError as error:
            cause = error.__context__
            if not isinstance(cause, OSError) or isinstance(cause, socket.gaierror) or time.monotonic() >= give_up_at:
                raise
        if not has_said:
            log.warning("Waiting %sfor Botyard at %s", "" if wait is None else f"up to {wait:g} s ", server)
        has_said = True
        time.sleep(RETRY_S)


def connect_by(server: str, give_up_at: float) -> ClientConnection:
    # A plain ws:// venue is on this machine or its network, which a web proxy cannot reach.
    proxy: Literal[True] | None = True if server.startswith("wss://") else None
    while True:
        try:
            # Unbounded, so that a slow policy finds the newest state in the queue, and not in the socket behind it.
            return connect(server, proxy=proxy, max_size=None, max_queue=None, compression=None, ping_interval=None)
        except InvalidURI:
            raise ValueError(f"server must be an address like ws://localhost:7350/session, not {server!r}") from None
        except (OSError, InvalidHandshake, ConnectionClosed) as error:
            if time.monotonic() >= give_up_at:
                raise ConnectionError(f"cannot connect to {server}: {error}. Is Botyard running?") from None
            time.sleep(RETRY_S)
