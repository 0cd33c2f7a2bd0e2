"""Compare static command trees with those that real programs build at run time.

python -m tests.bench.commands.trees FOLDER
"""

import argparse
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from stilltrue.app.project import Options, Project
from stilltrue_rules.verbs.programs import command_tree
from stilltrue_rules.verbs.scripts import scripts
from tests.bench.commands import programs


def static_tree(root):
    with Project(str(root), Options(cache=False)) as project:
        workspace = project.open()
        return command_tree(workspace, scripts(workspace)[0].entry)


def differences(static, real, path=()):
    """An outcome and a name for every command and flag that either tree has."""
    flags = {name for flag in static.flags for name in flag.names}
    unseen = "flag left open" if static.open_flags else "flag called missing"
    for name in real["flags"]:
        yield "flag found" if name in flags else unseen, (*path, name)
    yield from (("flag invented", (*path, name)) for name in flags.difference(real["flags"]))
    unseen = "command left open" if static.open_commands else "command called missing"
    for name, below in real["commands"].items():
        child = static.child(name)
        yield "command found" if child else unseen, (*path, name)
        if child:
            yield from differences(child, below, (*path, name))
    for child in static.commands:
        if child.name not in real["commands"]:
            yield "command invented", (*path, child.name)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    programs.add_arguments(parser)
    totals = Counter()
    for release in programs.installed(parser.parse_args()):
        with TemporaryDirectory() as folder:
            release.copy_to(Path(folder))
            started = time.process_time()
            static = static_tree(folder)
            seconds = time.process_time() - started
            real = release.run_time_tree(folder)
        title = f"{release.program.project} ({release.program.framework}, {seconds:.2f} CPU s)"
        if isinstance(static, str) or real is None:
            print(f"{title}: {static if real else 'it does not start'}")
            totals["unread programs"] += 1
            continue
        found = list(differences(static, real))
        doubts = {c.open_commands for _, c in static.walk()} - {""}
        counts = Counter(outcome for outcome, _ in found)
        totals += counts + Counter(["open programs" if doubts else "closed programs"])
        print(f"{title}: {'open' if doubts else 'closed'}, {dict(counts)}")
        for doubt in sorted(doubts | {c.open_flags for _, c in static.walk()} - {""}):
            print(f"    open: {doubt}")
        for outcome, name in found:
            if outcome.endswith(("missing", "invented")):
                print(f"    {outcome}: {' '.join(name)}")
    print(dict(sorted(totals.items())))


if __name__ == "__main__":
    main()
