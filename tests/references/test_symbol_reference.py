import pytest

from stilltrue.testing import assert_rule, run_rule
from stilltrue_rules.citations.references.symbol_reference import RULE

CONNECT = "def connect(host):\n    socket = open_socket(host)\n    return handshake(socket)\n"
CLIENT = "class Client:\n    def send(self, data):\n        return self.wire.write(data)\n"
APP = f"from util import helper\n\n{CONNECT}\n\n{CLIENT}"


def plain(files, **expected):
    return assert_rule(RULE, {"src/app.py": APP, **files}, git=False, **expected)


@pytest.mark.parametrize(
    "written",
    [
        "`src/app.py::connect`",
        "See src/app.py#connect.",
        "`app.py::connect()`",
        "`app.py:connect`",
        "`app.py::Client.send`",
        "`app.py::Client::send[case]`",
        "`app.py#Client#send`",
        "`app.py::send`",
        "`app.py::conn*`",
        "**app.py::connect**",
        "`app.py::helper`",
        "[it](src/app.py#connect)",
    ],
)
def test_forms_that_resolve(written):
    (result,) = plain({"a.md": written}, finds=[], ok=1).results
    assert result.claim.target == "src/app.py"


@pytest.mark.parametrize(
    ("path", "code", "name"),
    [
        ("a.js", "export const run = () => 1;", "run"),
        ("a.tsx", "interface Props { size: number }", "Props.size"),
        ("a.go", "package a\nfunc (s *Server) Run() {}", "Server.Run"),
        ("a.rs", "impl<T> Pool<T> { fn run() {} }", "Pool::run"),
        ("A.java", "class A { void run() {} }", "A#run"),
        ("a.c", "static int *run(void) { return 0; }", "run"),
        ("a.cpp", "void Pool::run() {}", "Pool::run"),
        ("a.cs", "class A { void Run() {} }", "A.Run"),
        ("a.rb", "class A\n  def ready?\n  end\nend", "A#ready?"),
        ("a.sh", "run_all() { :; }", "run_all"),
        ("a.toml", "[tool.my-app]\nline-length = 1", "tool.my-app.line-length"),
        ("a.yml", "jobs:\n  unit-tests: {}", "jobs.unit-tests"),
        ("a.yaml", "- name: v1.3-gate", "v1.3-gate"),
        ("a.json", '{"scripts": {"build": ""}}', "scripts.build"),
        ("b.md", "## Getting started", "getting-started"),
        ("a.kt", "fun run() {}", "run"),
    ],
)
def test_every_language(path, code, name):
    files = {path: code, "a.md": f"`{path}#{name}`\n\n`{path}#absent`\n"}
    plain(files, finds=["a.md:3 drift"], ok=1)


def test_a_numbered_test_goes_by_its_number():
    files = {"t.rs": "fn wake12_at_once() {}\n", "a.md": "`t.rs::wake12`\n`t.rs::wake1`\n"}
    plain(files, finds=["a.md:2 drift"], ok=1)


def test_a_heading_may_be_quoted_in_place_of_its_slug():
    quoted = "`b.md#Story 4.8`\n`b.md#review findings`\nb.md#Story\n`b.md#Story 5`\n`b.md#story`\n"
    files = {"a.md": quoted, "b.md": "# Story 4.8: Review findings\n"}
    plain(files, finds=["a.md:4 drift", "a.md:5 drift"], ok=3)


@pytest.mark.parametrize(
    "written",
    ["app.py::open_socket", "app.py::Client.connect", "app.py::conn", "b.py::remembered"],
)
def test_a_use_a_comment_or_another_owner_is_no_definition(written):
    plain({"a.md": written, "b.py": "# def remembered(): ...\n"}, finds=["a.md:1 drift"])


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.md", "```\nFAILED app.py::absent\n```"),
        ("a.md", "https://example.com/app.py#absent"),
        ("a.md", "app.py:absent, app.py#L3 and app.py:connect:3"),
        ("a.md", "<<< @/app.py#region"),
        ("a.md", "`path/to/file.py::name`"),
        ("a.md", "[a](gone.py#absent) [b](a.md#absent) other.html#absent"),
        ("a.rst", "Run::\n\n    pytest app.py::absent\n"),
        ("b.py", 'NODE = "app.py::absent"\nTEXT = """\napp.py::absent\n"""\n'),
    ],
)
def test_what_is_not_a_claim(path, text):
    plain({path: text}, finds=[], ok=0)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("b.py", "x = 1  # app.py::absent"),
        ("b.py", '"""See ``app.py::absent``."""'),
        ("b.ts", "/** app.py::absent */"),
        ("a.rst", "See ``app.py::absent``."),
        ("a.mdx", "<Note>`app.py::absent`</Note>"),
        (".cursorrules", "Use app.py::absent."),
    ],
)
def test_where_it_reads(path, text):
    plain({path: text}, finds=[f"{path}:1 drift"])


