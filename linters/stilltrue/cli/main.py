"""The entry point: no input ends in a traceback, and a crash never exits 1."""

import sys

from stilltrue.version import VERSION


def main() -> int:
    if sys.argv[1:] == ["--version"]:  # Answered before argparse loads.
        print(f"stilltrue {VERSION}")
        return 0
    import gc
    import io
    import os
    import signal

    if sys.getfilesystemencoding() != "utf-8":  # File names must read as documents spell them.
        python = (sys.executable, "-X", "utf8", "-P", "-m", "stilltrue")
        os.execv(sys.executable, (*python, *sys.argv[1:]))
    # A command is short and makes few cycles, so collecting them only costs time.
    gc.set_threshold(1_000_000, 50, 100)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="surrogateescape", newline="\n")
    try:
        code = run(sys.argv[1:])
        sys.stdout.flush()
    except (KeyboardInterrupt, BrokenPipeError) as error:
        number = signal.SIGINT if isinstance(error, KeyboardInterrupt) else signal.SIGPIPE
        signal.signal(number, signal.SIG_DFL)
        os.kill(os.getpid(), number)
        return 128 + number
    except OSError as error:
        print(f"stilltrue: cannot write the output: {error.strerror}", file=sys.stderr)
        os._exit(2)  # Exiting normally would try the same write again.
    gc.freeze()  # The interpreter would otherwise free every result, one by one, as it exits.
    return code


def run(argv: list[str]) -> int:
    from stilltrue.cli.replay import Replay

    replay = Replay.of(argv)
    if replay and (recalled := replay.recall()):
        sys.stdout.write(recalled[1])
        return recalled[0]

    from stilltrue.cli.parser import build_parser
    from stilltrue.cli.shared import complain
    from stilltrue.model.errors import RefusedError, UsageError

    arguments = build_parser().parse_args(argv)
    arguments.replay = replay
    try:
        code: int = arguments.run(arguments)
    except RefusedError as error:
        complain(f"refused: {error}")
        return 1
    except UsageError as error:
        complain(str(error))
        return 2
    except BrokenPipeError:
        raise
    except Exception as error:
        if sys.flags.dev_mode:
            raise
        complain(f"internal error: {error!r}; run with PYTHONDEVMODE=1 for a traceback to report")
        return 2
    return code
