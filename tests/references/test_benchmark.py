from tests.bench.references import measure


def test_the_benchmark_breaks_and_finds_each_kind(repo):
    repo.commit(
        {
            "README.md": "[a](guide.md#set-up) `src/net.py` `open_socket`\n```\n`guide.md`\n```\n",
            "guide.md": "# Set-up\n\nRun the installer.\n" + "More text.\n" * 9,
            "src/net.py": "def open_socket():\n    return Socket()\n" + "# More text.\n" * 9,
        }
    )
    rows = measure(repo.root, seed=0, renames=5)
    assert sorted(kind for kind, _, finding in rows if finding) == [
        "file",
        "file",
        "heading",
        "symbol",
    ]
    assert len(rows) == 4