def test_the_lines_of_the_symbol_are_recorded():
    (result,) = plain({"a.md": "app.py::connect"}, finds=[]).results
    assert str(result.claim.cited) == "src/app.py:3-5"


def test_the_symbol_settles_a_short_path():
    files = {"lib/app.py": "def other(): ...\n", "a.md": "app.py::other\n\napp.py::absent"}
    report = plain(files, finds=["a.md:3 drift"], ok=1)
    assert report.results[0].claim.target == "lib/app.py"


@pytest.mark.parametrize("committed", [True, False])
@pytest.mark.parametrize(
    ("written", "change", "fixed"),
    [
        ("app.py::connect", {"src/app.py": APP.replace("connect", "dial")}, "app.py::dial"),
        (
            "app.py::Client::send",
            {"src/app.py": APP.replace("send", "push")},
            "app.py::Client::push",
        ),
        ("app.py#Client.send", {"src/app.py": APP.replace("Client", "Peer")}, "app.py#Peer.send"),
        ("app.py:connect", {"src/app.py": APP.replace("connect", "dial")}, "app.py:dial"),
        ("src/app.py::connect", {"src/app.py": None, "src/main.py": APP}, "src/main.py::connect"),
        (
            "src/app.py::connect",
            {"src/app.py": CLIENT, "src/net.py": CONNECT},
            "src/net.py::connect",
        ),
    ],
)
def test_renames_and_moves_are_followed(written, change, fixed, committed):
    assert_rule(
        RULE,
        {"src/app.py": APP, "a.md": f"See `{written}`.\n"},
        *[change] * committed,
        uncommitted={} if committed else change,
        finds=["a.md:1 drift"],
        fixed={"a.md": f"See `{fixed}`.\n"},
    )


def test_a_replacement_with_another_body_is_not_a_rename():
    other = "def shut_down():\n    raise SystemExit(3)\n"
    files = {"app.py": CONNECT, "a.md": "app.py::connect"}
    assert_rule(
        RULE, files, {"app.py": other}, finds=["a.md:1 drift"], fixed={"a.md": files["a.md"]}
    )


@pytest.mark.parametrize("change", [CLIENT, None])
def test_what_is_gone_can_be_pinned(repo, change):
    commit = repo.commit({"app.py": APP, "a.md": "`app.py::connect`"})
    repo.commit({"app.py": change})
    assert repo.run("check", "--select", RULE.id, "--fix", "--unsafe-fixes").returncode == 0
    assert repo.read("a.md") == f"`app.py::connect@{commit[:10]}`"


def test_pins_are_graded_at_their_commit(repo):
    commit = repo.commit({"app.py": CONNECT})
    files = {
        "a.md": f"app.py::connect@{commit} app.py::Client@{commit} app.py::Client@1234567",
        "b.md": f"<!-- stilltrue: as-of {commit} -->\n\napp.py::connect",
    }
    repo.commit({"app.py": CLIENT, **files})
    verdicts = [result.claim.verdict for result in run_rule(RULE, repo.root).results]
    assert verdicts == ["ok", "drift", "unverified", "ok"]


def test_a_dated_document_is_graded_where_it_was_written():
    files = {"app.py": CONNECT, "adr/1.md": "app.py::connect\n\napp.py::absent\n"}
    assert_rule(RULE, files, {"app.py": None}, finds=["adr/1.md:3 drift advisory"], ok=1)


