"""Trains a driver of the car with grip to race, tries it on circuits that it never saw, and races it in the page.

Needs the extra "train". To watch it, start Botyard at any time with:
make run ARGS="race --car grip --bots rocket,comet,rocket"
"""

import argparse
import pickle
import time
from pathlib import Path
from typing import Any

import numpy as np
import torch
from gymnasium.spaces import Box
from matplotlib.figure import Figure
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecEnvWrapper, VecNormalize
from tqdm import tqdm

import botyard
from botyard.sb3 import RaceVecEnv

POLICY_OPTIONS: dict[str, Any] = {
    "car": "grip",
    "action_repeat": 5,
    "rays": [-90, -60, -40, -25, -15, -8, -3, 0, 3, 8, 15, 25, 40, 60, 90],
    "rays_see_cars": True,
    "rivals": 2,
    "curvature_at": [0, 8, 16, 24, 32, 42, 54, 66, 80, 95, 110, 130, 150],
    "car_state": True,
}
"""Training, testing and racing must agree on these."""
TRAINING_OPTIONS: dict[str, Any] = {
    "track": ["random:easy", "random:medium", "random:hard"],
    "circuit_pool": 60,
    "start": "random",
    "laps": 9,
    "time_limit": 30,
    "end_on_crash": True,
    "reward": {"walls": 30, "contact": 30, "places": 30},
}
FIELD = ["Rocket", "Comet", "Rocket"]
STAGES = [("Alone", [], 0.45), ("In traffic", FIELD, 0.55)]
"""Each has its opponents and its share of the steps. Alone, a step costs far less."""
CARS = 256
UNSEEN_CIRCUITS = [f"random:{1000 + n}:{['easy', 'medium', 'hard'][n % 3]}" for n in range(20)]


def controls(choice: Any, observation: Any) -> Any:
    """The network chooses one pedal, and a share of the steering that the tyres can use at this speed."""
    pedal, steer = np.clip(choice, -1, 1).T
    speed = 60 * observation[..., 0]
    lock = np.minimum(1, 0.06 + 80 / (speed * speed + 1))
    return np.stack([2 * pedal + 0.5, -1.5 * pedal - 0.375, steer * lock], axis=-1)


class Training(VecEnvWrapper):  # type: ignore[misc]
    """Turns the network's choices into controls, and notes how far each episode got."""

    def __init__(self, opponents: list[str], distances: list[tuple[int, float]], steps: int) -> None:
        races = RaceVecEnv(CARS, opponents=opponents, **TRAINING_OPTIONS, **POLICY_OPTIONS)
        super().__init__(races, action_space=Box(-1, 1, (2,), np.float32))
        self.distances, self.steps = distances, steps

    def reset(self) -> Any:
        self.observations = self.venv.reset()
        self.starts = [info["distance"] for info in self.venv.reset_infos]
        return self.observations

    def step_async(self, choices: Any) -> None:
        self.venv.step_async(controls(choices, self.observations))

    def step_wait(self) -> Any:
        self.observations, rewards, ended, infos = self.venv.step_wait()
        self.steps += CARS
        for car in np.flatnonzero(ended):
            self.distances.append((self.steps, infos[car]["distance"] - self.starts[car]))
            self.starts[car] = self.venv.reset_infos[car]["distance"]
        return self.observations, rewards, ended, infos


def train(steps: int, seed: int, folder: Path) -> None:
    distances: list[tuple[int, float]] = []
    races = VecNormalize(Training([], distances, 0))
    model = PPO(
        "MlpPolicy",
        races,
        n_steps=64,
        batch_size=2048,
        n_epochs=4,
        gamma=0.985,
        learning_rate=lambda _: 1.5e-3 * max(1 - races.venv.steps / steps, 0.02),
        policy_kwargs={"net_arch": [96, 96], "activation_fn": torch.nn.ReLU, "log_std_init": -0.8},
        seed=seed,
        device="cpu",
    )
    changes = {}
    with tqdm(total=steps, unit="step", unit_scale=True, mininterval=1) as bar:

        def show_progress(*_state: Any) -> bool:
            if bar.update(min(races.venv.steps, steps) - bar.n) and distances:
                bar.set_postfix_str(f"{np.mean(distances[-CARS:], axis=0)[1]:.0f} m an episode", refresh=False)
            return True

        for name, opponents, share in STAGES:
            bar.set_description(name)
            changes[name] = races.venv.steps
            races.venv = Training(opponents, distances, races.venv.steps)
            forget_unused_inputs(model, races)
            races.seed(seed * CARS + len(changes) * 10**6)
            model.learn(round(share * steps), callback=show_progress)
    model.policy.save(folder / "policy.zip")
    races.save(folder / "scales.pickle")
    plot(distances, changes, folder / "learning-curve.png")


