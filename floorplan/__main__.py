"""Where every command starts. `torchrun -m` starts it as `python -m floorplan`.

All imports wait until Ctrl-C can be caught.
"""

import atexit
import gc
import os
import sys

INTERRUPTED = 130  # the exit status that shells give after Ctrl-C
YOUNG_OBJECTS = 50_000  # between collections; with Python's 2,000 they take a tenth of all imports


def main(name: str | None = None) -> None:
    gc.set_threshold(YOUNG_OBJECTS)
    status: list[int] = []
    atexit.register(_skip_teardown, status)  # the first, so it runs after the libraries' own
    try:
        _run(name)
    except SystemExit as end:
        status += [end.code] if isinstance(end.code, int) else []
        if end.code == INTERRUPTED:
            from floorplan.core.threads import has_background

            if has_background():  # Python would wait for it to end
                _exit(INTERRUPTED)
        raise


def _skip_teardown(status: list[int]) -> None:
    """To free each library's objects takes a tenth of a rerun. Only torch may depend on it."""
    if status and "torch" not in sys.modules:
        _exit(status[0])


def _exit(status: int) -> None:
    try:
        for stream in filter(None, [sys.stdout, sys.stderr]):
            stream.flush()
    finally:
        os._exit(status)


def _run(name: str | None) -> None:
    interrupts: list[int] = []

    def interrupt(number: int, _frame: object) -> None:
        interrupts.append(number)
        raise KeyboardInterrupt

    try:
        import io
        import signal

        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            signal.signal(signal.SIGINT, interrupt)
        if isinstance(sys.stdout, io.TextIOWrapper):  # a terminal may lack a name's letters
            sys.stdout.reconfigure(errors="replace")

        from floorplan.commands.app import app

        app(prog_name=name)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except Exception as error:
        if interrupts:  # a library that is interrupted while it loads raises an error of its own
            sys.exit(INTERRUPTED)

        from floorplan.core.errors import error_line

        if line := error_line(error):
            sys.exit(f"Error: {line}")
        raise


if __name__ == "__main__":
    main("floorplan")
