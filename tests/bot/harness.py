"""A simulated server with the real bot in it, and a scripted engine."""

import threading
from datetime import timedelta

import discord
from discord.ext import commands

from chatref.bot import install
from chatref.bot.judges import Judges
from chatref.engine.labels import Label
from chatref.engine.verdict import Certainty, Flag, Step, Verdict

THREAT = "i will find you"
HATE = "vermin like you"
EXTREMISM = "join the purge"
LIKELY = "watch your back"
UNSURE = "see you outside"
INSULT = "noob"
SELF_HARM = "i want to end it"

SCRIPT = {
    EXTREMISM: (Label.EXTREMISM, Certainty.SURE),
    THREAT: (Label.THREAT, Certainty.SURE),
    "kill yourself": (Label.THREAT, Certainty.SURE),
    HATE: (Label.HATE, Certainty.SURE),
    LIKELY: (Label.THREAT, Certainty.LIKELY),
    UNSURE: (Label.THREAT, Certainty.UNSURE),
    INSULT: (Label.INSULT, Certainty.SURE),
}


class ScriptedJudge:
    """Finds the phrases above, and honours precedents and a guild's entries as the engine does."""

    def __init__(self, profile="full", version="scripted"):
        self.profile, self.version = profile, version
        self.batches, self.threads = [], set()
        self.error = None

    def judge(self, requests):
        self.threads.add(threading.current_thread())
        self.batches.append(list(requests))
        if self.error:
            raise self.error
        return [self._verdict(request) for request in requests]

    def _verdict(self, request):
        text = request.text.lower()
        entries = [entry for entry in request.guild.entries if entry.term.lower() in text]
        script = {
            entry.term.lower(): (entry.label, Certainty.SURE) for entry in entries if entry.label
        } | SCRIPT
        phrase = next((phrase for phrase in script if phrase in text), "")
        label, certainty = script.get(phrase, (Label.NON_TOXIC, Certainty.NONE))
        if request.precedent:
            label, certainty = request.precedent.label, Certainty.SURE
        if label is Label.NON_TOXIC or any(entry.kind != "deny" for entry in entries):
            label, certainty, phrase = Label.NON_TOXIC, Certainty.NONE, ""
        span = (text.find(phrase), text.find(phrase) + len(phrase))
        trace = (
            Step("ensemble", "scripted_model", "fired", after=label),
            Step("lim", "scripted_rule", "fired" if phrase else "no_match", span=span, words=phrase),
        )
        tags = tuple(
            (word, "C" if word == "grimjaw" else "T" if word in phrase else "O") for word in text.split()
        )
        flags = (Flag.SELF_HARM,) if SELF_HARM in text else ()
        spans = (span,) if phrase else ()
        return Verdict(
            label, 0.97, {label: 0.97}, certainty, self.version, self.profile, flags, trace, spans, tags
        )


class HostBot(commands.Bot):
    """Someone else's bot, with only the intents that Chatref asks for."""

    def __init__(self, config, judges):
        intents = discord.Intents(guilds=True, guild_messages=True, message_content=True)
        super().__init__("!", intents=intents, max_messages=None)
        self.config, self.judges, self.ahead = config, judges, timedelta()

    async def setup_hook(self):
        self.referee = await install(
            self, self.config, judges=self.judges, clock=lambda: discord.utils.utcnow() + self.ahead
        )
        await self.tree.sync()

    async def on_message(self, message):
        pass


def text_of(message):
    parts = [message.content]
    for embed in message.embeds:
        parts += [
            embed.title,
            embed.description,
            *(f"{f.name}: {f.value}" for f in embed.fields),
            embed.footer.text,
        ]
    return "\n".join(part for part in parts if part)


def answer(result):
    """The reply to an interaction, which must be private."""
    message = [result.response, *result.followups][-1]
    assert message.ephemeral
    return message


def said(result):
    return text_of(answer(result))


def buttons(message):
    return [item.label for row in message.components for item in row.children]


