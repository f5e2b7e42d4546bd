from datetime import timedelta

import pytest

from chatref.engine.labels import Label
from tests.bot.harness import EXTREMISM, HATE, THREAT, UNSURE, Server, buttons, said, text_of

HOUR = timedelta(hours=1)


async def appeal(server, text=THREAT):
    await server.say(text)
    user = server.member.user
    return await user.submit_modal(
        await user.click(server.dms()[0], label="Appeal"), {"statement": "It was a *quote*."}
    )


async def test_an_appeal_from_the_notice_reaches_the_moderators_once(server):
    assert "with the moderators" in said(await appeal(server))
    assert r"It was a \*quote\*." in text_of(server.card())
    assert buttons(server.card()) == ["Uphold", "Reduce", "Overturn", "Explain"]
    assert server.notes()[-1] == f"Case 1 has been appealed. {server.card().jump_url}"
    assert "one appeal" in said(await server.member.user.click(server.dms()[0], label="Appeal"))


@pytest.mark.parametrize(
    ("button", "fields", "timeout", "label", "told"),
    [
        ("Uphold", {}, 24 * HOUR, Label.EXTREMISM, "decision stands"),
        ("Reduce", {"timeout": "2h"}, 2 * HOUR, Label.EXTREMISM, "timed out for 2 hours"),
        ("Reduce", {}, None, Label.EXTREMISM, "This is a warning"),
        ("Overturn", {}, None, Label.NON_TOXIC, "overturned"),
    ],
)
async def test_the_member_is_told_the_outcome_and_the_reason(server, button, fields, timeout, label, told):
    await appeal(server, EXTREMISM)
    await server.press(button, reason="We read it twice.", **fields)
    assert server.timeout() == timeout
    assert told in text_of(server.dms()[-1])
    assert "We read it twice." in text_of(server.dms()[-1])
    (stored,) = await server.referee.core.store.labels.all()
    assert (stored.label, stored.source, stored.moderator_id) == (label, "appeal", server.mod.id)
    assert (await server.case()).strike == (button != "Overturn")


@pytest.mark.parametrize(("timeout", "message"), [("2h", "less than 1h"), ("soon", "written like 10m")])
async def test_a_reduction_must_reduce(server, timeout, message):
    await appeal(server)
    assert message in said(await server.press("Reduce", reason="Kindly meant.", timeout=timeout))
    assert (await server.case()).under_appeal


async def test_reducing_a_warning_removes_its_strike(server):
    await appeal(server, HATE)
    await server.press("Reduce", reason="Only just.")
    assert not (await server.case()).strike


async def test_a_reduced_timeout_can_still_be_undone(server):
    await appeal(server)
    await server.press("Reduce", reason="A first time.", timeout="10m")
    await server.press("Undo")
    assert server.timeout() is None


async def test_the_command_works_in_dms_across_guilds(server):
    elsewhere, user = await Server(server.env, "Elsewhere").enforce(), server.member.user
    await server.say(THREAT)
    await elsewhere.say(HATE, elsewhere.guild.add_member(user))
    assert "several servers" in said(await user.slash("appeal", case="1"))

    (choice,) = await user.autocomplete("appeal", "case", "elsew")
    dialog = await user.slash("appeal", case=choice["value"])
    await server.restart()
    await user.submit_modal(dialog, {"statement": "Sorry."})
    assert ((await server.case()).appeal, (await elsewhere.case()).appeal.statement) == (None, "Sorry.")


async def test_only_ones_own_punishment_can_be_appealed(server):
    await server.say(THREAT)
    await server.say(UNSURE, server.other)
    for case in ("1", "2", f"{server.guild.id}/1", "99"):
        assert "no such case" in said(await server.other.user.slash("appeal", case=case, statement="Let me."))


async def test_nobody_decides_their_own_appeal(server):
    await server.say(HATE, server.mod)
    await server.mod.user.slash("appeal", statement="I am staff.")
    assert "own case" in said(await server.press("Overturn", reason="I agree with me."))


async def test_a_decision_after_the_appeal_replaces_its_outcome(server):
    await appeal(server)
    await server.press("Overturn", reason="Harmless.")
    await server.press("Relabel", label=["hate"])
    assert "overturned" not in text_of(server.dms()[-1]) + server.card().embeds[0].title
    assert "Hate & Harassment" in text_of(server.dms()[-1])
