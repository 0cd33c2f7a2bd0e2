"""A checkout with its configuration, baseline and rules: where every use case starts."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct

from stilltrue.app.catalogue import installed_plugins, load_rules
from stilltrue.app.defaults import BASELINE_FILE, CONFIG_FILES
from stilltrue.model.errors import UsageError
from stilltrue.model.rule import Rule
from stilltrue.workspace.batch import Progress
from stilltrue.workspace.checkout import Checkout
from stilltrue.workspace.file import File
from stilltrue.workspace.glance import Glance
from stilltrue.workspace.memo import fact
from stilltrue.workspace.workspace import Scope, Workspace
from stilltrue_registries.baseline import Baseline


class Options(Struct, frozen=True):
    """Paths are as the user typed them, relative to the starting folder."""

    config: str | None = None
    baseline: str | None = None
    plugins: tuple[str, ...] = ()
    cache: bool = True
    rules: tuple[Rule, ...] = ()
    """Rules given as values, as tests do."""
    jobs: int = 1
    """More than one forks workers, which is safe only in a process without threads."""
    progress: Progress | None = None


class Project(Checkout):
    """Nothing is remembered about the files, so one project can serve a server's whole life."""

    def __init__(
        self, folder: str, options: Options | None = None, glance: Glance | None = None
    ) -> None:
        self.options = options = options or Options()
        super().__init__(folder, options.cache, glance)
        self.baseline_path = self.locate(options.baseline) if options.baseline else BASELINE_FILE
        self.config_paths = (self.locate(options.config),) if options.config else CONFIG_FILES

    def __enter__(self) -> "Project":
        return self

    def __repr__(self) -> str:
        return "Project"  # As an argument of a fact, it only gives access to the rules.

    def rules(self) -> list[Rule]:
        plugins = [os.path.join(self.folder, path) for path in self.options.plugins]
        return load_rules(self.store, plugins, self.options.rules)

    def has_plugins(self) -> bool:
        """If so, answers that depend on the set of rules are not cached: we cannot see its code."""
        return bool(self.options.plugins or self.options.rules or installed_plugins(self.store))

    def config(self) -> dict[str, Any]:
        files = [file for path in self.config_paths if (file := self.read(path))]
        if self.options.config and not files:
            raise UsageError(
                f"the configuration {self.options.config} does not exist", "configuration"
            )
        return self.config_from(files)

    def config_from(self, files: Sequence[File]) -> dict[str, Any]:
        """The first of the files that configures us counts."""
        for file in files:
            if not file.path.endswith("pyproject.toml") or b"stilltrue" in file.data:
                return _parse_config(file, self) if self.has_plugins() else _config(file, self)
        return {}

    def baseline(self) -> Baseline | None:
        file = self.read(self.baseline_path)
        return read_baseline(file) if file else None

    def open(
        self,
        paths: Sequence[str] = (),
        buffers: Mapping[str, str] | None = None,
        since: str | None = None,
        config: Mapping[str, Any] | None = None,
    ) -> Workspace:
        """The project as it is now. `paths` and the keys of `buffers` are repository paths."""
        scope = Scope(self.config() if config is None else config, tuple(paths), since)
        workspace = self.workspace(scope, buffers)
        workspace.jobs = self.options.jobs
        workspace.progress = self.options.progress or workspace.progress
        return workspace


def _parse_config(file: File, project: Project) -> dict[str, Any]:
    from stilltrue.engine.config import parse_config

    return parse_config(file, project.rules())


_config = fact(_parse_config)


@fact
def read_baseline(file: File) -> Baseline:
    from stilltrue_registries.schema import BaselineError, parse_baseline

    try:
        return parse_baseline(file.text)
    except BaselineError as error:
        raise UsageError(f"{file.path} is not a valid baseline: {error}", "baseline") from error
