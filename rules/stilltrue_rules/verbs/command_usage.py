"""`command-usage`: the verbs and flags in a documented command line exist."""

from collections.abc import Iterator

from stilltrue import Claim, Docs, Example, Rule, Workspace


def _check(workspace: Workspace) -> Iterator[Claim]:
    from stilltrue_rules.verbs.scripts import scripts

    if declared := scripts(workspace):
        from stilltrue_rules.verbs.usage.grade import grade_examples

        yield from grade_examples(workspace, declared)


_EXAMPLE = {
    "pyproject.toml": '[project.scripts]\nnotes = "notes:main"\n',
    "notes.py": (
        "import click\n\n\n@click.group()\ndef main(): ...\n\n\n"
        '@main.command()\n@click.option("--format")\ndef export(format): ...\n'
    ),
    "README.md": "Save a copy with `notes export --formats csv`.\n",
}

RULE = Rule(
    id="command-usage",
    check=_check,
    docs=Docs(
        summary="The verbs and flags in a documented command line exist.",
        what="""\
Finds the project's programs in `pyproject.toml`, `setup.cfg` and `setup.py`, reads their argparse,
Click or Typer commands from the source, and follows each example through them. It needs no
configuration.

An example is a line in a shell or unlabelled code block, or a code span, that runs a program:
directly, after a prompt or a pipe, through a runner such as `uv run`, or as `python -m`. Where a
block has prompts, its other lines are output. Verbs are read up to the first positional or
placeholder. Flags are read up to `--`, or up to where the command passes the rest on.

These findings are advisory:

- An unknown name where the program may register more at run time, and every example of a program
  whose parser cannot be read. They are unverified.
- An example that its sentence, comment or output disowns, with words such as "no longer".
- An example under a heading or path that speaks of another time, such as a roadmap, a design or a
  migration guide, or in a document that is a test's input. The program's own name and the
  example's verb do not count, so `todo plan` is checked under a heading "Plan".
- A code span that gives a flag without the verb that takes it.""",
        why="Examples are what readers and agents copy, and no test runs them.",
        example=Example(commits=(_EXAMPLE,), finds=("README.md:1 drift",)),
        fixes="Unsafe: where one name is close to the unknown one, it is written in its place.",
        blind_spots="""\
The values of flags, missing arguments and surplus positionals are not checked. Nor are command
lines in scripts and comments, which a `mentions` copy of `verb-registry` can cover. Names that look
made up, such as `foo` and `--flag`, are taken for placeholders. A command that is registered only
under some condition counts as existing.""",
        precision="""\
In the documents of 24 released programs, 8 of 2,985 claims failed, and all 8 are real. In eight
projects that keep plans beside their manual, 31 of 36 sampled findings are. Both are
model-labelled, and the rule was tuned on these projects. `docs/registries.md` has the method
and the recall.""",
    ),
)
