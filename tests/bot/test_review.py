"""Moderators' decisions: buttons, the queue, reports, labels and precedents."""

import asyncio
import io
from datetime import timedelta

import pytest
from PIL import Image

from chatref.bot.case import Status
from chatref.bot.review import OutdatedError, Press
from chatref.engine.labels import Label
from chatref.engine.request import Precedent
from tests.bot.harness import (
    EXTREMISM,
    HATE,
    LIKELY,
    SELF_HARM,
    THREAT,
    UNSURE,
    Server,
    answer,
    buttons,
    said,
    text_of,
)

HOUR = timedelta(hours=1)


async def labels(server):
    return [(row.text, row.label, row.source) for row in await server.referee.core.store.labels.all()]


async def test_confirming_an_unsure_case_applies_the_ladder(server):
    await server.say(UNSURE)
    assert "Timed out the member for 1 hour" in said(await server.press("Confirm"))
    assert (server.visible(), server.timeout(), len(server.dms())) == ([], HOUR, 1)
    assert (await server.case()).strike
    assert f"by {server.mod.mention}" in text_of(server.card())
    assert await labels(server) == [(UNSURE, Label.THREAT, "confirm")]


@pytest.mark.parametrize("text", [THREAT, HATE])
async def test_confirming_a_sure_case_punishes_nobody_twice(server, text):
    await server.say(text)
    before = len(server.requests("PATCH", "/members/"))
    await server.press("Confirm")
    assert (len(server.requests("PATCH", "/members/")), len(server.dms())) == (before, 1)


async def test_dismissing_an_unsure_case_does_not_disturb_the_member(server):
    await server.say(UNSURE)
    await server.press("Dismiss")
    assert (server.visible(), server.dms(), (await server.case()).status) == ([UNSURE], [], Status.DISMISSED)


async def test_undo_lifts_the_timeout_and_the_strike_and_corrects_the_label(server):
    await server.say(THREAT)
    await server.press("Confirm")
    await server.press("Undo")
    assert (server.timeout(), (await server.case()).strike) == (None, False)
    assert "withdrawn" in text_of(server.dms()[-1])
    assert "has been lifted" in text_of(server.dms()[-1])
    assert await labels(server) == [(THREAT, Label.NON_TOXIC, "undo")]
    assert buttons(server.card()) == ["Relabel", "Explain"]


async def test_an_undo_that_fails_says_so_and_can_be_pressed_again(server):
    await server.say(THREAT)
    server.env.inject_error("PATCH", "/guilds/*/members/*", status=403, code=50013)
    assert "Lifting the timeout failed" in said(await server.press("Undo"))
    assert "lifted" not in text_of(server.dms()[-1])
    await server.press("Undo")
    assert server.timeout() is None


@pytest.mark.parametrize(
    ("text", "label", "timeout", "strike"),
    [
        (HATE, "extremism", 24 * HOUR, True),
        (EXTREMISM, "threat", HOUR, True),
        (THREAT, "hate", None, True),
        (THREAT, "insult", None, False),
    ],
)
async def test_relabelling_moves_the_sanction_either_way(server, text, label, timeout, strike):
    await server.say(text)
    await server.press("Relabel", label=[label])
    assert (server.timeout(), (await server.case()).strike, len(server.dms())) == (timeout, strike, 2)
    assert await labels(server) == [(text, label, "relabel")]


async def test_buttons_work_after_a_restart(server):
    await server.say(UNSURE)
    await server.restart()
    await server.press("Confirm")
    assert server.timeout() == HOUR


async def test_buttons_check_who_presses(server):
    await server.say(UNSURE, server.mod)
    assert "own case" in said(await server.press("Dismiss"))
    await server.configure("setup", moderators=server.guild.create_role("New"), remove_moderators=server.role)
    assert "Only this server's moderators" in said(await server.press("Explain"))
    assert (await server.case()).status is Status.OPEN


async def test_two_moderators_at_once_give_one_decision(server):
    await server.say(UNSURE)
    presses = [(server.mod, None, "confirm"), (server.admin, Label.NON_TOXIC, "dismiss")]
    with server.env.time_context():
        first, second = await asyncio.gather(
            *(server.referee.review.label(Press(server.guild.id, 1, 0, m.id), *rest) for m, *rest in presses),
            return_exceptions=True,
        )
    assert (first.status, type(second)) == (Status.CONFIRMED, OutdatedError)
    assert await labels(server) == [(UNSURE, Label.THREAT, "confirm")]


async def test_a_press_on_an_outdated_copy_of_a_card_changes_nothing(server):
    await server.say(UNSURE)
    copy = answer(await server.admin.slash(server.chat, "chatref case", number=1))
    await server.press("Confirm")
    assert "nothing changed" in said(await server.admin.click(copy, label="Dismiss"))
    assert server.timeout() == HOUR


