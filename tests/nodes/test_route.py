import pytest

from tests.boxes.commands import command
from tests.nodes.bundles import HEALTHY, task


def open_task(name, scope, more=""):
    return {f".add/tasks/{name}.md": task((), "direction", scope, more)}


BUNDLE = (
    HEALTHY
    | open_task("ui", "ui/")
    | open_task("db", "db/", "sensitivity: data\n")
    | open_task("keys", "keys/", "sensitivity: security\n")
    | open_task("api", "api/")
    | open_task("app", "app/", "needs: [api.md#gives]\n")
)


@pytest.fixture
def route(capsys, repo):
    repo.commit(BUNDLE)
    return lambda *arguments: command(capsys, repo, "route", *arguments)


@pytest.mark.parametrize(
    ("paths", "rung", "code", "why"),
    [
        ("lib/a.py lib/b.py tests/test_a.py", "direct", 0, "3 neighbouring files"),
        ("ui/a.py .add/log.md", "direct", 0, "1 file"),
        ("lib/a.py lib/b.py lib/c.py lib/d.py", "task", 1, "no open node covers: lib/a.py"),
        ("ui/a.py ui/b.py ui/c.py ui/d.py", "task", 0, "covered by: .add/tasks/ui.md"),
        ("lib/a.py web/b.py", "task", 1, "not neighbours"),
        ("src/auth/a.py", "task", 1, "HARD-STOP"),
        ("keys/a.py", "task", 0, "HARD-STOP"),
        ("src/cart.py", "task", 1, "which is frozen"),
        ("db/a.sql", "task", 0, "marked `data`"),
        ("api/a.py", "task", 0, "whose `gives`"),
        ("ui/a.py db/a.sql", "milestone", 0, "spans the scopes"),
        ("ui/a.py src/cart.py", "milestone", 1, "no open node covers: src/cart.py"),
    ],
)
def test_the_floor_comes_first_and_then_size(route, repo, paths, rung, code, why):
    repo.write(dict.fromkeys(paths.split(), "changed\n"))
    result, said = route()
    assert (result, said.split("\n")[0]) == (code, f"route: {rung}")
    for part in (why, "owes: ", "persists: ", "cannot show unknowns or intent"):
        assert part in said


def test_a_question_needs_an_open_explore_task(route, repo):
    code, said = route("--question")
    assert (code, said.split("\n")[0]) == (1, "route: explore task")
    repo.write(open_task("why", "", "kind: explore\n"))
    assert route("--question")[0] == 0


def test_since_reads_commits(route, repo):
    repo.commit({"src/auth/a.py": ""})
    assert "Nothing has changed" in route()[1]
    assert route("--since", "HEAD~")[0] == 1
    assert route("--since", "nowhere")[0] == 2


def test_a_node_that_cannot_be_read_might_be_the_floor(route, repo):
    repo.write({"lib/a.py": "", ".add/tasks/db.md": b"\0"})
    assert route()[0] == 2


def test_outside_git_the_change_cannot_be_seen(capsys, folder):
    assert command(capsys, folder, "route")[0] == 2
