"""As much of a WebSocket client as a bot needs, since Python has none of its own."""

from __future__ import annotations

import base64
import contextlib
import os
import queue
import socket
import struct
import threading
from typing import NamedTuple
from urllib.parse import urlsplit

TEXT, CLOSE, PING, PONG = 1, 8, 9, 10
DROPPED = 1006
CONNECT_LIMIT_S = 10


class Closed(NamedTuple):
    code: int
    reason: str


class WebSocket:
    """A thread reads while the bot thinks, so that all that has arrived can be taken at once."""

    def __init__(self, url: str) -> None:
        parts = urlsplit(url)
        if parts.scheme not in ("ws", "wss") or not parts.hostname:
            raise ValueError("it is not an address like ws://localhost:7350/session")
        port = parts.port or (443 if parts.scheme == "wss" else 80)
        self._socket = socket.create_connection((parts.hostname, port), CONNECT_LIMIT_S)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        if parts.scheme == "wss":
            import ssl

            self._socket = ssl.create_default_context().wrap_socket(self._socket, server_hostname=parts.hostname)
        self._reader, self._writing = self._socket.makefile("rb"), threading.Lock()
        self._socket.sendall(
            f"GET {parts.path or '/'}{parts.query and '?'}{parts.query} HTTP/1.1\r\nHost: {parts.netloc}\r\n"
            "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
            f"Sec-WebSocket-Key: {base64.b64encode(os.urandom(16)).decode()}\r\n\r\n".encode()
        )
        status = self._reader.readline().decode("latin-1").strip().partition(" ")[2]
        if not status.startswith("101"):
            raise ConnectionError(f"it answered {status or 'nothing'!r}")
        while self._reader.readline().strip():
            pass
        self._socket.settimeout(None)
        self._arrived: queue.SimpleQueue[str | Closed] = queue.SimpleQueue()
        threading.Thread(target=self._read, daemon=True).start()

    def receive(self) -> list[str | Closed]:
        """Waits for a message, and gives all that have arrived."""
        while True:
            # On Windows, Ctrl-C does not end a wait without a limit.
            with contextlib.suppress(queue.Empty):
                return [self._arrived.get(timeout=0.5), *(self._arrived.get() for _ in range(self._arrived.qsize()))]

    def send(self, payload: bytes, opcode: int = TEXT) -> None:
        """If the connection is gone, `receive` says so."""
        size, mask = len(payload), os.urandom(4)
        mark, long_size = (
            (size, b"")
            if size < 126
            else (126, size.to_bytes(2, "big"))
            if size < 2**16
            else (127, size.to_bytes(8, "big"))
        )
        masked = int.from_bytes(payload, "big") ^ int.from_bytes((mask * (size // 4 + 1))[:size], "big")
        with self._writing, contextlib.suppress(OSError):
            self._socket.sendall(bytes([0x80 | opcode, 0x80 | mark]) + long_size + mask + masked.to_bytes(size, "big"))

    def _read(self) -> None:
        closed, text = Closed(DROPPED, "the connection was lost"), b""
        with self._socket, self._reader, contextlib.suppress(OSError, struct.error):
            while True:
                head, size = struct.unpack("BB", self._reader.read(2))
                if size >= 126:
                    size = int.from_bytes(self._reader.read(2 if size == 126 else 8), "big")
                opcode, (payload,) = head & 15, struct.unpack(f"{size}s", self._reader.read(size))
                if opcode == CLOSE:
                    closed = Closed(int.from_bytes(payload[:2], "big"), payload[2:].decode(errors="replace"))
                    self.send(payload[:2], CLOSE)
                    break
                if opcode == PING:
                    self.send(payload, PONG)
                elif opcode <= TEXT:
                    text += payload
                    if head & 0x80:
                        self._arrived.put(text.decode(errors="replace"))
                        text = b""
        self._arrived.put(closed)
