"""`/chatref setup`, `policy` and `log`, and `/lexicon`."""

from datetime import timedelta

import discord
import pytest

from chatref.engine.entry_files import parse_entries
from chatref.engine.labels import Label
from chatref.engine.request import Entry
from tests.bot.harness import HATE, THREAT, UNSURE, Server, answer, said
from tests.support.claude import Reply, fake_claude


async def lexicon(server, command, **options):
    return await server.mod.slash(server.chat, f"lexicon {command}", **options)


async def context(server):
    return (await server.referee.core.guilds.rules(server.guild.id)).context


async def test_setup_says_what_is_wrong_and_how_to_mend_it(server):
    assert "all in order" in await server.configure("setup", games="World of Tanks, dota2")
    assert (await context(server)).games == ("dota2", "wot")

    above = server.guild.create_role("Veterans", position=50)
    hidden = server.guild.create_text_channel(
        "hidden", overwrites={server.guild.me: discord.PermissionOverwrite(view_channel=False)}
    )
    own = server.guild.me.top_role
    server.env.backend.edit_role(
        server.guild.id,
        own.id,
        {"permissions": own.permissions.value & ~discord.Permissions(ban_members=True).value},
    )
    report = await server.configure("setup", channel=server.chat)
    for part in (
        "lacks Ban Members",
        "oauth2/authorize",
        "Everyone can read",
        f"cannot read {hidden.mention}",
        above.mention,
    ):
        assert part in report


async def test_enforcing_needs_a_review_channel(env):
    assert "Choose a review channel" in await Server(env).configure("mode", mode="enforce")


@pytest.mark.parametrize(
    ("who", "command", "options"),
    [
        ("mod", "chatref setup", {"games": "wot"}),
        ("mod", "chatref mode", {"mode": "paused"}),
        ("mod", "chatref policy", {"sensitivity": "low"}),
        *(
            ("member", f"chatref {name}", {})
            for name in ("policy", "exempt", "log", "queue", "stats", "precedents")
        ),
        *(("member", f"lexicon {name}", {}) for name in ("list", "export", "suggest")),
        ("member", "lexicon add", {"term": "x"}),
        ("member", "lexicon test", {"text": "x"}),
    ],
)
async def test_commands_check_who_asks(server, who, command, options):
    refusal = said(await getattr(server, who).slash(server.chat, command, **options))
    assert ("Manage Server" if who == "mod" else "Only this server's moderators") in refusal


async def test_an_edited_ladder_applies_and_survives_a_restart_and_is_logged(server):
    hate = {"class": "hate"}
    await server.configure(
        "policy", sure="delete, timeout 10m; kick", sensitivity="high", reclaimed="allow", **hate
    )
    await server.restart()
    await server.say(HATE)
    assert server.timeout() == timedelta(minutes=10)
    assert ((await context(server)).sensitivity, (await context(server)).reclaimed) == ("high", "allow")
    newest = (await server.configure("log")).splitlines()[1]
    assert server.admin.mention in newest
    assert "timeout 10m" in newest
    assert any("timeout 10m" in note for note in server.notes())
    assert "Offence 1: delete, warn" in await server.configure("policy", reset=True, **hate)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"class": "hate", "sure": "timeout 30d"}, "at most 28 days"),
        ({"class": "hate", "unsure": "ban"}, "only lead to review"),
        ({"class": "hate", "sure": ";"}, "1 to 10 steps"),
        ({"sure": "delete"}, "Choose the class"),
        ({"second_opinion": True}, "ANTHROPIC_API_KEY"),
    ],
)
async def test_a_bad_policy_changes_nothing(server, options, message):
    assert message in await server.configure("policy", sensitivity="low", **options)
    assert (await context(server)).sensitivity == "normal"


