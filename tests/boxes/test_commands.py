import os
import pty
import subprocess
import time

import pytest
import yaml

from tests.boxes.commands import command
from tests.conftest import COMMAND

FRONT = "---\ntitle: Launch\n---\n"
BODY = "## Plan\n- [ ] draft\n## Exit\n- [ ] one\n  wrapped\n- [x] two\n* [ ] three\n"


@pytest.fixture
def box(capsys, folder):
    folder.write({"a.md": FRONT + BODY})
    return lambda verb, *arguments: command(capsys, folder, "box", verb, "a.md", *arguments)


def stamps(folder):
    return yaml.safe_load(folder.read("a.md").split("---")[1])["verified"]


def test_list_numbers_the_file_or_a_section(box):
    assert box("list") == (0, "1. [ ] draft\n2. [ ] one wrapped\n3. [x] two\n4. [ ] three\n")
    assert box("list", "--section", "EXIT")[1].startswith("1. [ ] one wrapped\n")
    assert box("list", "--section", "Nope")[0] == 2


def test_one_stamp_names_the_boxes_that_moved(box, folder):
    code, said = box("check", "--section", "exit", "1", "2", "3", "--by", "Ada")
    assert code == 0
    assert "2 boxes ticked" in said
    assert "2. [x] two (unchanged)" in said
    (stamp,) = stamps(folder)
    assert str(stamp.pop("at")) <= time.strftime("%Y-%m-%d")
    assert stamp == {
        "by": "Ada",
        "act": "check",
        "authority": "process",
        "via": "process",
        "boxes": "Exit:1,3",
    }
    assert "1 box unticked" in box("check", "3", "--off")[1]
    assert [stamps(folder)[1][key] for key in ("by", "act")] == ["process:check", "uncheck"]


def test_nothing_is_written_if_nothing_moves(box, folder):
    before = (folder.root / "a.md").stat()
    assert "unchanged" in box("check", "3")[1]
    assert (folder.root / "a.md").stat().st_ino == before.st_ino
    assert folder.read("a.md") == FRONT + BODY


def test_a_file_without_front_matter_gets_no_stamp(box, folder):
    folder.write({"a.md": "- [ ] a [ ] b"})
    assert "no stamp" in box("check", "--all")[1]
    assert folder.read("a.md") == "- [x] a [ ] b"
    assert "checked by hand" not in box("gate")[1]


@pytest.mark.parametrize(
    ("body", "arguments", "why"),
    [
        (BODY, ["1", "5"], "no box 5"),
        (BODY, ["0"], "no box 0"),
        ("- [ ] a\n```\n- [ ] forged\n```\n", ["2"], "no box 2"),
        (BODY, ["1", "--section", "Close"], "`Plan`, `Exit`"),
        ("<!--\n## Exit\n-->\n- [ ] a\n", ["1", "--section", "Exit"], "no section"),
        (BODY + "## Exit\n- [ ] again\n", ["1", "--section", "Exit"], "repeated"),
        (BODY + "```\n", ["1"], "unclosed fence"),
        (BODY + "````\n```\n", ["1"], "unclosed fence"),
        ("Nothing.\n", ["--all"], "no boxes"),
        ("- [~] a\n- [x](url)\n", ["--all"], "no boxes"),
        ("- [ ] real\n- [ ] <criterion>   (← <task>)\n", ["--all"], "placeholder"),
        ("- [ ] Ship <the thing>\n", ["1"], "placeholder"),
    ],
)
def test_a_refusal_leaves_the_file_as_it_was(box, folder, body, arguments, why):
    folder.write({"a.md": FRONT + body})
    code, said = box("check", *arguments)
    assert (code, folder.read("a.md")) == (1, FRONT + body)
    assert why in said


def test_real_angle_brackets_are_no_placeholder(box, folder):
    folder.write({"a.md": "- [ ] Return Vec<u8> from `<stdin>`, see <https://example.com><br>\n"})
    assert box("check", "1")[0] == 0


