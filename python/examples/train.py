"""Trains a driver with Stable-Baselines3's PPO on random circuits, tries it on others, and races it in the page.

Needs the extra "train". The driver learns alone and sees no rivals, so start Botyard, at any time, in the mode where
cars pass through each other: make run ARGS="race --mode sprint"
"""

import argparse
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
import torch
from matplotlib.figure import Figure
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecNormalize
from tqdm import tqdm

import botyard
from botyard.sb3 import RaceVecEnv

POLICY_OPTIONS: dict[str, Any] = {"action_repeat": 5}
"""Training, testing and racing must agree on these."""
CARS = 128
EPISODE_S = 30
UNSEEN_CIRCUITS = ["sweeper", "oval", "switchback", "harbour", "highlands", "figure-eight"]


def train(steps: int, seed: int, folder: Path) -> Any:
    torch.set_num_threads(1)  # The network is too small to gain from more.
    tracks = [f"random:{level}" for level in ("easy", "medium", "hard")]
    races = RaceVecEnv(
        CARS, track=tracks, circuit_pool=40, laps=9, time_limit=EPISODE_S, end_on_crash=True, **POLICY_OPTIONS
    )
    episodes: list[tuple[int, float]] = []
    model = PPO(
        "MlpPolicy",
        VecNormalize(races, norm_obs=False),
        n_steps=64,
        batch_size=1024,
        n_epochs=5,
        learning_rate=lambda left: 2e-3 * left,
        policy_kwargs={"log_std_init": -1},
        seed=seed,
        device="cpu",
    )
    with tqdm(total=steps, unit="step", unit_scale=True) as bar:

        def show_progress(step: dict[str, Any], _globals: Any) -> bool:
            episodes.extend((model.num_timesteps, info["distance"]) for info in step["infos"] if info)
            if episodes:
                recent = np.mean([metres for _, metres in episodes[-CARS:]])
                bar.set_postfix_str(f"{recent:.0f} m an episode", refresh=False)
            bar.update(min(model.num_timesteps, steps) - bar.n)
            return True

        model.learn(steps, callback=show_progress)
    model.save(folder / "model.zip")
    plot(episodes, folder / "learning-curve.png")
    return model


def plot(episodes: list[tuple[int, float]], path: Path) -> None:
    steps, metres = np.reshape(episodes, (-1, 2)).T / [[1000], [1]]
    parts = np.array_split(np.arange(len(steps)), max(len(steps) // CARS, 1))
    figure = Figure(figsize=(8, 4.5), layout="constrained")
    axes = figure.subplots()
    axes.scatter(steps, metres, s=3, alpha=0.25, label="Each episode")
    axes.plot(*np.transpose([(steps[part].mean(), metres[part].mean()) for part in parts]), "C1", label="Mean")
    axes.set(xlabel="Thousands of steps", ylabel=f"Metres in {EPISODE_S} s, or until a crash", title="Learning curve")
    axes.legend(loc="upper left")
    figure.savefig(path, dpi=120)


def try_unseen_circuits(policy: Any, folder: Path) -> None:
    for circuit in UNSEEN_CIRCUITS:
        env: Any = gymnasium.make("botyard/Race-v0", track=circuit, time_limit=300, **POLICY_OPTIONS)
        (observation, info), terminated, truncated = env.reset(seed=0), False, False
        while not (terminated or truncated):
            observation, _, terminated, truncated, info = env.step(policy(observation))
        env.unwrapped.save_replay(folder / f"{circuit}.botyard")
        outcome = f"a lap in {info['time']:.1f} s" if info["finished"] else f"stopped after {info['distance']:.0f} m"
        print(f"{circuit:>14}: {outcome}, crashes: {info['crashes']}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=1_000_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--folder", type=Path, default=Path("trained"), help="for the model, its curve and its replays")
    parser.add_argument("--load", action="store_true", help="use the folder's model, and do not train")
    parser.add_argument("--server", default="ws://localhost:7350/session")
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    model = PPO.load(args.folder / "model.zip") if args.load else train(args.steps, args.seed, args.folder)

    def policy(observation: Any) -> Any:
        return model.predict(observation, deterministic=True)[0]

    try_unseen_circuits(policy, args.folder)
    print(f"The model, its learning curve and those replays are in {args.folder}. Racing at {args.server}")
    try:
        print(*botyard.drive(policy, args.server, name="PPO", **POLICY_OPTIONS))
    except ConnectionError as error:
        raise SystemExit(f"{error} Once it is, run this again with --load.") from None


if __name__ == "__main__":
    main()
