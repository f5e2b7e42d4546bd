"""The shipped bundle, through the real cogs."""

from datetime import timedelta

import pytest
from typer.testing import CliRunner

from chatref.bot.judges import Judges
from chatref.cli.main import app
from chatref.engine.core import Engine
from tests.bot.harness import said

THREAT = "I know where you live and I will come and kill you"


@pytest.fixture
def judges(shipped):
    return Judges(shipped)


async def test_from_a_threat_to_a_timeout_and_its_explanation(server):
    await server.say("good game everyone, well played", server.other)
    await server.say(THREAT)
    assert (server.visible(), server.timeout()) == (["good game everyone, well played"], timedelta(hours=1))
    explained = said(await server.mod.slash(server.chat, "explain", what="1"))
    for part in ("Threats", "The models", "Why this action"):
        assert part in explained


async def test_a_real_engine_honours_the_guilds_entries_and_precedents(server):
    await server.mod.slash(server.chat, "lexicon add", term="lag goblin", **{"class": "hate"})
    await server.say("you are a lag goblin")
    assert server.visible() == []
    assert "lag goblin" in said(await server.press("Explain")).partition("The rules")[2]

    await server.say(THREAT, server.other)
    await server.press("Undo", 2)
    await server.say(THREAT, server.other)
    assert server.visible() == [THREAT]
    assert "case 2" in said(await server.mod.slash(server.chat, "explain", what=THREAT)).lower()


def test_the_practice_server_takes_piped_lines(shipped, monkeypatch):
    monkeypatch.setattr(Engine, "load", lambda **_: shipped)
    lines = [
        "good game everyone, well played",
        THREAT,
        "/explain",
        "/appeal a joke",
        "/press Overturn fine",
        "/nope",
    ]
    result = CliRunner().invoke(app, ["run"], input="\n".join(lines))
    assert result.exit_code == 0, result.output
    expected = [
        "DISCORD_TOKEN",
        "No action.",
        "was deleted",
        "DM to player1",
        "Case 1: Threats",
        "you are now player2",
    ]
    for part in (*expected, "Why this action", "has been appealed", "overturned", "The commands are"):
        assert part in result.output
