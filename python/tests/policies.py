import numpy as np


def follow_the_road(observation, pace=0.4):
    speed, offset, heading_error = observation[:3]
    pedal = 10 * (pace - speed)
    return np.clip([pedal, -pedal, -0.4 * offset - 5 * heading_error], [0, 0, -1], 1).astype(np.float32)


def play(env, policy=follow_the_road, seed=0, steps=100_000):
    """An episode's observations, its rewards, and how it stood at the end."""
    observation, _ = env.reset(seed=seed)
    observations, rewards = [observation], []
    for _ in range(steps):
        observation, reward, terminated, truncated, info = env.step(policy(observation))
        observations.append(observation)
        rewards.append(reward)
        if terminated or truncated:
            break
    return np.array(observations), np.array(rewards), info | {"terminated": terminated, "truncated": truncated}
