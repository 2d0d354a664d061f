"""The `hone` command, which is a program inside this package."""

import os
import signal
import subprocess
import sys
from pathlib import Path

EXECUTABLE = Path(__file__).with_name("hone.exe" if os.name == "nt" else "hone")


def main() -> int:
    command = [str(EXECUTABLE), *sys.argv[1:]]
    if os.name != "nt":
        # Python ignores this signal, and the program would inherit that.
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        os.execv(EXECUTABLE, command)
    # Ctrl-C is for the program, which then saves its results.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(command)
