"""The patterns of a citation's parts, and of the things that only look like one."""

import re

from stilltrue_rules.citations import paths

HAS_NUMBER = re.compile(r"[:L][1-9]|ines?:?\s+`?[1-9]")

PIECE = rf"[\w@+$~.{paths.MARKS}-]++|\[[\w.-]++\](?=[/.])|\([\w.-]++\)(?=/)|…(?=/)"
WORD = re.compile(rf"(?:[A-Z]:(?=[/\\]))?(?:{PIECE}|/|\\(?=[^\W_]))++")
URL = re.compile(r"\b[a-z][a-z+]{1,12}://[^\s<>`\"')\]|]+")
RANGE = re.compile(
    r"L?(?P<start>[1-9]\d{0,8})(?:C\d+|:\d+(?![-–]))?"
    r"(?:(?P<joiner>(?:[-–—]|\.\.| [–-] |\s+(?:to|through)\s+|[-–]\n\s*):?L?)"
    r"(?P<end>[1-9]\d*+)(?:C\d+)?)?"
    r"(?:@(?P<pin>\w(?:[\w./-]*\w)?))?(?![^\W_]|[.:]\d|%)"
)
ATTACHED = re.compile(
    r"(?:(?:::?|#)(?P<symbol>[^\W\d][\w.]*+)(?:\(\))?(?=:))?(?::|#(?=L))(?=L?[1-9])"
)
SPACED = re.compile(r"`*[ ,]+(?:[—–-] )?[(`]?(?=L[1-9])")
BARE = re.compile(
    r"(?:(?<![^\s`(])|(?<=\d[,/])):(?=L?[1-9])|(?<![\w-])(?P<word>[Ll]ines?:?\s+`?)(?=L?[1-9])"
    # `L2` alone is as likely a cache or a level.
    r"|(?P<letter>(?<![^\s`(])(?=L\d+[-–]L?\d\d)|(?<=\()(?=L\d\d+\)))"
)
# In a list, the next number must be a range or end its phrase: `4 of 9 cases` is no line.
AND = r"(?:,\s*|,?\s+(?:and|&)\s+)"
NEXT_TIGHT = re.compile(
    rf"[,/](?=L?[1-9])|{AND}(?=L[1-9]|[1-9]\d*(?:[–-]\d++(?!-)|[`),;]|\.?$|\.\s|\s+(?:and|&)\s+\d))"
)
NEXT_WORDED = re.compile(rf"{NEXT_TIGHT.pattern}|{AND}(?=[1-9]\d*(?::|\s+(?:of|in)\s+\D))")
NEXT_OF_SEVERAL = re.compile(rf"{NEXT_WORDED.pattern}|,?\s+(?:and|&)\s+(?=[1-9])")
ONLY_NUMBERS = re.compile(r"`?(?=L?[1-9][\dL,–\s-]*`?\Z)")
OF_SOMETHING_ELSE = re.compile(
    r"[\d–-]+\s+of\s+(?:an?|each|every|its|your|the)\s+"
    r"(?!(?:same|file|module|function|source)\b)[A-Za-z]+\b(?![./]\w)"
)
GLUED_ON = re.compile(r"@|[^\x00-\x7f]+(?=[\x00-\x7f])")
COUNTRY_DOMAIN = re.compile(r"[\w.-]+\.(?:sh|rs|pl|cc|ml)")
REVISION_BEFORE = re.compile(r"(?<![\w./-])([0-9a-f]{7,40}(?:[~^]\d*)*):\Z")
RANGE_ACROSS_SPANS = ("`-`", "`–`")  # Between the code spans of a first and a last line.
FROM_ZERO = re.compile(r"(?:0|[Zz]ero)[- ](?:indexed|based)")
AT_A_COMMIT = re.compile(r"\b(?:[Aa]t|[Aa]s of|[Oo]n) (?:commit )?`?([0-9a-f]{7,40})\b")
FOLLOWED_BY_A_COMMIT = re.compile(rf"[`+]? {AT_A_COMMIT.pattern}")
JAVASCRIPT_FRAME = re.compile(r"\bat (?:new |async )?[\w$.<>]+ \(\Z")
COLUMN_IN_BRACKETS = re.compile(r":\d+:\d+\)")
RUBY_FRAME = re.compile(r":\d+:in [`']")
ESTIMATE_OR_TRACEBACK = re.compile(
    r"(?:~|≈|File \"[^\"]*\",|\b(?:around|about|near|roughly|approx\w*\.?|command|per))\s*\Z"
)
PORTS = {80, 443, 3000, 3001, 3306, 4200, 5000, 5173, 5432, 6379, 8000, 8080, 8081, 8443, 8888}
HIGH_PORTS = 9000  # Few files are this long.
SAID_PORT = re.compile(
    r"\b(?:ports?|binds?|(?:listen|serv|run|bind|bound)\w*\s+(?:on|at|to))\W*\Z", re.IGNORECASE
)
NETWORK = re.compile(
    r"\b(?:ports?|listen\w*|localhost|https?|tcp|udp|server|proxy|socket|host|api|default)\b"
    rf"|:(?:{'|'.join(str(port) for port in sorted(PORTS) if port > 1023)})\b",
    re.IGNORECASE,
)