def forget_unused_inputs(model: Any, races: Any) -> None:
    """A network that has never seen a rival still has random weights for one, and would swerve at the first sight."""
    unused = races.obs_rms.var < 1e-6
    races.obs_rms.var[unused] = 0.1
    for network in (model.policy.mlp_extractor.policy_net, model.policy.mlp_extractor.value_net):
        network[0].weight.data[:, unused] = 0


def load(folder: Path) -> Any:
    network = PPO.policy_aliases["MlpPolicy"].load(folder / "policy.zip", device="cpu")
    scales = pickle.loads((folder / "scales.pickle").read_bytes())

    def policy(observation: Any) -> Any:
        return controls(network.predict(scales.normalize_obs(observation), deterministic=True)[0], observation)

    return policy


def plot(distances: list[tuple[int, float]], changes: dict[str, int], path: Path) -> None:
    parts = np.array_split(np.reshape(distances, (-1, 2)) / [1e6, 1], max(len(distances) // (2 * CARS), 1))
    steps = [part[:, 0].mean() for part in parts]
    low, median, high = np.transpose([np.percentile(part[:, 1], [25, 50, 75]) for part in parts])
    figure = Figure(figsize=(8, 4.5), layout="constrained")
    axes = figure.subplots()
    axes.fill_between(steps, low, high, alpha=0.25, label="The middle half of the episodes")
    axes.plot(steps, median, label="Median")
    for name, step in changes.items():
        axes.axvline(step / 1e6, color="grey", linewidth=0.8)
        axes.annotate(name, (step / 1e6, 1), (5, -14), axes.get_xaxis_transform(), "offset points")
    axes.set(xlabel="Millions of steps", ylabel=f"Metres in {TRAINING_OPTIONS['time_limit']} s, or until a crash")
    axes.margins(y=0.12)
    axes.legend(loc="lower right")
    figure.savefig(path, dpi=120)


def try_unseen_circuits(policy: Any, folder: Path) -> None:
    finishes = wins = 0
    for circuit in UNSEEN_CIRCUITS:
        env = botyard.RaceEnv(track=circuit, opponents=FIELD, laps=3, **POLICY_OPTIONS)
        (observation, info), terminated, truncated = env.reset(seed=0), False, False
        while not (terminated or truncated):
            observation, _, terminated, truncated, info = env.step(policy(observation))
        env.save_replay(folder / f"{circuit.replace(':', '-')}.botyard")
        finishes, wins = finishes + info["finished"], wins + (info["finished"] and info["position"] == 1)
        outcome = f"P{info['position']} in {info['time']:.1f} s" if info["finished"] else "did not finish"
        print(f"{circuit:>18}: {outcome}, crashes: {info['crashes']}")
    print(f"From the back of the grid, it finished {finishes} of {len(UNSEEN_CIRCUITS)} races, and won {wins}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--steps", type=int, default=12_000_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--folder", type=Path, default=Path("racer"), help="for the policy, its curve and its replays")
    parser.add_argument("--load", action="store_true", help="use the folder's policy, and do not train")
    parser.add_argument("--server", default="ws://localhost:7350/session")
    args = parser.parse_args()
    torch.set_num_threads(1)  # Its idle threads would spin, and take the cores from the races.
    args.folder.mkdir(parents=True, exist_ok=True)
    if not args.load:
        began = time.monotonic()
        train(args.steps, args.seed, args.folder)
        print(f"Training took {(time.monotonic() - began) / 60:.1f} minutes.")
    policy = load(args.folder)
    try_unseen_circuits(policy, args.folder)
    print(f"The policy, its learning curve and those replays are in {args.folder}. Racing at {args.server}")
    try:
        print(*botyard.drive(policy, args.server, name="PPO", **POLICY_OPTIONS))
    except ConnectionError as error:
        raise SystemExit(f"{error} Once it is, run this again with --load.") from None


if __name__ == "__main__":
    main()
