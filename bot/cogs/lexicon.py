"""`/lexicon`: a guild's game packs, and its own game terms, allow entries and deny entries."""

import asyncio
import io
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import discord
from discord import app_commands
from discord.ext import commands

from chatref.bot import access
from chatref.bot.cogs.base import CLASSES, RefereeCog, answers, choices, reply, think
from chatref.bot.cogs.setup import find_pack
from chatref.bot.posts import storable
from chatref.bot.store.guilds import fold
from chatref.bot.suggestions import suggest_terms
from chatref.bot.views import explanation
from chatref.bot.views.text import DESCRIPTION_LIMIT, add_section, lines, plural, quote
from chatref.engine.entry_files import MAX_ENTRIES, MAX_FILE_BYTES, dump_entries, parse_entries
from chatref.engine.errors import ChatrefError
from chatref.engine.labels import Label
from chatref.engine.lexicons import ALWAYS_ON
from chatref.engine.request import MAX_TERM_LENGTH, Entry, EntryKind

Term = app_commands.Range[str, 1, MAX_TERM_LENGTH]

_PAGE = 15
_KINDS = "game: a name from your game. allow: harmless here. deny: never allowed here"


@app_commands.guild_only()
class LexiconCog(
    RefereeCog,
    commands.GroupCog,
    name="Chatref lexicon",
    group_name="lexicon",
    group_description="This server's game terms, allow entries and deny entries",
):
    @app_commands.command(description="Add a game term, an allow entry or a deny entry")
    @app_commands.rename(label="class")
    @app_commands.describe(term="A word or phrase", kind=_KINDS, label="The class of a deny entry")
    @app_commands.choices(label=CLASSES)
    @answers
    async def add(
        self,
        interaction: discord.Interaction,
        term: Term,
        kind: EntryKind | None = None,
        label: str | None = None,
    ) -> None:
        await think(interaction)
        caller = await access.moderator(self.core, interaction)
        entry = _entry(term, kind, label)
        await self._change(caller, f"added {_shown(entry)} to the lexicon.", [entry])
        await reply(
            interaction,
            f"Added {_shown(entry)}. It applies from the next message.{await self._warning([entry])}",
        )

    @app_commands.command(description="Remove one of this server's entries")
    @answers
    async def remove(self, interaction: discord.Interaction, term: Term) -> None:
        await think(interaction)
        caller = await access.moderator(self.core, interaction)
        entry = next((e for e in caller.rules.context.entries if fold(e.term) == fold(term)), None)
        if entry is None:
            raise ChatrefError(
                f"This server has no entry {quote(term, limit=250)}. For a pack, use `/lexicon disable`."
            )
        await self._change(caller, f"removed {_shown(entry)} from the lexicon.", remove=term)
        await reply(interaction, f"Removed {_shown(entry)}.")

    @app_commands.command(name="list", description="The packs that are on, and this server's entries")
    @answers
    async def show(
        self,
        interaction: discord.Interaction,
        kind: EntryKind | None = None,
        page: app_commands.Range[int, 1] = 1,
    ) -> None:
        await think(interaction)
        context = (await access.moderator(self.core, interaction)).rules.context
        entries = [entry for entry in context.entries if kind in (None, entry.kind)]
        listed = lines(map(_shown, entries[(page - 1) * _PAGE : page * _PAGE]), DESCRIPTION_LIMIT)
        title = f"Entries: {len(entries):,} (page {page} of {max(1, -(-len(entries) // _PAGE))})"
        embed = discord.Embed(title=title, description=listed or "None. Add one with `/lexicon add`.")
        on = (ALWAYS_ON, *context.games)
        packs = self.core.lexicons.packs.items()
        add_section(
            embed,
            "Packs",
            (f"{quote(p.name, limit=100)}: **{'on' if k in on else 'off'}**" for k, p in packs),
        )
        await reply(interaction, embed=embed)

    @app_commands.command(description="Switch on a game's pack")
    @answers
    async def enable(self, interaction: discord.Interaction, pack: str) -> None:
        await self._switch(interaction, pack, on=True)

    @app_commands.command(description="Switch off a game's pack")
    @answers
    async def disable(self, interaction: discord.Interaction, pack: str) -> None:
        await self._switch(interaction, pack, on=False)

    @app_commands.command(
        description="A message's verdict before and after a change, without making the change"
    )
    @app_commands.rename(label="class")
    @app_commands.describe(
        text="A message to try",
        term="An entry to add, or one of yours to remove",
        kind=_KINDS,
        label="The class of a deny entry",
        pack="A pack to switch on or off",
    )
    @app_commands.choices(label=CLASSES)
    @answers
    async def test(
        self,
        interaction: discord.Interaction,
        text: app_commands.Range[str, 1, 4_000],
        term: Term | None = None,
        kind: EntryKind | None = None,
        label: str | None = None,
        pack: str | None = None,
    ) -> None:
        await think(interaction)
        rules = (await access.moderator(self.core, interaction)).rules
        before = after = rules.context
        changes = []
        if term:
            others = tuple(entry for entry in before.entries if fold(entry.term) != fold(term))
            if len(others) < len(before.entries) and not (kind or label):
                after = replace(after, entries=others)
                changes.append(f"removing {quote(term, limit=250)}")
            else:
                after = replace(after, entries=(*others, entry := _entry(term, kind, label)))
                changes.append(f"adding {_shown(entry)}")
        if pack:
            key = self._pack(pack)
            after = replace(after, games=tuple(sorted(set(before.games) ^ {key})))
            changes.append(f"switching {key} {'off' if key in before.games else 'on'}")
        if not changes:
            before = replace(before, games=(), entries=())
        request = rules.request(storable(text), thorough=True)
        verdicts = await self.core.judges.ask(replace(request, guild=before), replace(request, guild=after))
        change = " and ".join(changes) or "this server's packs and entries"
        embed = discord.Embed(
            title="Lexicon test", description=f"> {quote(text, limit=900)}\nBefore and after {change}."
        )
        for name, verdict in zip(("Before", "After"), verdicts, strict=True):
            add_section(embed, name, explanation.summary(verdict, rules))
        await reply(interaction, embed=embed.set_footer(text="Nothing has been changed."))

    @app_commands.command(name="import", description="Add entries from a file: one term a line, CSV or YAML")
    @app_commands.describe(file=f"At most {MAX_FILE_BYTES // 1_000_000} MB and {MAX_ENTRIES:,} entries")
    @answers
    async def import_file(self, interaction: discord.Interaction, file: discord.Attachment) -> None:
        await think(interaction)
        caller = await access.moderator(self.core, interaction)
        if file.size > MAX_FILE_BYTES:
            raise ChatrefError(f"The file is over {MAX_FILE_BYTES // 1_000_000} MB. Nothing was imported.")
        try:
            entries = await asyncio.to_thread(parse_entries, await file.read(), file.filename)
        except ChatrefError as error:
            problems = (quote(line, limit=400) for line in str(error).splitlines())
            raise ChatrefError(lines(["Nothing was imported.", *problems], 1_800)) from None
        count = f"{len(entries):,} {'entry' if len(entries) == 1 else 'entries'}"
        await self._change(caller, f"imported {count} from {quote(file.filename, limit=200)}.", entries)
        await reply(interaction, f"Imported {count}.{await self._warning(entries)}")

    @app_commands.command(description="This server's entries, as a file that import takes")
    @answers
    async def export(self, interaction: discord.Interaction, format: Literal["yaml", "csv"] = "yaml") -> None:
        await think(interaction)
        entries = (await access.moderator(self.core, interaction)).rules.context.entries
        if not entries:
            raise ChatrefError("This server has no entries of its own yet.")
        data = await asyncio.to_thread(dump_entries, entries, format)
        await reply(
            interaction,
            file=discord.File(io.BytesIO(data), f"lexicon.{'yml' if format == 'yaml' else 'csv'}"),
        )

    @app_commands.command(description="Likely game terms, from the cases that moderators dismissed")
    @answers
    async def suggest(self, interaction: discord.Interaction) -> None:
        await think(interaction)
        caller = await access.moderator(self.core, interaction)
        found = await suggest_terms(self.core, caller.guild.id, caller.rules)
        if not found:
            raise ChatrefError("The dismissed cases suggest no game term yet.")
        listed = [
            f"**{quote(s.term, limit=150)}**: {plural(len(s.cases), 'case')}, such as case {s.cases[0]}"
            for s in found
        ]
        embed = discord.Embed(title="Suggested game terms", description=lines(listed, DESCRIPTION_LIMIT))
        await reply(
            interaction, embed=embed.set_footer(text="Try one with /lexicon test, then use /lexicon add.")
        )

    @remove.autocomplete("term")
    @test.autocomplete("term")
    async def _complete_term(
        self, interaction: discord.Interaction, typed: str
    ) -> list[app_commands.Choice[str]]:
        try:
            entries = (await access.moderator(self.core, interaction)).rules.context.entries
        except ChatrefError:
            return []
        return choices(((entry.term, entry.term) for entry in entries), typed)

    @enable.autocomplete("pack")
    @disable.autocomplete("pack")
    @test.autocomplete("pack")
    async def _complete_pack(
        self, interaction: discord.Interaction, typed: str
    ) -> list[app_commands.Choice[str]]:
        return choices(
            ((pack.name, key) for key, pack in self.core.lexicons.packs.items() if key != ALWAYS_ON), typed
        )

    def _pack(self, name: str) -> str:
        if (key := find_pack(self.core.lexicons, name)) == ALWAYS_ON:
            raise ChatrefError("The general gaming pack is always on.")
        return key

    async def _switch(self, interaction: discord.Interaction, name: str, *, on: bool) -> None:
        await think(interaction)
        games = set((await access.moderator(self.core, interaction)).rules.settings.games)
        key = self._pack(name)
        state = "on" if on else "off"
        if (key in games) != on:
            await self.log_change(
                interaction, f"switched {state} the {key} pack.", games=sorted(games ^ {key})
            )
        await reply(interaction, f"{quote(self.core.lexicons.packs[key].name, limit=100)} is {state}.")

    async def _change(
        self, caller: access.Caller, summary: str, add: Sequence[Entry] = (), remove: str = ""
    ) -> None:
        await self.core.guilds.change_entries(caller.guild.id, caller.member.id, summary, add, remove)
        self.referee.board.tell(caller.guild.id, f"{caller.member.mention} {summary}")

    async def _warning(self, entries: Sequence[Entry]) -> str:
        slurs = await asyncio.to_thread(
            lambda: [e.term for e in entries if e.kind != "deny" and self.core.lexicons.is_slur(e.term)]
        )
        if not slurs:
            return ""
        return (
            f"\n⚠ Warning: known slur: {quote(', '.join(slurs), limit=600)}. "
            "As a game term or an allow entry it may let abuse through. `/lexicon remove` takes it out."
        )


def _entry(term: str, kind: EntryKind | None, label: str | None) -> Entry:
    kind = kind or ("deny" if label else "game")
    if (kind == "deny") != bool(label):
        raise ChatrefError("A deny entry needs a class, and no other entry takes one.")
    return Entry(" ".join(storable(term).split()), kind, Label(label) if label else None)


def _shown(entry: Entry) -> str:
    kind = f"deny, {entry.label.display}" if entry.kind == "deny" and entry.label else entry.kind
    return f"**{quote(entry.term, limit=220)}** ({kind})"