@pytest.mark.parametrize("arguments", [["1", "--all"], []])
def test_numbers_or_all_but_not_both(box, arguments):
    assert box("check", *arguments)[0] == 2


def test_crlf_a_bom_and_comments_are_kept(box, folder):
    text = "\ufeff---\r\n# note\r\nverified: [] # none yet\r\nz: 1\r\n---\r\n- [ ] é\r\n- [ ] b"
    folder.write({"a.md": text})
    box("check", "1")
    lines = folder.read("a.md").split("\r\n")
    assert lines.pop(3).startswith("  - { by:")
    assert "\r\n".join(lines) == text.replace(" []", "").replace("[ ] é", "[x] é")


@pytest.mark.parametrize(
    "verified",
    [
        "verified:\n",
        "verified:\n- { act: done }\n",
        "verified: [{ act: done }] # c\n",
        "a: |\n b\n",
    ],
)
def test_the_stamp_goes_last_in_any_form_of_list(box, folder, verified):
    folder.write({"a.md": f"---\n{verified}---\n{BODY}"})
    box("check", "1")
    assert [stamp["act"] for stamp in stamps(folder)] == ["done"] * ("done" in verified) + ["check"]


@pytest.mark.parametrize("verified", ["verified: true\n", "verified:\n  - { act: done\n"])
def test_a_stamp_that_would_be_lost_refuses_the_tick(box, folder, verified):
    text = f"---\n{verified}---\n{BODY}"
    folder.write({"a.md": text})
    assert (box("check", "1")[0], folder.read("a.md")) == (1, text)


def test_a_name_cannot_forge_a_field_or_swallow_the_next_stamp(box, folder):
    box("check", "2", "--by", 'Eve", via: tty }\n  - { by: "{')
    box("check", "4", "--by", "Ada")
    assert [stamp["via"] for stamp in stamps(folder)] == ["process", "process"]
    assert box("gate")[1].endswith("(unattended), Ada (unattended))\n")


@pytest.mark.parametrize(
    ("piped", "via"), [(None, "tty"), ("stdin", "process"), ("stdout", "process")]
)
def test_via_is_tty_only_when_both_ends_are_terminals(box, folder, piped, via):
    master, terminal = pty.openpty()
    ends = {end: subprocess.DEVNULL if end == piped else terminal for end in ("stdin", "stdout")}
    subprocess.run([COMMAND, "box", "check", "a.md", "--all"], cwd=folder.root, check=True, **ends)
    os.close(master)
    os.close(terminal)
    assert stamps(folder)[0]["via"] == via


def test_the_close_line_names_each_checker_once_oldest_first(box, folder):
    earlier = "verified:\n  - { by: Ada, at: 2026-01-31, act: check, via: tty }\n"
    folder.write({"a.md": f"---\n{earlier}---\n{BODY}"})
    box("check", "2")
    assert box("gate")[0] == 1
    box("check", "4")
    line = "(3/3 exit criteria met, checked by Ada, process:check (unattended))"
    assert box("gate") == (0, f"a.md passes {line}\n")


@pytest.mark.parametrize(
    ("text", "code", "said"),
    [
        ("## Exit\n- [x] a\n", 0, "(1/1 exit criteria met, checked by hand)"),
        ("## Exit\n- [x] a\n- [ ] b\n", 1, "1/2"),
        ("## Exit\n- [x] a\n-[x] b\n", 1, "is no box"),
        ("- [x] a\n", 2, "no section"),
        ("## Exit\n- [x] a\n## EXIT\n- [ ] b\n", 2, "repeated"),
        ("## Exit\n", 2, "no boxes"),
        ("## Exit\n- [x] a\n```\n", 2, "unclosed fence"),
        ("## Exit\n- [x] a\n".encode("utf-16"), 2, "UTF-16"),
        (None, 2, "does not exist"),
    ],
)
def test_the_gate(box, folder, text, code, said):
    folder.write({"a.md": text})
    result = box("gate")
    assert result[0] == code
    assert said in result[1]
