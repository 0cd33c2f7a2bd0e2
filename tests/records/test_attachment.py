import pytest

from stilltrue.syntax.trailers import Trailer
from stilltrue_rules.records.attachment import attached, holds, is_all_of

RECORD = (Trailer("Warn", "a"), Trailer("Record-Id", "r-abcdef"))
BLOCK = "Warn: a\nRecord-Id: r-abcdef\n"
SCISSORS = "# ------------------------ >8 ------------------------\ndiff\n\n+Limit: b\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Title", f"Title\n\n{BLOCK}"),
        ("fix: a title\n", f"fix: a title\n\n{BLOCK}"),
        ("Title\n\nBody\n---\nMore\n", f"Title\n\nBody\n---\nMore\n\n{BLOCK}"),
        ("Title\n\nSigned-off-by: A\n", f"Title\n\n{BLOCK}Signed-off-by: A\n"),
        ("Title\n\nTested: yes\n", f"Title\n\n{BLOCK}\nTested: yes\n"),
        ("Title\n\n# Help\n", f"Title\n\n{BLOCK}\n# Help\n"),
        (f"Title\n\n{SCISSORS}", f"Title\n\n{BLOCK}\n{SCISSORS}"),
    ],
)
def test_the_record_is_readable_and_other_trailers_stay_trailers(before, after):
    assert attached(before, RECORD, "#") == after
    assert holds(after, RECORD)
    assert not is_all_of(after, RECORD, "#")


@pytest.mark.parametrize("empty", ["", "\n# Help\n", "\n\nSigned-off-by: A\n\n# Help\n"])
def test_an_empty_message_keeps_its_first_line_for_the_title(empty):
    after = attached(empty, RECORD, "#")
    assert is_all_of(after, RECORD, "#")
    assert holds(f"Title{after}", RECORD)
