"""A real MCP client, which knows only what `init --agents` wrote."""

import asyncio
import json
import re
import subprocess

from mcp import Client, StdioServerParameters

from stilltrue_rules.records.guard_limits import LIMITS
from tests.records.support import TRANSCRIPT, WARN, stage_change


def test_an_agent_captures_a_record_and_the_next_edit_gets_it(repo, cli):
    repo.commit({"cache.py": "", "README.md": "[The cache](cache.py)\n"})
    repo.run("init", "--agents")
    server = json.loads(repo.read(".mcp.json"))["mcpServers"]["stilltrue"]

    async def session():
        launch = StdioServerParameters(**server, cwd=repo.root, env=repo.environment())
        async with Client(launch) as client:
            check_descriptions((await client.list_tools()).tools)
            await follow_instructions(client, repo)
            await compare_with_commands(client, cli)

    asyncio.run(session())

    [entry] = json.loads(repo.read(".claude/settings.json"))["hooks"]["PreToolUse"]
    assert re.fullmatch(entry["matcher"], "Edit")
    event = {"cwd": str(repo.root), "tool_input": {"file_path": str(repo.root / "cache.py")}}
    command = entry["hooks"][0]["command"]
    output = subprocess.check_output(command, shell=True, input=json.dumps(event).encode())
    delivered = json.loads(output)["hookSpecificOutput"]["additionalContext"]
    assert f'Warn: "{WARN["value"]}"' in delivered
    assert "README.md:1" in delivered


def check_descriptions(tools):
    read_only = {tool.name for tool in tools if tool.annotations.read_only_hint}
    assert read_only == {"check", "context", "stale", "guard"}
    by_name = {tool.name: tool for tool in tools}
    assert LIMITS in by_name["guard"].description
    assert list(by_name["record_stage"].input_schema["properties"]) == ["nonce"]


async def follow_instructions(client, repo):
    async def answer(tool, **arguments):
        result = await client.call_tool(tool, arguments)
        assert not result.is_error, result.content
        return result.structured_content

    async def refusal(tool, **arguments):
        result = await client.call_tool(tool, arguments)
        assert result.is_error
        return result.content[0].text

    prepare, verify, stage = re.findall(r"(?m)^\d\. .*?all `(\w+)`", repo.read("AGENTS.md"))
    stage_change(repo)
    nonce = (await answer(prepare, transcript=TRANSCRIPT))["nonce"]
    assert "not verified yet" in await refusal(stage, nonce=nonce)
    assert "no capture" in await refusal(verify, nonce="0" * 32, draft=[WARN])
    assert "not a nonce" in await refusal(verify, nonce=f"../captures/{nonce}", draft=[WARN])
    assert (await answer(verify, nonce=nonce, draft=[WARN]))["result"] == "accepted"
    assert "already verified" in await refusal(verify, nonce=nonce, draft=[WARN])
    assert "not permitted" in await refusal(stage, nonce=nonce, record="Warn: unverified")
    assert (await answer(stage, nonce=nonce))["notices"] == []
    repo.git("commit", "-m", "Cap the size")
    assert "already consumed" in await refusal(stage, nonce=nonce)
    assert "outside the repository" in await refusal("context", path="../other")


async def compare_with_commands(client, cli):
    for tool, arguments, command in [
        ("check", {"paths": ["README.md"]}, ("check", "README.md")),
        ("context", {"path": "cache.py"}, ("context", "cache.py")),
        ("stale", {}, ("record", "stale")),
        ("guard", {"text": "use Redis"}, ("record", "guard", "use Redis")),
    ]:
        answer = (await client.call_tool(tool, arguments)).structured_content
        assert cli(*command, "--format", "json").data.items() <= answer.items()
