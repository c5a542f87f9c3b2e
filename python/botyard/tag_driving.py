"""Plays laser tag over the wire, on the observations and the actions of `ParallelTagEnv`."""

import json
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from websockets import CloseCode, ConnectionClosed
from websockets.sync.client import ClientConnection

from botyard import _native
from botyard.connecting import WAIT_S, check_arguments, connect_by, connect_once_up, log
from botyard.options import TagOptions, read_options
from botyard.pilot import Message
from botyard.race import NAME
from botyard.tag import TEAM_SIZE

RobotPolicy = Callable[[dict[str, Any]], ArrayLike]


def drive_tag(
    policy: RobotPolicy | Sequence[RobotPolicy],
    server: str = "ws://localhost:3001/",
    *,
    name: str = NAME,
    matches: int | None = 1,
    wait: float | None = WAIT_S,
    **options: Any,
) -> list[Message]:
    """Plays a team, and returns the `result` of each match with the team's own `slot`.

    `policy` is a function from one robot's observation to its action, or a list with one for each of the five. Of the
    environment's options it applies `items`, which it buys in each round as far as the money goes. If the venue is not
    up yet, it waits for `wait` seconds, or for ever with None.
    """
    policies = list(policy) if isinstance(policy, Sequence) else [policy] * TEAM_SIZE
    if len(policies) != TEAM_SIZE or not all(map(callable, policies)):
        raise TypeError(f"policy must be a function from a robot's observation to its action, or a list of {TEAM_SIZE}")
    check_arguments(name, ("matches", matches), wait)
    options.pop("render_mode", None)
    checked = read_options(TagOptions, options)
    _native.Round(checked)

    results: list[Message] = []
    while matches is None or len(results) < matches:
        try:
            socket = connect_by(server, give_up_at=0) if results else connect_once_up(server, wait)
        except ConnectionError:
            if results:
                return results
            raise
        with socket:
            try:
                results.append(_play_match(socket, name, policies, checked.items))
            except ConnectionClosed as closed:
                # A venue that has played its last match may go while the next connection is being made.
                if results or (closed.rcvd and closed.rcvd.code == CloseCode.GOING_AWAY):
                    return results
                raise ConnectionError(f"{server} closed before the match had ended: {closed}") from None
            except ConnectionError as error:
                if not results:
                    raise
                log.warning("Stopping after %d matches: %s", len(results), error)
                return results
    return results


def _play_match(socket: ClientConnection, name: str, policies: Sequence[RobotPolicy], items: Sequence[str]) -> Message:
    socket.send(json.dumps({"type": "register", "name": name}))
    while True:
        match message := json.loads(socket.recv()):
            case {"type": "welcome"}:
                slot, config = message["slot"], message["config"]
            case {"type": "buy_phase"}:
                orders = [{"robotId": slot * TEAM_SIZE + n, "item": item.upper()} for n, item in enumerate(items)]
                socket.send(json.dumps({"type": "buy", "orders": _affordable(orders, message)}))
            case {"type": "tick", "sensors": sensors}:
                robots = zip(sensors["robots"], policies, strict=True)
                commands = [_command(robot, act, config, sensors) for robot, act in robots if robot["alive"]]
                socket.send(json.dumps({"type": "commands", "commands": commands}))
            case {"type": "match_end"}:
                return {**message["result"], "slot": slot}
            case {"type": "error"}:
                raise ConnectionError(f"the venue ended the match: {message['message']}")


def _affordable(orders: list[Message], buy_phase: Message) -> list[Message]:
    """The venue would skip the others too, but report each as a mistake."""
    money, kept = buy_phase["money"], []
    for order in orders:
        if (cost := buy_phase["items"][order["item"]]["cost"]) <= money:
            money -= cost
            kept.append(order)
    return kept


def _command(robot: Message, policy: RobotPolicy, config: Message, sensors: Message) -> Message:
    grid = np.array(robot["grid"], np.uint8).reshape(config["sensorGridSize"], -1)
    state = _native.robot_state(config, robot, sensors["timeRemainingTicks"])
    observation = {"grid": grid, "state": state}
    if "zones" in sensors:
        zones, score = _native.zone_state(sensors, config["zoneTarget"])
        observation |= {"zones": np.array(zones, np.float32), "zone_score": np.array(score, np.float32)}
    return _native.robot_command(robot, policy(observation))
