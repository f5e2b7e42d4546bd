"""Who may do what. It is checked at every command and press, because roles change and cards outlive them."""

from dataclasses import dataclass

import discord

from chatref.bot.api import RefusedError
from chatref.bot.core import Core
from chatref.bot.guilds import Rules
from chatref.engine.errors import ChatrefError


@dataclass(frozen=True, slots=True)
class Caller:
    guild: discord.Guild
    member: discord.Member
    rules: Rules

    @property
    def manages(self) -> bool:
        return self.member.guild_permissions.manage_guild

    @property
    def moderates(self) -> bool:
        """Until the guild picks its moderator roles, whoever can time members out is a moderator."""
        if roles := self.rules.settings.moderator_roles:
            return self.manages or any(self.member.get_role(role) for role in roles)
        return self.manages or self.member.guild_permissions.moderate_members


async def caller(core: Core, interaction: discord.Interaction) -> Caller:
    guild = core.bot.get_guild(interaction.guild_id or 0)
    if guild is None or not isinstance(interaction.user, discord.Member):
        raise ChatrefError("Use this in a server that Chatref is in.")
    return Caller(guild, interaction.user, await core.guilds.rules(guild.id))


async def moderator(core: Core, interaction: discord.Interaction) -> Caller:
    found = await caller(core, interaction)
    if not found.moderates:
        raise ChatrefError("Only this server's moderators can do that.")
    return found


async def manager(core: Core, interaction: discord.Interaction) -> Caller:
    found = await caller(core, interaction)
    if not found.manages:
        raise ChatrefError("Changing Chatref's settings needs the Manage Server permission.")
    return found


async def fetch_message(core: Core, reader: Caller, channel_id: int, message_id: int) -> discord.Message:
    """Fetch a message only if the reader could open it themselves."""
    closed = ChatrefError("That message does not exist, or is in a channel that you or Chatref cannot read.")
    guild = reader.guild
    try:
        channel = await core.api.channel(guild, channel_id)
        if channel.guild.id != guild.id or isinstance(
            channel, discord.ForumChannel | discord.CategoryChannel
        ):
            raise closed
        for permissions in (channel.permissions_for(reader.member), channel.permissions_for(guild.me)):
            if not (permissions.read_messages and permissions.read_message_history):
                raise closed
        sees_threads = channel.permissions_for(reader.member).manage_threads
        if isinstance(channel, discord.Thread) and channel.is_private() and not sees_threads:
            await channel.fetch_member(reader.member.id)
        return await core.api.call(guild.id, "read", lambda: channel.fetch_message(message_id))
    except (RefusedError, discord.HTTPException, discord.ClientException):
        raise closed from None
