"""The process's entry point."""

import gc
import io
import sys


def main() -> None:
    # Loading makes many small objects and few cycles, so frequent collection only costs time.
    gc.set_threshold(100_000, 20, 20)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        from .cli import command_line
    except KeyboardInterrupt:
        sys.exit(130)
    command_line(prog_name="kexplore")


if __name__ == "__main__":
    main()
