import random

from stilltrue.syntax.trailers import trailers

LINES = (
    *(
        "",
        "",
        "",
        " ",
        "Limit: a",
        "Warn:b",
        "Blast : c",
        "Empty:",
        "  folded",
        "\tfolded",
        "prose",
    ),
    *("two words: d", "Signed-off-by: E <e@example.invalid>", "(cherry picked from commit abc)"),
    *("# comment", "---", "Conflicts:", "https://example.invalid", "-: f", "Ключ: g", ": h"),
    "# ------------------------ >8 ------------------------",
)


def test_agrees_with_git_on_awkward_messages(repo):
    choose = random.Random(0)
    with_trailers = 0
    for _ in range(300):
        lines = choose.choices(LINES, k=choose.randint(1, 6))
        text = "\n".join((*choose.choice([(), ("Title", ""), ("Title", "")]), *lines, ""))
        repo.write({"message": text})
        parsed = repo.git("interpret-trailers", "--parse", "--no-divider", "message")
        found = [str(trailer).strip() for trailer in trailers(text)]
        assert found == [line.strip() for line in parsed.splitlines()], text
        with_trailers += bool(found)
    assert with_trailers > 30


def test_a_trailer_knows_its_first_line():
    found = trailers("Title\n\nWarn: one\n  two\nBlast: local\n")
    assert [(t.value, t.line) for t in found] == [("one two", 3), ("local", 5)]
