"""Builds the wheel: maturin makes the Python package, and this adds the `botyard` command and the replay viewers."""

import contextlib
import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import maturin

ROOT = Path(__file__).resolve().parents[2]
TARGET = ROOT / "target"
# As `data` in python/pyproject.toml.
EXTRA_FILES = TARGET / "wheel-data"


@contextlib.contextmanager
def _in_package() -> Iterator[None]:
    """pip starts in the repository's top folder, or in the package's."""
    EXTRA_FILES.mkdir(parents=True, exist_ok=True)
    before = Path.cwd()
    os.chdir(ROOT / "python")
    try:
        yield
    finally:
        os.chdir(before)


def _build_command(viewers: Path) -> None:
    if not shutil.which("cargo") or not shutil.which("node"):
        raise SystemExit("Building Botyard needs Rust (https://rustup.rs) and Node 20. A released wheel needs neither.")
    build = ["cargo", "build", "--locked", "--release", "--package", "botyard", "--target-dir", str(TARGET)]
    if os.name == "nt":
        subprocess.run(["rustup", "target", "add", "wasm32-unknown-unknown"], check=True)
    subprocess.run(build if os.name == "nt" else ["sh", "scripts/with-rust", *build], cwd=ROOT, check=True)
    shutil.rmtree(EXTRA_FILES, ignore_errors=True)
    (EXTRA_FILES / "scripts").mkdir(parents=True)
    shutil.copy(TARGET / "release" / ("botyard.exe" if os.name == "nt" else "botyard"), EXTRA_FILES / "scripts")
    shutil.copytree(TARGET / "page/viewers", viewers, dirs_exist_ok=True)
    # The site's notices cover the command and the viewers.
    subprocess.run([TARGET / "release/botyard", "site", TARGET / "wheel-site"], check=True)
    shutil.copy(TARGET / "wheel-site/THIRD-PARTY-NOTICES.txt", viewers)


def build_wheel(wheel_directory: str, config_settings: Any = None, metadata_directory: str | None = None) -> str:
    _build_command(EXTRA_FILES / "platlib/botyard/viewers")
    folder = os.path.abspath(wheel_directory)
    with _in_package():
        return str(maturin.build_wheel(folder, config_settings, metadata_directory))


def build_editable(wheel_directory: str, config_settings: Any = None, metadata_directory: str | None = None) -> str:
    _build_command(ROOT / "python/botyard/viewers")
    folder = os.path.abspath(wheel_directory)
    with _in_package():
        return str(maturin.build_editable(folder, config_settings, metadata_directory))


def prepare_metadata_for_build_wheel(metadata_directory: str, config_settings: Any = None) -> str:
    folder = os.path.abspath(metadata_directory)
    with _in_package():
        return str(maturin.prepare_metadata_for_build_wheel(folder, config_settings))


prepare_metadata_for_build_editable = prepare_metadata_for_build_wheel


def build_sdist(sdist_directory: str, config_settings: Any = None) -> str:
    raise SystemExit("Botyard's source is its repository. Build a wheel: pip wheel --no-deps .")
