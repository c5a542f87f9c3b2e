import subprocess
from pathlib import Path

import pytest

BOTYARD = Path(__file__).parents[2] / "target/debug/botyard"


@pytest.fixture
def bridge(tmp_path):
    """Starts a headless race in lockstep, or laser tag, and returns the bots' address."""
    started = []

    def start(flags, drivers=1, game="race"):
        fixed = f"{game} --headless --speed max --timeout 0 --port 0 --page-port 0 --no-open"
        fixed += f" --lockstep --min-drivers {drivers}" if game == "race" else ""
        command = [BOTYARD, *fixed.split(), *flags.split(), "--data-dir", tmp_path]
        started.append(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        return next(line for line in started[-1].stdout if line.startswith(("Drivers:", "Agents:"))).split()[1]

    start.processes = started
    yield start
    for process in started:
        process.terminate()
        process.communicate()


@pytest.fixture
def verify(tmp_path):
    """What `botyard replay verify` says of an environment's episode."""

    def run(env):
        env.save_replay(tmp_path / "episode.botyard")
        return subprocess.check_output([BOTYARD, "replay", "verify", tmp_path / "episode.botyard"], text=True)

    return run
