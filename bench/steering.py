"""Compares the grip car's yaw rate after a step of steering with CommonRoad's single-track model."""

import math
import sys

import numpy as np
from scipy.integrate import solve_ivp
from vehiclemodels.parameters_vehicle2 import parameters_vehicle2
from vehiclemodels.vehicle_dynamics_st import vehicle_dynamics_st

import botyard
from botyard.physics import Array

TICKS, DT = 100, 0.02
MU, WHEELBASE, STEER_MAX = 1.3, 2.8, math.radians(35)
# The linear range: the bend takes 2 m/s² at most, and the step itself a quarter of the front tyres' grip.
SIDEWAYS, MOST_WHEELS = 2.0, 0.01
MOST_ERROR = 0.05


def commonroad(speed: float, wheels: float) -> Array:
    car = parameters_vehicle2()
    car.a = car.b = WHEELBASE / 2
    car.h_s, car.I_z = 0.25, 1.5 * car.m
    car.tire.p_dy1, car.tire.p_ky1 = MU, -25 * MU
    car.longitudinal.v_max = 60
    solution = solve_ivp(
        lambda _, state: vehicle_dynamics_st(state, [0, 0], car),
        (0, TICKS * DT),
        [0, 0, wheels, speed, 0, 0, 0],
        t_eval=DT * np.arange(1, TICKS + 1),
        rtol=1e-9,
        atol=1e-12,
    )
    return np.asarray(solution.y[5])


def ours(speed: float, wheels: float) -> Array:
    """The throttle makes up for the drag, which the other model lacks."""
    states = [np.array([0, 0, 0, speed, 0, 0])]
    for _ in range(TICKS):
        states.append(botyard.step(states[-1], [0.02 * speed / 6, 0, wheels / STEER_MAX]))
    return np.array(states)[1:, 5]


def main() -> bool:
    print("| Speed | Largest difference, of the steady yaw rate | Difference after 2 s |\n|---|---|---|")
    errors = []
    for speed in (10, 20, 30, 40, 55):
        wheels = min(SIDEWAYS * WHEELBASE / speed**2, MOST_WHEELS)
        theirs = commonroad(speed, wheels)
        errors.append(abs(ours(speed, wheels) - theirs) / theirs[-1])
        print(f"| {speed} m/s | {errors[-1].max():.1%} | {errors[-1][-1]:.1%} |")
    return bool(np.max(errors) < MOST_ERROR)


if __name__ == "__main__":
    sys.exit(not main())
