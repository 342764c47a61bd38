"""Starts the `yoke` command that is inside the package."""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    """Become the command."""
    # Python ignores this signal, and a program that it starts would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    command = Path(__file__).parent / "bin" / "yoke"
    os.execv(command, [str(command), *sys.argv[1:]])
