"""The ways in which people write a path and a line number, within one block."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from msgspec import Struct

from stilltrue import File, Workspace
from stilltrue.syntax.inline import Inline, inlines
from stilltrue.syntax.markdown import Block
from stilltrue_rules.citations import paths
from stilltrue_rules.citations.forge import own_file_url
from stilltrue_rules.citations.lines import spelling
from stilltrue_rules.citations.lines.citation import Citation, Numbers, Offsets, Subject


class Mention(Struct, frozen=True):
    """A path in prose. An empty one is a file of another site, whose lines are not our claims."""

    path: str
    at: Offsets
    is_link: bool = False


class Scan:
    """The paths and citations in a block. Bare numbers are left unbound."""

    def __init__(self, workspace: Workspace, file: File, block: Block) -> None:
        self._workspace = workspace
        self._document = file.path
        self.block = block
        self.spans = inlines(file, block) if block.is_prose else []
        self.mentions: list[Mention] = []
        self.citations: list[Citation] = []
        self._text = block.text
        for link in self.spans:
            if link.kind in ("link", "image"):
                self._link(link)
        for url in spelling.URL.finditer(self._text) if "://" in self._text else ():
            at = (block.start + url.start(), block.start + url.end())
            self._target(url[0].rstrip(".,;"), at[0], at)
            self._blank(*at)
        self._spaced_paths()
        self._words(self.block.start, self.block.end)
        self._bare()
        self.mentions.sort(key=lambda mention: mention.at)
        self.citations.sort(key=lambda citation: citation.numbers[0].start)

    def _blank(self, start: int, end: int) -> None:
        start, end = start - self.block.start, end - self.block.start
        self._text = self._text[:start] + " " * (end - start) + self._text[end:]

    def _is_path(self, word: str) -> bool:
        if paths.looks_like_file(word):
            return True
        # `test` and `build` are words even where a script has that name; `Makefile` is not.
        if word.isalpha() and word.islower():
            return False
        return self._is_listed(word)

    def _is_listed(self, word: str) -> bool:
        return bool(paths.present(self._workspace, word, self._document))

    def _words(self, start: int, end: int) -> None:
        base, text = self.block.start, self._text
        for word in spelling.WORD.finditer(text, start - base, end - base):
            path, stop = word[0], word.end()
            attached = text.startswith((":", "#"), stop) and spelling.ATTACHED.match(text, stop)
            if not attached and "." not in path and "/" not in path:
                continue
            at = word.start()
            if (
                path.startswith("_")
                and not path.startswith("__")
                and re.match(r"[:#L\d–-]*_", text[stop:])
            ):
                path, at = path[1:], at + 1  # Emphasis, not a private module.
            path = path.rstrip(".") if not attached else path
            # An agent's `@path`, or a script that is written without spaces.
            if (glued := spelling.GLUED_ON.match(path)) and self._is_listed(
                path[glued.end() :]
            ) > self._is_listed(path):
                path, at = path[glued.end() :], at + glued.end()
            if self._is_path(re.sub(r"^[A-Z]:", "", path).replace("\\", "/")):
                self._path(path, base + at, attached or None)

    def _spaced_paths(self) -> None:
        """A code span can hold a path with spaces, which only the repository can confirm."""
        for span in self.spans:
            match = " " in span.text and re.fullmatch(
                r"([^:#\n]+ [^:#\n]+)(?::|#L)[\dL,–-]+", span.text
            )
            if (
                span.kind == "code"
                and match
                and paths.present(self._workspace, match[1], self._document)
            ):
                stop = span.text_start + match.end(1) - self.block.start
                self._path(match[1], span.text_start, spelling.ATTACHED.match(self._text, stop))
                self._blank(span.start, span.end)

    def _path(self, written: str, start: int, attached: re.Match[str] | None) -> None:
        at = (start, start + len(written))
        path = re.sub(r"^[A-Z]:", "", written).replace("\\", "/")
        if self._is_stack_frame(start - self.block.start, at[1] - self.block.start):
            return
        self.mentions.append(Mention(path, at))
        lead = attached or spelling.SPACED.match(self._text, at[1] - self.block.start)
        revision = self._revision_before(start - self.block.start) if lead else ""
        start -= len(f"{revision}:") if revision else 0
        for citation in self._ranges(start, lead.end(), spelling.NEXT_TIGHT) if lead else ():
            citation.path, citation.path_at, citation.pin = path, at, citation.pin or revision
            citation.port_like = citation.start in (22, *spelling.PORTS) and bool(
                spelling.COUNTRY_DOMAIN.fullmatch(path)
            )
            if attached and attached["symbol"]:
                citation.subjects = (Subject(attached["symbol"], "adjacent"),)

    def _is_stack_frame(self, start: int, end: int) -> bool:
        if spelling.RUBY_FRAME.match(self._text, end):
            return True
        called = spelling.COLUMN_IN_BRACKETS.match(self._text, end)
        return bool(
            called and spelling.JAVASCRIPT_FRAME.search(self._text, max(0, start - 80), start)
        )

    def _revision_before(self, position: int) -> str:
        """Git's own way to name a file at a commit."""
        found = spelling.REVISION_BEFORE.search(self._text, max(0, position - 60), position)
        return found[1] if found else ""

    def _ranges(self, start: int, position: int, separator: re.Pattern[str]) -> list[Citation]:
        """Record the range at `position` in the block, and those that follow it in a list."""
        base, found = self.block.start, []
        while match := spelling.RANGE.match(self._text, position):
            if match["joiner"] in (" - ", " – ") and int(match["end"][:10]) <= int(match["start"]):
                match = spelling.RANGE.match(self._text, position, match.start("joiner")) or match
            found.append(_citation(match, base, start))
            following = separator.match(self._text, match.end())
            if not following:
                break
            position = following.end()
            start = base + position
        for citation in found:
            citation.pin = citation.pin or found[-1].pin
        self.citations += found
        return found

    def read_as_numbers(self) -> None:
        """Take a cell under a header such as `Line` for the numbers that it holds."""
        if not self.citations and (lead := spelling.ONLY_NUMBERS.match(self._text)):
            start = self.block.start + lead.end()
            for citation in self._ranges(start, lead.end(), spelling.NEXT_TIGHT):
                citation.binding, citation.worded = "none", True

    def _bare(self) -> None:
        base, text = self.block.start, self._text
        for lead in spelling.BARE.finditer(text):
            before = text[max(0, lead.start() - 80) : lead.start()]
            if self._is_taken(base + lead.start()) or self._is_no_claim(lead, before):
                continue
            # The claim is placed on the line that holds its number.
            start = base + (lead.end() if "\n" in lead[0] else lead.start())
            listed = spelling.NEXT_OF_SEVERAL if "s" in lead[0] else spelling.NEXT_WORDED
            around = before[-40:] + text[lead.end() : lead.end() + 40]
            for citation in self._ranges(
                start, lead.end(), listed if lead["word"] else spelling.NEXT_TIGHT
            ):
                citation.binding, citation.worded = "none", lead[0] != ":"
                citation.may_be_blank = before.endswith(spelling.RANGE_ACROSS_SPANS) or (
                    before.endswith(":") and lead[0].startswith("lines:")
                )
                citation.port_like = citation.start == citation.end and (
                    citation.start in spelling.PORTS
                    or citation.start >= spelling.HIGH_PORTS
                    or (citation.start > 1023 and bool(spelling.NETWORK.search(around)))
                )

    def _is_no_claim(self, lead: re.Match[str], before: str) -> bool:
        if spelling.ESTIMATE_OR_TRACEBACK.search(before):
            return True
        if not lead["word"]:
            return bool(spelling.SAID_PORT.search(before)) or self._is_code(lead.start())
        if spelling.OF_SOMETHING_ELSE.match(self._text, lead.end()):
            return True
        # A quoted message may speak of any line, but "`name, line 3`" is a citation.
        opened = self._text.count('"', 0, lead.start()) % 2 and '"' in self._text[lead.end() :]
        quote = self.block.start + self._text.rfind('"', 0, lead.start())
        if opened and not any(
            quote < mention.at[0] < self.block.start + lead.start() for mention in self.mentions
        ):
            return True
        return not before.endswith((", ", "(")) and self._is_code(lead.start())

    def _is_taken(self, offset: int) -> bool:
        return any(citation.at[0] <= offset < citation.at[1] for citation in self.citations[-20:])

    def _is_code(self, position: int) -> bool:
        """Whether a bare number is part of a longer piece of code, such as a slice or a command."""
        offset = self.block.start + position
        span = next((s for s in self.spans if s.kind == "code" and s.start <= offset < s.end), None)
        if span is None or not self._text[span.text_start - self.block.start : position].strip():
            return False
        starts = (*(c.at[0] for c in self.citations), *(m.at[0] for m in self.mentions))
        return not any(span.start <= start < offset for start in starts)

    def _link(self, link: Inline) -> None:
        mention, cited = self._target(link.target, link.target_start, (link.start, link.end))
        if mention or "://" in link.target:
            if mention and mention.path:
                self._link_text(link, mention, cited)
            self._blank(link.start, link.end)
        else:
            self._blank(link.target_start, link.target_start + len(link.target))

    def _target(
        self, target: str, offset: int, at: Offsets
    ) -> tuple[Mention | None, Citation | None]:
        """Record the file that a link's target or a URL names, and the lines if it has any."""
        place = re.match(
            r"(?:file://)?(.*?)(?:\?plain=1)?(?:(?:#(?=L)|:)(?=L?[1-9][\dLC:-]*$)|#|$)", target
        )
        if not place:
            return None, None
        path, path_at, url = unquote(place[1]), place.span(1), None
        if "://" in path:
            url = own_file_url(self._workspace, target)
            if not url:
                if paths.looks_like_file(path):
                    self.mentions.append(Mention("", at))
                return None, None
            path, path_at = f"/{url.path}", url.path_at
        elif not path or not self._is_path(path):
            return None, None
        mention = Mention(path, (offset + path_at[0], offset + path_at[1]), is_link=True)
        self.mentions.append(mention)
        if not (numbers := spelling.RANGE.match(target, place.end())):
            return mention, None
        citation = _citation(numbers, offset, at[0])
        citation.at, citation.binding, citation.path, citation.path_at = (
            at,
            "link",
            path,
            mention.at,
        )
        if url:
            citation.pin, citation.ref_at = (
                url.pin,
                (offset + url.ref_at[0], offset + url.ref_at[1]),
            )
        self.citations.append(citation)
        return mention, citation

    def _link_text(self, link: Inline, mention: Mention, cited: Citation | None) -> None:
        name = re.escape(mention.path.rpartition("/")[2])
        label = re.search(rf"[\w@+$~./-]*{name}", link.text)
        label_at = (
            (link.text_start + label.start(), link.text_start + label.end()) if label else None
        )
        if cited:
            cited.label_at = label_at
        for citation in self._in_link_text(link, bare_digits=cited is not None):
            if cited and citation.start == cited.start and len(cited.numbers) == 1:
                cited.numbers += citation.numbers
                cited.end = cited.end if cited.numbers[0].end else citation.end
            elif not link.text[citation.at[0] - link.text_start].isdigit():
                citation.binding, citation.path, citation.path_at = "link", mention.path, mention.at
                citation.at, citation.label_at = (link.start, link.end), label_at
                citation.pin = citation.pin or (cited.pin if cited else "")
                self.citations.append(citation)

    @staticmethod
    def _in_link_text(link: Inline, bare_digits: bool) -> Iterator[Citation]:
        leads = r"(?::|#(?=L)|\b[Ll]ines? |\b(?=L))" + (r"|^`?" if bare_digits else "")
        position = 0
        for lead in re.finditer(leads, link.text):
            if lead.end() >= position and (match := spelling.RANGE.match(link.text, lead.end())):
                position = match.end()
                yield _citation(match, link.text_start, link.text_start + lead.start())


def _citation(match: re.Match[str], base: int, start: int) -> Citation:
    first = (base + match.start("start"), base + match.end("start"))
    number, end = int(match["start"]), int((match["end"] or match["start"])[:10])
    last = (base + match.start("end"), base + match.end("end")) if match["end"] else None
    joiner = "-L" if match[0].startswith("L") else "-"
    if end < number and len(match["end"]) < len(match["start"]):  # `1200-15` for 1200-1215
        end = int(match["start"][: -len(match["end"])] + match["end"])
    numbers = [Numbers(first, last, joiner)]
    return Citation((start, base + match.end()), number, end, numbers, pin=match["pin"] or "")
