"""Time `stilltrue context` beside a `git log` of all trailers. It deletes the repository's cache.

python -m tests.bench.context REPOSITORY PATH...
"""

import sys

from tests.bench.timing import compiled, drop_cache, timed
from tests.conftest import COMMAND

GIT_LOG = ("git", "log", "--format=%H%n%(trailers:only,unfold)")


def measure(root, paths):
    yield "git log of all trailers", timed(root, GIT_LOG)
    yield "starting Python", timed(root, (sys.executable, "-c", "pass"))
    for path in paths:
        yield f"cold {path}", timed(root, (COMMAND, "context", path), lambda: drop_cache(root))
        yield f"warm {path}", timed(root, (COMMAND, "context", path))


if __name__ == "__main__":
    with compiled():
        for name, cost in measure(sys.argv[1], sys.argv[2:]):
            print(f"{cost.cpu:6.3f} s CPU {cost.wall:6.3f} s wall  {name}")
