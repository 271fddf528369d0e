"""Where every command starts. `torchrun -m` starts it as `python -m floorplan`.

All imports wait until Ctrl-C can be caught.
"""

import sys

INTERRUPTED = 130  # the exit status that shells give after Ctrl-C


def main(name: str | None = None) -> None:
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