async def test_the_queue_is_by_urgency_and_its_cases_can_be_decided(server):
    missed = await server.say("subtle but nasty")
    await server.other.context_menu(server.chat, "Report to moderators", missed)
    for index, text in enumerate((UNSURE, THREAT, SELF_HARM)):
        await server.say(text, server.join(f"member{index}"))
    queue = answer(await server.mod.slash(server.chat, "chatref queue"))
    assert [line.split("**")[1] for line in queue.embeds[0].description.splitlines()] == ["4", "2", "1"]

    opened = answer(await server.mod.select(queue, ["2"]))
    await server.mod.click(opened, label="Dismiss")
    assert "dismissed" in text_of(opened)
    assert "dismissed" in text_of(server.card(2))


async def test_stale_unsure_cases_expire_but_appeals_do_not(server):
    await server.say(UNSURE)
    await server.say(LIKELY, server.other)
    await server.other.user.slash("appeal", statement="It was about the game.")
    server.wait(days=8)
    await server.sweep()
    assert "expired" in text_of(server.card(1))
    assert "1 case waiting" in said(await server.mod.slash(server.chat, "chatref queue"))


async def test_a_report_opens_one_case_and_a_moderator_gives_it_a_class(server):
    message = await server.say("subtle but nasty")
    for reporter in (server.other, server.other, server.admin):
        assert "Thank you" in said(await reporter.context_menu(server.chat, "Report to moderators", message))
    assert (len(server.cards()), (await server.case()).reporters) == (1, [server.other.id, server.admin.id])
    await server.press("Confirm", label=["hate"])
    assert (server.visible(), await labels(server)) == ([], [("subtle but nasty", Label.HATE, "report")])
    assert server.other.mention not in text_of(server.dms()[0]) + said(
        await server.member.slash(server.chat, "explain", what="1")
    )


@pytest.mark.parametrize("limits", [{"reports_per_hour": 1}])
async def test_reports_are_rate_limited(server):
    first, second = await server.say("one thing"), await server.say("another thing")
    await server.other.context_menu(server.chat, "Report to moderators", first)
    assert "many messages" in said(
        await server.other.context_menu(server.chat, "Report to moderators", second)
    )
    server.wait(hours=1, seconds=1)
    assert "Thank you" in said(await server.other.context_menu(server.chat, "Report to moderators", second))


async def test_labelling_several_messages_of_one_incident_gives_one_strike(server):
    messages = [await server.say(f"this is subtle but nasty, part {n}") for n in (1, 2)]
    assert "Only" in said(await server.other.context_menu(server.chat, "Label message", messages[0]))
    for message in messages:
        await server.mod.submit_modal(
            await server.mod.context_menu(server.chat, "Label message", message), {"label": ["hate"]}
        )
    assert (server.visible(), server.timeout()) == ([], None)
    assert [(await server.case(number)).strike for number in (1, 2)] == [True, False]


async def test_decisions_are_precedents_in_that_guild_until_removed(server):
    elsewhere = await Server(server.env, "Elsewhere").enforce()
    await server.say(THREAT)
    await server.press("Undo")
    await server.say(THREAT, server.other)
    await elsewhere.say(THREAT)
    assert (server.visible(), elsewhere.visible()) == ([THREAT], [])

    assert f"Case 1, **Non-toxic**: {THREAT}" in said(
        await server.mod.slash(server.chat, "chatref precedents")
    )
    assert "0 precedents" in said(await server.mod.slash(server.chat, "chatref precedents", remove=1))
    server.wait(minutes=5)
    await server.say(THREAT, server.other)
    assert server.timeout(server.other) == HOUR


async def test_a_confirmed_message_is_passed_to_the_engine_when_repeated(server, judge):
    await server.say(UNSURE)
    await server.press("Confirm")
    await server.say(f"**{UNSURE.upper()}**!", server.other)
    assert judge.batches[-1][0].precedent == Precedent(Label.THREAT, 1)


async def test_stats_show_volume_precision_and_appeals(server):
    await server.say("good game", server.mod)
    await server.say(UNSURE)
    await server.say(THREAT, server.other)
    await server.press("Confirm", 1)
    await server.other.user.slash("appeal", statement="A line from a film.")
    await server.press("Overturn", 2, reason="So it is.")
    reply = answer(await server.mod.slash(server.chat, "chatref stats", days=7))
    for part in (
        "3 messages judged",
        "**Threats**: 2 messages, 2 cases, precision 50% (1 of 2)",
        "1 overturned",
    ):
        assert part in text_of(reply)
    assert Image.open(io.BytesIO(await reply.attachments[0].read())).format == "PNG"
