import subprocess
import sys


def test_the_stubs_match_the_native_module():
    command = [sys.executable, "-m", "mypy.stubtest", "botyard._native"]
    check = subprocess.run(command, capture_output=True, text=True)
    assert check.returncode == 0, check.stdout
