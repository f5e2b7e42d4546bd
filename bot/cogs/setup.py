"""`/chatref setup`, `mode`, `exempt` and `log`."""

from typing import Any

import discord
from discord import app_commands

from chatref.bot import access, checkup
from chatref.bot.cogs.base import CLASSES, RefereeCog, answers, choices, reply, think
from chatref.bot.settings import OFFENCES, Mode
from chatref.bot.views import overview
from chatref.bot.views.text import DESCRIPTION_LIMIT, lines, moment, quote
from chatref.engine.errors import ChatrefError
from chatref.engine.labels import Label
from chatref.engine.lexicons import ALWAYS_ON, Lexicons

MAX_MODERATOR_ROLES = 20
_LOG_PAGE = 10


def find_pack(lexicons: Lexicons, name: str) -> str:
    """A pack's key, from its key or its display name."""
    for key, pack in lexicons.packs.items():
        if name.strip().casefold() in (key, pack.name.casefold()):
            return key
    raise ChatrefError(
        f"There is no pack called {quote(name, limit=100)}. There are: {', '.join(lexicons.packs)}."
    )


def _toggled(ids: tuple[int, ...], chosen: int, *, remove: bool = False) -> tuple[int, ...]:
    others = tuple(known for known in ids if known != chosen)
    return others if remove else (*others, chosen)


class SetupCommands(RefereeCog):
    @app_commands.command(description="Choose the review channel, moderators and games, and check the server")
    @app_commands.describe(
        channel="The private channel for cards",
        moderators="Add a role that can decide cases and is paged",
        games="Your games, with commas between, or none",
        contact="How a banned member can reach you: an e-mail address or a form",
        remove_moderators="Remove a moderator role",
    )
    @answers
    async def setup(
        self,
        interaction: discord.Interaction,
        channel: discord.TextChannel | None = None,
        moderators: discord.Role | None = None,
        games: str | None = None,
        contact: app_commands.Range[str, 1, 200] | None = None,
        remove_moderators: discord.Role | None = None,
    ) -> None:
        await think(interaction)
        caller = await access.manager(self.core, interaction)
        fields: dict[str, Any] = {}
        said = []
        if channel:
            fields["review_channel"] = channel.id
            said.append(f"set the review channel to {channel.mention}")
        roles = tuple(role for role in caller.rules.settings.moderator_roles if caller.guild.get_role(role))
        if moderators:
            if moderators.is_default() or len(roles) >= MAX_MODERATOR_ROLES:
                raise ChatrefError(f"Pick up to {MAX_MODERATOR_ROLES} moderator roles, and not @everyone.")
            roles = fields["moderator_roles"] = _toggled(roles, moderators.id)
            said.append(f"added the moderator role {moderators.mention}")
        if remove_moderators:
            fields["moderator_roles"] = _toggled(roles, remove_moderators.id, remove=True)
            said.append(f"removed the moderator role {remove_moderators.mention}")
        if games:
            named = [name for name in games.split(",") if name.strip().casefold() not in ("", "none")]
            fields["games"] = sorted({find_pack(self.core.lexicons, name) for name in named} - {ALWAYS_ON})
            said.append(f"set the games to {', '.join(fields['games']) or 'none'}")
        if contact:
            fields["contact"] = contact.strip()
            said.append(f"set the contact to {quote(contact, limit=400)}")
        if fields:
            await self.log_change(interaction, f"{'; '.join(said)}.", **fields)
        rules = await self.core.guilds.rules(caller.guild.id)
        names = [self.core.lexicons.packs[game].name for game in (ALWAYS_ON, *rules.context.games)]
        problems = list(checkup.problems(caller.guild, rules.settings, interaction.application_id))
        await reply(interaction, embed=overview.setup(rules.settings, names, problems))

    @setup.autocomplete("games")
    async def _complete_games(
        self, interaction: discord.Interaction, typed: str
    ) -> list[app_commands.Choice[str]]:
        *chosen, last = (name.strip() for name in typed.split(","))
        packs = self.core.lexicons.packs
        offered = [
            k
            for k in packs
            if k not in (ALWAYS_ON, *chosen) and last.casefold() in f"{k} {packs[k].name}".casefold()
        ]
        return choices(((", ".join([*chosen, packs[k].name]), ", ".join([*chosen, k])) for k in offered), "")

    @app_commands.command(description="Shadow (cards only), enforce or paused, for every class or for one")
    @app_commands.rename(label="class")
    @app_commands.describe(mode="Leave out to see the present modes", label="Default: every class")
    @app_commands.choices(label=CLASSES)
    @answers
    async def mode(
        self, interaction: discord.Interaction, mode: Mode | None = None, label: str | None = None
    ) -> None:
        await think(interaction)
        caller = await (access.manager if mode else access.moderator)(self.core, interaction)
        settings = caller.rules.settings
        if mode:
            if mode == "enforce" and not caller.guild.get_channel(settings.review_channel or 0):
                raise ChatrefError(
                    "Choose a review channel with `/chatref setup` first, so that you see what is done."
                )
            modes = settings.modes | dict.fromkeys([Label(label)] if label else OFFENCES, mode)
            which = Label(label).display if label else "every class"
            await self.log_change(interaction, f"set {which} to {mode}.", modes=modes)
            settings = (await self.core.guilds.rules(caller.guild.id)).settings
        await reply(
            interaction, embed=discord.Embed(title="Mode", description="\n".join(overview.modes(settings)))
        )

    @app_commands.command(description="Exempt a role, channel or category, or list the exemptions")
    @app_commands.describe(channel="A channel, forum or category", remove="End the exemption")
    @answers
    async def exempt(
        self,
        interaction: discord.Interaction,
        role: discord.Role | None = None,
        channel: discord.abc.GuildChannel | None = None,
        remove: bool = False,
    ) -> None:
        await think(interaction)
        caller = await (access.manager if role or channel else access.moderator)(self.core, interaction)
        settings, fields = caller.rules.settings, {}
        if role:
            if role.is_default() and not remove:
                raise ChatrefError("To exempt everyone, use `/chatref mode paused`.")
            fields["exempt_roles"] = _toggled(settings.exempt_roles, role.id, remove=remove)
        if channel:
            fields["exempt_channels"] = _toggled(settings.exempt_channels, channel.id, remove=remove)
        if fields:
            named = " and ".join(thing.mention for thing in (role, channel) if thing)
            await self.log_change(
                interaction, f"{'stopped exempting' if remove else 'exempted'} {named}.", **fields
            )
        await reply(
            interaction, embed=overview.exemptions((await self.core.guilds.rules(caller.guild.id)).settings)
        )

    @app_commands.command(description="Who changed which setting, newest first")
    @answers
    async def log(
        self, interaction: discord.Interaction, page: app_commands.Range[int, 1, 10_000] = 1
    ) -> None:
        await think(interaction)
        caller = await access.moderator(self.core, interaction)
        changes = await self.core.store.guilds.changes(caller.guild.id, _LOG_PAGE, (page - 1) * _LOG_PAGE)
        listed = lines(
            (f"{moment(c.made_at)} <@{c.moderator_id}> {c.summary}" for c in changes), DESCRIPTION_LIMIT
        )
        await reply(
            interaction, embed=discord.Embed(title=f"Changes, page {page}", description=listed or "None.")
        )
