"""Runs the bridge's commands that start other programs."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
BOTYARD = ROOT / "target/debug/botyard"
RUST_STARTER = str(ROOT / "target/debug/starter-driver")


def faulty(fault):
    return [sys.executable, str(ROOT / "tests/programs/faulty_driver.py"), fault]


def start(folder, *args):
    command = [BOTYARD, "--data-dir", folder, *args]
    return subprocess.Popen(command, cwd=folder, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


def finish(process):
    output, _ = process.communicate(timeout=300)
    return process.returncode, output


def run(folder, *args):
    return finish(start(folder, *args))
