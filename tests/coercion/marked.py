"""Small projects whose expected findings stand in their own lines, as `# want EVIDENCE`."""

import re
from textwrap import dedent

from stilltrue.testing import assert_rule
from stilltrue_rules.coercion.evidence import ADVISORY

BUNDLE = {".add/index.md": "---\ntype: Index\n---\n"}
_WANT = re.compile(r"# want ([\w-]+)")


def assert_marked(rule, files, **options):
    files = {path: dedent(text).lstrip("\n") for path, text in files.items()}
    wanted = [
        (path, number, kind)
        for path, text in files.items()
        for number, line in enumerate(text.split("\n"), 1)
        for kind in _WANT.findall(line)
    ]
    finds = [f"{p}:{n} drift{' advisory' * (kind in ADVISORY)}" for p, n, kind in wanted]
    report = assert_rule(rule, files, finds=finds, git=False, **options)
    claims = [result.claim for result in report.results if result.claim.verdict == "drift"]
    assert sorted((c.span.path, c.span.line, c.basis[0]) for c in claims) == sorted(wanted)
    return claims
