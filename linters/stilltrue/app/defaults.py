"""Where a project keeps our files, unless an option names others."""

CONFIG_FILES = ("stilltrue.toml", "pyproject.toml")
BASELINE_FILE = "baselines/stilltrue.json"
