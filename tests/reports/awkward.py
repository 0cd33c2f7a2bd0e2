"""A report with every kind of result, in which the repository's text means harm to each format."""

from stilltrue.model.claim import Blocker, Claim, Edit, Excerpt, Fix, Lines, Related, Span
from stilltrue.model.report import Report, Result, Summary
from stilltrue.reports import render
from stilltrue.reports.view import View

MARKUP = "</script><img src=x onerror=alert(1)> ]]> \"&' 100% {0} [a](b)"
TEXT = f"{MARKUP}\r\n::error::forged \x1b[2J \udcff \uffff"
PATH = 'docs/a b,c:<é>"#.md'
SPAN = Span(PATH, 3, 5, 3, 12)
DRIFT = Claim(
    "drift",
    SPAN,
    TEXT,
    f"moved {TEXT}",
    evidence=(TEXT,),
    fix=Fix(TEXT, (Edit(SPAN, "7"),), safe=True),
    excerpts=(Excerpt("when cited", Lines(PATH, 1, 9), (TEXT,)),),
    related=(Related(Span("src/app.py", 1, 1, 2, 4), TEXT),),
)
UNSURE = Claim("unverified", Span("README.md", 1, 1, 2, 3), "x.py:1", "not here", help=TEXT)
REPORT = Report(
    results=(
        Result("first", UNSURE),
        Result("first", UNSURE),
        Result("first", UNSURE, "baseline", TEXT),
        Result("first", Claim("ok", Span("README.md", 9, 1, 9, 4), "y.py:1", "holds")),
        Result("second", DRIFT),
        Result("second", Claim("drift", None, "r-1", "no such record", commit="a" * 40)),
    ),
    blockers=(Blocker("no-place", TEXT), Blocker("unused-ignore", "remove it", PATH, 8)),
    notices=(TEXT,),
    summary=Summary(6, 6, ok=1, drift=2, unverified=2, waived=1, waivers={"baseline": 1}),
    rules={"first": "The first.", "second": TEXT},
)


def rendered(format_name, report=REPORT, everything=False):
    text = render(format_name, report, View("/home/<b>", everything=everything))
    assert text.encode("utf-8")
    return text
