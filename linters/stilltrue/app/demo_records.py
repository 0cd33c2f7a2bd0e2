"""The demo's scene about decision records."""

import json

from stilltrue.app.agents import install_agents
from stilltrue.app.project import Project
from stilltrue.app.stage import Stage

_FIRST = "Keep the timeout under 30 seconds, or the gateway cuts the call."
_SECOND = "The new gateway waits 120 seconds, so stay under that."


def scene(stage: Stage) -> None:
    stage.repository.commit({"client.py": "TIMEOUT = 60\n"}, "Add the client")
    with Project(str(stage.repository.root)) as project:
        install_agents(project)

    stage.say(f'An agent is told: "{_FIRST}"')
    stage.say("It drafts a record, which must quote that conversation.")
    warning = {"key": "Warn", "value": "the gateway cuts calls at 30 s", "quote": _FIRST}
    _capture(stage, 25, _FIRST, [warning, {"key": "Record-Id", "value": "r-gate30"}])

    stage.say(f'Later it is told: "{_SECOND}"')
    warning = {"key": "Warn", "value": "the gateway cuts calls at 120 s", "quote": _SECOND}
    names = [{"key": "Record-Id", "value": "r-gate120"}, {"key": "Supersedes", "value": "r-gate30"}]
    _capture(stage, 110, _SECOND, [warning, *names])

    stage.say("Whoever edits the file next gets only the decision that still holds.")
    stage.run("context", "client.py")


def _capture(stage: Stage, timeout: int, transcript: str, draft: list[dict[str, str]]) -> None:
    files = {"client.py": f"TIMEOUT = {timeout}\n"}
    stage.repository.write(files)
    stage.repository.git("add", "--all")
    # The nonce is random, so a name stands for it and every run prints the same.
    nonce = stage.run("record", "prepare", stdin=transcript, show=False).strip()
    stage.show("NONCE=$(stilltrue record prepare < transcript.txt)")
    verified = stage.run("record", "verify", nonce, stdin=json.dumps(draft), show=False)
    stage.show("stilltrue record verify $NONCE < draft.json", verified)
    stage.run("record", "stage", nonce, show=False)
    title = f"Wait {timeout} seconds"
    stage.repository.commit(files, title)
    stage.show(f'stilltrue record stage $NONCE && git commit -m "{title}"')
