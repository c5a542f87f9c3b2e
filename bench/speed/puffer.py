"""Fetches PufferLib's source, and compiles its racing environment alone. Its own set-up would want PyTorch."""

import hashlib
import io
import os
import subprocess
import sys
import sysconfig
import tarfile
import urllib.request
from pathlib import Path
from typing import Any

import numpy as np

URL = "https://files.pythonhosted.org/packages/7c/e1/5292f9b69c6263707b40ba04a87e6b9bcc177281d31092f77afd90c412f1/pufferlib-3.0.0.tar.gz"
SHA256 = "7df3a3e3f5f894d78d2a1f5374097890aec01473183e748abefe4f3faa10eaa9"
FOLDER = Path("target/pufferlib-3.0.0").resolve()
MODULE = FOLDER / "pufferlib/ocean/enduro/binding.so"
RAYLIB = FOLDER / "raylib-5.5_linux_amd64"


def build() -> None:
    with urllib.request.urlopen(URL) as answer:
        archive = answer.read()
    if hashlib.sha256(archive).hexdigest() != SHA256:
        raise SystemExit(f"{URL} is not the archive that this benchmark was written for")
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(FOLDER.parent, [member for member in files if member.isfile()])
    headers = [f"-I{folder}" for folder in (sysconfig.get_paths()["include"], np.get_include(), RAYLIB / "include")]
    release_flags = ["-O2", "-flto", "-DPLATFORM_DESKTOP"]
    inputs = [str(MODULE.with_suffix(".c")), str(RAYLIB / "lib/libraylib.a"), "-lm"]
    subprocess.run(["gcc", "-shared", "-fPIC", "-w", *release_flags, *headers, *inputs, "-o", MODULE], check=True)


def enduro(agents: int) -> Any:
    if not MODULE.exists():
        build()
    # On import, it links its resources into the working folder.
    os.chdir(FOLDER)
    sys.path.insert(0, str(FOLDER))
    from pufferlib.ocean.enduro.enduro import Enduro

    return Enduro(num_envs=agents)