class Server:
    def __init__(self, env, name="Tanks"):
        self.env = env
        self.guild = env.create_guild(name)
        self.role = self.guild.create_role(
            "Mods", permissions=discord.Permissions(ban_members=True), mentionable=True
        )
        managers = self.guild.create_role("Managers", permissions=discord.Permissions(manage_guild=True))
        self.chat = self.guild.create_text_channel("chat")
        self.review = self.private_channel("review", self.role)
        self.admin = self.join("admin", managers, self.role)
        self.mod, self.member, self.other = (
            self.join("mod", self.role),
            self.join("member"),
            self.join("other"),
        )

    @property
    def referee(self):
        return self.env.bot.referee

    def private_channel(self, name, *readers):
        overwrites = {
            reader: discord.PermissionOverwrite(view_channel=True) for reader in (self.guild.me, *readers)
        }
        overwrites[self.guild.default_role] = discord.PermissionOverwrite(view_channel=False)
        return self.guild.create_text_channel(name, overwrites=overwrites)

    def join(self, name, *roles):
        return self.guild.add_member(self.env.create_user(name), roles=roles)

    async def configure(self, command, **options):
        return said(await self.admin.slash(self.chat, f"chatref {command}", **options))

    async def enforce(self):
        await self.configure("setup", channel=self.review, moderators=self.role, contact="mods@example.org")
        await self.configure("mode", mode="enforce")
        return self

    async def say(self, text, member=None):
        return await (member or self.member).send(self.chat, text)

    async def burst(self, lines):
        """(member, text) pairs that arrive before the bot can answer any."""
        sent = [self.env.backend.create_message(self.chat.id, member.id, text) for member, text in lines]
        await self.env.settle(idle=0.002)
        return sent

    async def press(self, button, number=1, by=None, **fields):
        by = by or self.mod
        result = await by.click(self.card(number), label=button)
        return await by.submit_modal(result, fields) if fields else result

    async def case(self, number=1):
        return await self.referee.core.store.cases.get(self.guild.id, number)

    def cards(self):
        return [
            message for message in self.review.history() if message.embeds and not message.flags.ephemeral
        ]

    def card(self, number=1):
        (card,) = [card for card in self.cards() if card.embeds[0].title.startswith(f"Case {number}:")]
        return card

    def notes(self):
        """The lines in the review channel that are not cards."""
        return [m.content for m in self.review.history() if not m.embeds and not m.flags.ephemeral]

    def visible(self, channel=None):
        return [m.content for m in (channel or self.chat).history() if not m.flags.ephemeral]

    def dms(self, member=None):
        return [m for m in (member or self.member).user.dm_channel.history() if not m.flags.ephemeral]

    def timeout(self, member=None):
        """How long the member stays timed out."""
        until = self.env.backend.get_member(self.guild.id, (member or self.member).id).timed_out_until
        left = discord.utils.parse_time(until) - self.env.now() - self.env.bot.ahead if until else timedelta()
        return timedelta(minutes=round(left / timedelta(minutes=1))) if left > timedelta() else None

    def set_timeout(self, length, member=None):
        """As a moderator would by hand."""
        until = length and (self.env.now() + self.env.bot.ahead + length).isoformat()
        self.env.backend.get_member(self.guild.id, (member or self.member).id).timed_out_until = until

    def wait(self, **length):
        """Move the bot's clock on. Timeouts are ended, because the simulator's own clock stays behind."""
        self.env.bot.ahead += timedelta(**length)
        for member in self.env.backend.get_guild(self.guild.id).members.values():
            member.timed_out_until = None

    async def sweep(self):
        with self.env.time_context():
            await self.referee.sweeps.run()
            await self.referee.core.tasks.drain(60)
        await self.env.settle(idle=0.002)

    def requests(self, method, path=""):
        return [r for r in self.env.http_requests if r.method == method and path in r.path]

    async def restart(self):
        old = self.env.bot
        await old.close()
        fresh = HostBot(old.config, Judges(old.judges.engines.main, old.judges.engines.lite))
        fresh.ahead = old.ahead
        await self.env.restart_bot(fresh)