async def test_claude_is_asked_only_where_the_guild_has_chosen_it(server, monkeypatch, tmp_path):
    monkeypatch.setenv("CHATREF_DATA", str(tmp_path))
    with fake_claude(monkeypatch) as claude:
        claude.reply = lambda data: Reply(stop_reason="refusal")
        await server.restart()
        await server.say(UNSURE)
        assert claude.requests == []
        await server.configure("policy", second_opinion=True)
        await server.say(UNSURE, server.other)
        await server.say(THREAT, server.mod)
    assert len(claude.requests) == 1
    assert (await server.case(2)).exhibit.verdict.trace[-1].stage == "second_opinion"


async def test_entries_act_on_the_next_message_in_that_guild_only(server):
    elsewhere = await Server(server.env, "Elsewhere").enforce()
    await lexicon(server, "add", term="Lag  Goblin", **{"class": "hate"})
    for place in (server, elsewhere):
        await place.say("what a lag goblin")
    assert (server.visible(), elsewhere.visible()) == ([], ["what a lag goblin"])
    assert "**Lag Goblin** (deny, Hate & Harassment)" in said(await lexicon(server, "list"))

    assert await server.member.autocomplete(server.chat, "lexicon remove", "term", "gob") == []
    (choice,) = await server.mod.autocomplete(server.chat, "lexicon remove", "term", "gob")
    await lexicon(server, "remove", term=choice["value"].upper())
    assert (await context(server)).entries == ()


async def test_the_guilds_context_is_reused_until_it_changes(server):
    before = await context(server)
    await server.configure("mode", mode="shadow")
    assert await context(server) is before
    (choice,) = await server.mod.autocomplete(server.chat, "lexicon enable", "pack", "tanks")
    await lexicon(server, "enable", pack=choice["value"])
    assert (await context(server)).games == ("wot",)
    await lexicon(server, "disable", pack="wot")
    assert (await context(server)).games == ()
    assert "no pack called" in said(await lexicon(server, "enable", pack="chess"))


async def test_a_slur_as_a_game_term_draws_a_warning(server):
    assert "known slur" in said(await lexicon(server, "add", term="faggot"))
    assert "slur" not in said(await lexicon(server, "add", term="Grimjaw"))
    assert "needs a class" in said(await lexicon(server, "add", term="x", kind="deny"))


async def test_a_change_can_be_tried_without_making_it(server):
    before, after = (
        answer(await lexicon(server, "test", text=f"{THREAT} grimjaw", term="Grimjaw")).embeds[0].fields
    )
    assert ("Threats" in before.value, "Non-toxic" in after.value) == (True, True)
    assert (await context(server)).entries == ()


async def test_import_is_all_or_nothing_and_export_round_trips(server):
    await lexicon(server, "import", file=("terms.txt", b"Grimjaw\r\n=Moss Keep\r\n"))
    bad = b"term,kind,class\nfine,game,\nworse,deny,nonsense\n"
    assert "Nothing was imported" in said(await lexicon(server, "import", file=("more.csv", bad)))
    await lexicon(server, "add", term="goblin", **{"class": "hate"})
    expected = {Entry("Grimjaw"), Entry("=Moss Keep"), Entry("goblin", "deny", Label.HATE)}
    for format in ("yaml", "csv"):
        (file,) = answer(await lexicon(server, "export", format=format)).attachments
        assert set(parse_entries(await file.read(), file.filename)) == expected


async def test_an_import_past_the_guilds_limit_adds_nothing(server, monkeypatch):
    monkeypatch.setitem(server.referee.core.store.guilds.change_entries.__globals__, "MAX_ENTRIES", 2)
    await lexicon(server, "add", term="first")
    assert "Nothing was added" in said(await lexicon(server, "import", file=("terms.txt", b"second\nthird")))
    await server.restart()
    assert (await context(server)).entries == (Entry("first"),)


async def test_terms_are_suggested_from_dismissed_cases(server):
    await server.say(f"{UNSURE} grimjaw")
    assert "no game term yet" in said(await lexicon(server, "suggest"))
    await server.press("Dismiss")
    assert said(await lexicon(server, "suggest")).splitlines()[1:-1] == [
        "**grimjaw**: 1 case, such as case 1"
    ]
