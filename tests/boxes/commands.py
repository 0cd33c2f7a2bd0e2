from stilltrue.cli.main import run


def command(capsys, repo, *arguments):
    """The exit code and everything printed, without the cost of a new process."""
    code = run(["-C", str(repo.root), *arguments])
    printed = capsys.readouterr()
    return code, printed.out + printed.err
