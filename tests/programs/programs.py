"""Runs the bridge's commands that start other programs."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
BOTYARD = ROOT / "target/debug/botyard"
RUST_STARTER = str(ROOT / "target/debug/starter-driver")


def faulty(fault):
    return [sys.executable, str(ROOT / "tests/programs/faulty_driver.py"), fault]


def node_starter(folder, name):
    """A copy of a starter beside the ws package, as someone on Node 20 would have it."""
    if not (folder / "node_modules").exists():
        (folder / "node_modules").symlink_to(ROOT / "www/node_modules")
    return ["node", shutil.copy(ROOT / "examples" / name, folder)]


def start(folder, *args, env=None):
    command = [BOTYARD, "--data-dir", folder, *args]
    env = os.environ | (env or {})
    return subprocess.Popen(command, cwd=folder, env=env, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


def finish(process):
    output, _ = process.communicate(timeout=300)
    return process.returncode, output


def run(folder, *args):
    return finish(start(folder, *args))