def test_a_path_that_we_never_had():
    config = '[[external]]\npaths = ["up/**"]\nreason = "the upstream"\n'
    text = "up/a.ts::run\n\n/opt/a.ts::run\n\nSuch as test_cart.py::test_add\n"
    finds = ["a.md:1 unverified external", "a.md:3 unverified", "a.md:5 unverified advisory"]
    assert_rule(RULE, {"stilltrue.toml": config, "a.md": text}, finds=finds)
    plain({"a.md": "state.json::cursor"}, finds=["a.md:1 unverified advisory"])


def test_a_file_that_cannot_be_indexed_is_not_refuted():
    files = {"a.scm": "(define (run) 1)", "b.py": b"\0", "a.md": "a.scm::run\n\nb.py::run"}
    plain(files, finds=["a.md:1 unverified advisory", "a.md:3 unverified"])


@pytest.mark.parametrize(
    ("text", "finding"),
    [
        ("`app.py::connect` was removed.", "a.md:1 drift advisory"),
        ("Removed:\n\n- a helper\n- `app.py::connect`", "a.md:4 drift advisory"),
        ("Removed:\n\n- a helper\n\nCall `app.py::connect`.", "a.md:5 drift"),
    ],
)
def test_a_record_of_the_removal_is_advisory(text, finding):
    assert_rule(RULE, {"app.py": APP, "a.md": text}, {"app.py": CLIENT}, finds=[finding])


@pytest.mark.parametrize(
    ("path", "code", "safe"),
    [
        ("a.py", "def start():\n    raise NotImplementedError\n", False),
        ("a.py", "def start(\n    port: int,\n) -> None:\n    pass\n", False),
        ("a.py", "def start(port): ...\n", False),
        ("a.go", "package a\nfunc start(ctx Context) error {\n\treturn nil\n}\n", False),
        ("a.ts", 'function start(): void { throw new Error("to do"); }\n', False),
        ("a.rb", "def start\n  nil\nend\n", False),
        ("a.py", "def start():\n    if listen():\n        pass\n", True),
        ("a.go", "package a\nfunc start() error { return listen() }\n", True),
    ],
)
def test_equal_stubs_are_no_sure_rename(path, code, safe):
    first, then = {path: code, "a.md": f"`{path}::start`"}, {path: code.replace("start", "erase")}
    (result,) = assert_rule(RULE, first, then, finds=["a.md:1 drift"]).results
    assert result.claim.fix.safe is safe


@pytest.mark.parametrize(
    ("written", "meant"), [("Client.connect", "connect"), ("Client::sendd", "Client::send")]
)
def test_a_wrong_owner_or_spelling_is_corrected(written, meant):
    fixed = {"a.md": f"`app.py::{meant}`"}
    plain({"a.md": f"`app.py::{written}`"}, finds=["a.md:1 drift"], fixed=fixed, unsafe=True)


def test_a_column_is_graded_at_the_commit_in_its_header(repo):
    repo.commit({"app.py": APP})
    commit = repo.git("rev-parse", "--short", "HEAD").strip()
    table = f"| At `{commit}` | Today |\n|---|---|\n| `app.py::connect` | `app.py::connect` |\n"
    repo.commit({"app.py": CLIENT, "a.md": f"{table}| `app.py::never` | |\n"})
    verdicts = [result.claim.verdict for result in run_rule(RULE, repo.root).results]
    assert verdicts == ["ok", "drift", "drift"]


@pytest.mark.parametrize(
    ("code", "was_defined"),
    [
        ("def f():\n    pass\nif DEBUG:\n    port = 1\n", True),
        ("def f():\n    class A:\n        port: int\n", True),
        ("class A:\n    def f(\n        self,\n    ):\n        self.port = 1\n", True),
        ("def f():\n    def port(): ...\n", True),
        ("def f(\n    a,\n):\n    if a:\n        port = 1\n", False),
        ("def f(port=1): ...\n", False),
    ],
)
def test_a_lost_name_is_a_claim_unless_it_was_local(code, was_defined):
    first = {"a.py": code, "b.py": "def g(): ...", "a.md": "`a.py:port` `b.py:g`"}
    assert_rule(RULE, first, {"a.py": "import os\n"}, finds=["a.md:1 drift"] * was_defined)


def test_the_fragment_of_an_image_is_no_symbol():
    plain({"logo.svg": "<svg/>", "a.md": '<img src="logo.svg#gh-dark-mode-only">'}, finds=[], ok=0)
