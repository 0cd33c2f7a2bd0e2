"""`record validate`, `stale` and `guard`."""

import pytest

from stilltrue_rules.records.guard_limits import LIMITS
from tests.records.support import clone, git, message


def kinds(done):
    return [violation["rule"] for violation in done.data["violations"]]


@pytest.mark.parametrize(
    ("trailers", "wanted"),
    [
        (["Limit: a", "Co-authored-by: B <b@example.invalid>", "X-Team: c"], []),
        (["Expires: Q3 2026"], []),
        (["Expires: 2026-02-30"], ["format"]),
        (["Expires: 15/02/2026"], ["format"]),
        (["Warn:"], ["format"]),
        (["Ruled-out: no reason |"], ["format"]),
        (["Ruled-out: `a | b` | c"], ["format"]),
        (["CommitLore-Version: 2.0"], ["format"]),
        (["Certainty: high"], ["enum"]),
        (["Undo: easy", "Undo: easy"], ["cardinality"]),
        (["Constraint: a"], ["unknown-key"]),
        (["Supersedes: r-absent"], ["dangling-ref"]),
        (["Record-Id: r-twice1", "", "Record-Id: r-twice1"], ["duplicate-id"]),
    ],
)
def test_violations(cli, trailers, wanted):
    done = cli("record", "validate", "--format", "json", stdin=message(*trailers))
    assert (kinds(done), done.code) == (wanted, int(bool(wanted)))


def test_a_message_saved_on_windows_reads_the_same(cli):
    text = message("Blast: wide", "Warn: a", "  b")
    plain = cli("record", "validate", stdin=text + "\n")
    assert 'line 3: enum: Blast: got "wide", want local|module|system' in plain.out
    assert cli("record", "validate", stdin="\ufeff" + text.replace("\n", "\r\n")).out == plain.out
    wide = cli("record", "validate", stdin=text.encode("utf-16"))
    assert (wide.code, "UTF-16" in wide.err) == (2, True)


@pytest.mark.parametrize(
    ("text", "notice"),
    [
        (message("Ruled-out: a | b || c"), 'the alternative is "a"'),
        (message("Warn: a", "that goes on unindented"), "`Warn` is read as prose"),
    ],
)
def test_notices_do_not_fail(cli, text, notice):
    done = cli("record", "validate", stdin=text)
    assert (done.code, notice in done.out) == (0, True)


def test_without_history_a_reference_is_not_checked(cli, folder):
    done = cli("record", "validate", stdin=message("Follows: r-early1"), at=folder.root)
    assert (done.code, "not checked" in done.out) == (0, True)


def test_a_merge_may_refer_to_the_branch_that_it_brings_in(repo, cli):
    repo.commit({})
    repo.git("checkout", "-b", "topic")
    repo.commit({}, message("Record-Id: r-topic1"))
    repo.git("checkout", "main")
    assert cli("record", "validate", stdin=message("Follows: r-topic1")).code == 1
    git(repo, "merge", "--no-ff", "--no-commit", "topic")
    assert cli("record", "validate", stdin=message("Follows: r-topic1")).code == 0
    repo.git("commit", "-m", "Merge branch 'topic'\n\ndocs: a title")
    assert cli("record", "validate", "--commit", "HEAD").out == "No record.\n"


def test_commits_and_ranges(repo, cli):
    repo.commit({}, message("Blast: wide", "Record-Id: r-early1"))
    repo.commit({}, message("Follows: r-early1"))
    last = repo.commit({}, message("Rejected: a"))
    done = cli("record", "validate", "--range", "HEAD~2..", "--format", "json")
    assert [(v["commit"], v["line"]) for v in done.data["violations"]] == [(last, 3)]
    assert cli("record", "validate", "--commit", "HEAD~").code == 0
    assert cli("record", "validate", "--range", "HEAD..HEAD").code == 0
    shallow = cli("record", "validate", "--commit", "HEAD~", at=clone(repo, "--depth=2").root)
    assert (shallow.code, "not checked" in shallow.out) == (2, True)


@pytest.mark.parametrize(
    "option",
    ["--commit=nope", "--commit=", "--range=HEAD", "--range=--all..HEAD", "--message-file=nope"],
)
def test_bad_usage_is_explained(repo, cli, option):
    repo.commit({})
    done = cli("record", "validate", option)
    assert (done.code, "internal error" in done.err) == (2, False)


def test_stale(repo, cli):
    repo.commit({}, message("Warn: a", "Expires: 2001-01-01", "Record-Id: r-older1"))
    repo.commit({}, message("Supersedes: r-older1", "Expires: 2999-01-01", "Record-Id: r-newer1"))
    repo.commit({}, message("Limit: b", "Expires: 2001-01-01", "Record-Id: r-dated1"))
    repo.commit({}, message("Limit: c", "Expires: when v3 ships"))
    listed = cli("record", "stale", "--format", "json").data["records"]
    states = [(None, "review"), ("r-dated1", "expired"), ("r-older1", "superseded")]
    assert [(record["id"], record["state"]) for record in listed] == states
    assert cli("record", "stale").out.endswith("4 records: 1 superseded, 1 expired, 1 to review.\n")


def test_guard_advises_and_always_states_its_limits(repo, cli, capsys):
    repo.commit({"cache.py": ""}, message("Ruled-out: a shared Redis cache | no new services"))
    repo.commit({"queue.py": ""})
    for text, path, start in [
        ("cache the sessions in redis", "cache.py", "1 match"),
        ("cache the sessions in redis", "queue.py", "0 matches"),
        ("rename the cache module", ".", "0 matches"),
    ]:
        done = cli("record", "guard", text, "--path", path)
        assert (done.code, done.out.startswith(start), LIMITS in done.out) == (0, True, True)
    assert cli("record", "guard", "x", "--format", "json").data["limits"] == LIMITS
    for command in (["record"], ["record", "guard"]):
        with pytest.raises(SystemExit):
            cli(*command, "--help")
        assert LIMITS.replace(" ", "") in "".join(capsys.readouterr().out.split())
