"""A repository of any size, in which a tenth of the source files moved after being cited."""

import random
from pathlib import Path

from stilltrue.testing import Scratch

FUNCTIONS = 8
CITATIONS = 10


def _path(number):
    return f"src/package_{number // 100}/module_{number}.py"


def _module(number):
    return "".join(
        f"def step_{number}_{n}(value):\n    total = value * {number} + {n}\n    return total\n\n\n"
        for n in range(FUNCTIONS)
    )


def _document(number, sources, chance):
    passages = [f"# Topic {number}\n"]
    for source in chance.sample(range(sources), CITATIONS):
        n = chance.randrange(FUNCTIONS)
        place = f"{_path(source)}:{5 * n + 1}-{5 * n + 3}"
        passages.append(f"The value is scaled by `step_{source}_{n}` (`{place}`) before use.\n")
    return "\n".join(passages)


def generate(root: Path, files: int):
    """One file in ten is a document, with ten citations."""
    chance, documents = random.Random(files), files // 10
    sources = files - documents
    repo = Scratch(root)
    repo.git("config", "gc.auto", "0")
    repo.write({_path(n): _module(n) for n in range(sources)})
    repo.commit(
        {f"docs/{n // 100}/{n}.md": _document(n, sources, chance) for n in range(documents)}
    )
    repo.commit({_path(n): "import math\n\n" + _module(n) for n in range(0, sources, 10)})
    repo.git("gc", "--quiet")
