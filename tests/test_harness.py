"""The harness must itself fail when a rule is wrong."""

import pytest

from stilltrue import Claim, Docs, Edit, Fix, Rule
from stilltrue.testing import assert_rule


def flagging(replacement=None):
    def check(workspace):
        for path in workspace.claimants():
            file = workspace.file(path)
            if (at := file.text.find("TODO")) >= 0:
                span = file.span(at, at + 4)
                fix = replacement and Fix("replace", (Edit(span, replacement),), safe=True)
                yield Claim("drift", span, "TODO", "left over", fix=fix)

    return Rule(id="todo", docs=Docs(summary="No TODO."), check=check)


@pytest.mark.parametrize("finds", [[], ["a.py:1 drift", "a.py:2 drift"], ["a.py:1 unverified"]])
def test_it_fails_on_a_missing_extra_or_different_finding(finds):
    with pytest.raises(AssertionError, match="findings"):
        assert_rule(flagging(), {"a.py": "TODO\n"}, finds=finds)


def test_it_fails_on_a_fix_that_does_not_settle():
    with pytest.raises(AssertionError, match="second --fix"):
        assert_rule(flagging("TODO_"), {"a.py": "TODO\n"}, finds=["a.py:1 drift"])


def test_it_fails_on_a_fix_that_breaks_python():
    with pytest.raises(SyntaxError):
        assert_rule(flagging("("), {"a.py": "TODO\n"}, finds=["a.py:1 drift"])


def test_it_compares_the_fixed_files():
    with pytest.raises(AssertionError, match="after the fixes"):
        assert_rule(flagging("done"), {"a.py": "TODO"}, finds=["a.py:1 drift"], fixed={"a.py": ""})
