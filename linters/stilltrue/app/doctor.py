"""`doctor`: whether everything that a check relies on is in place."""

import os
import shlex
import shutil
import sysconfig
from collections.abc import Callable, Iterator
from subprocess import DEVNULL, SubprocessError, check_output
from typing import Literal

from msgspec import Struct

from stilltrue.app.commit_hook import NEW_CONFIG, CommitHook, command
from stilltrue.app.defaults import CONFIG_FILES
from stilltrue.app.project import Project
from stilltrue.model.errors import RefusedError, UsageError
from stilltrue.model.wording import plural
from stilltrue.syntax.languages import LANGUAGES
from stilltrue.syntax.tree import query
from stilltrue.version import VERSION
from stilltrue.workspace.file import File
from stilltrue.workspace.git import PARTIAL_CLONE, GitError
from stilltrue.workspace.history import SHALLOW
from stilltrue.workspace.memo import Memo

OWN_CONFIG, SHARED_CONFIG = CONFIG_FILES
Level = Literal["ok", "warning", "failure"]


class Status(Struct, frozen=True):
    subject: str
    level: Level
    message: str
    steps: tuple[str, ...] = ()
    """Shell commands that put it right."""


def examine(project: Project) -> list[Status]:
    return [*foundations(project), *guarded("hook", hook_statuses, project)]


def foundations(project: Project) -> list[Status]:
    """What any run relies on, with or without a hook."""
    probes = {
        "git": _history,
        "grammars": _grammars,
        "cache": _cache,
        "configuration": _configuration,
        "baseline": _baseline,
    }
    return [status for name, probe in probes.items() for status in guarded(name, probe, project)]


def guarded(
    subject: str, probe: Callable[[Project], Iterator[Status]], project: Project
) -> Iterator[Status]:
    try:
        yield from probe(project)
    except (UsageError, RefusedError, OSError) as error:
        yield Status(subject, "failure", str(error))


def failed(statuses: list[Status]) -> bool:
    return any(status.level == "failure" for status in statuses)


def _history(project: Project) -> Iterator[Status]:
    git = project.git
    if not git:
        why = "this is not a git repository" if shutil.which("git") else "git is not installed"
        raise UsageError(f"{why}, so there is no history to grade citations against")
    if git.boundary:
        yield Status("git", "failure", SHALLOW, ("git fetch --unshallow",))
        return
    try:
        git.run("config", "--get-regexp", r"^remote\..*\.partialclonefilter$")
    except GitError:
        count = int(git.run("rev-list", "--count", "HEAD")) if git.resolve("HEAD") else 0
        yield Status("git", "ok", f"full history, {plural(count, 'commit')}")
    else:
        yield Status("git", "warning", PARTIAL_CLONE)


def _grammars(project: Project) -> Iterator[Status]:
    empty, broken = File("", "", bytes, Memo(project.store)), []
    for language in LANGUAGES:
        try:
            query(empty, language, language.definitions)
        except (ImportError, AttributeError, ValueError) as error:
            broken.append(f"{language.name} does not load ({error}); reinstall stilltrue")
    if broken:
        raise UsageError("\n".join(broken))
    yield Status("grammars", "ok", f"{plural(len(LANGUAGES), 'language')} load")


def _cache(project: Project) -> Iterator[Status]:
    store = project.store
    if not project.state:
        yield Status("cache", "warning", "there is none outside git, so every run starts cold")
        return
    store.put("doctor", token := os.urandom(8))
    store.flush()
    folder = project.locate(project.state)
    if store.get("doctor") == token:
        yield Status("cache", "ok", f"in {folder}")
    else:
        message = f"{folder} is damaged or cannot be written, so this run was not cached"
        yield Status("cache", "warning", message)


def config_path(project: Project) -> str | None:
    """The file that configures us, if any does."""
    if project.read(OWN_CONFIG):
        return OWN_CONFIG
    return SHARED_CONFIG if _shared_config(project) else None


def _shared_config(project: Project) -> bool:
    shared = project.read(SHARED_CONFIG)
    return bool(shared and project.config_from([shared]))


def _configuration(project: Project) -> Iterator[Status]:
    project.rules()
    project.config()
    path = config_path(project)
    yield Status("configuration", "ok", f"{path} is valid" if path else "none; the defaults apply")
    if path == OWN_CONFIG and _shared_config(project):
        message = f"[tool.stilltrue] in {SHARED_CONFIG} is not read, because {path} exists"
        yield Status("configuration", "warning", message)


def _baseline(project: Project) -> Iterator[Status]:
    if (baseline := project.baseline()) is not None:
        entries = plural(len(baseline.entries), "entry", "entries")
        yield Status("baseline", "ok", f"{project.baseline_path} holds {entries}")


def hook_statuses(project: Project) -> Iterator[Status]:
    if not project.git:
        return
    hook = CommitHook(project)
    entry = hook.entry
    if entry is None:
        yield Status("hook", "warning", "no hook checks commits", ("stilltrue init",))
        return
    if entry.needs_path:
        yield from _command_on_path(hook.installed)
    where = f"{entry.path} runs `{command(entry.arguments)}`"
    if not hook.installed and hook.redirected:
        message = f"{where}, but git's hook {project.locate(str(hook.script))} does not lead there"
        yield Status("hook", "failure", f"{message}; see `git config core.hooksPath`")
    elif not hook.installed:
        message = f"{where}, but git will not call it until it is installed in this clone"
        yield Status("hook", "warning", message, _install_steps(entry.path))
    elif not hook.executable:
        script = os.path.relpath(hook.script, project.folder)
        message = f"{script} is not executable, so git skips it"
        yield Status("hook", "failure", message, (shlex.join(("chmod", "+x", script)),))
    else:
        yield Status("hook", "ok", where)
    if entry.flaw:
        yield Status("hook", "warning", f"{entry.path}: {entry.flaw}")


def _command_on_path(installed: bool) -> Iterator[Status]:
    """The hook runs whichever `stilltrue` is on PATH, which need not be this one."""
    steps = (f'export PATH={shlex.quote(sysconfig.get_path("scripts"))}:"$PATH"',)
    found = shutil.which("stilltrue")
    if not found:
        message = "`stilltrue` is not on PATH, where the hook looks for it; add it in your profile"
        yield Status("hook", "failure" if installed else "warning", message, steps)
    elif (version := _version_of(found)) != f"stilltrue {VERSION}":
        if version.startswith("stilltrue "):
            yield Status("hook", "warning", f"{found} is {version}, not {VERSION}", steps)
        else:
            yield Status("hook", "failure", f"the hook would run {found}, which is broken", steps)


def _version_of(program: str) -> str:
    try:
        words = (program, "--version")
        return check_output(words, stdin=DEVNULL, stderr=DEVNULL, text=True, timeout=30).strip()
    except (OSError, SubprocessError, UnicodeError):
        return ""


def _install_steps(config: str) -> tuple[str, ...]:
    if config.endswith("lefthook.yml"):
        return ("lefthook install",)
    if config.startswith(".husky/"):
        return ("npx husky",)
    runners = ("pre-commit", "prek") if config == NEW_CONFIG else ("prek",)
    runner = next(filter(shutil.which, runners), None)
    return (
        (f"{runner} install",) if runner else (f"pip install {runners[0]}", f"{runners[0]} install")
    )
