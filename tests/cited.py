"""A small repository whose README cites its code."""

CODE = "import time\n\n\ndef backoff(attempt):\n    time.sleep(2**attempt)\n"
README = "Failed calls are retried by `backoff` (`client.py:4`).\n"
FILES = {"client.py": CODE, "README.md": README}
MOVED = {"client.py": "import os\n" + CODE}
REPAIRED = README.replace(":4", ":5")
