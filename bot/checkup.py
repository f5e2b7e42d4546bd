"""What stands in the bot's way in a guild, and how to mend each thing."""

from collections.abc import Iterator, Sequence

import discord

from chatref.bot.api import permission_name
from chatref.bot.settings import GuildSettings

PORTAL = "https://discord.com/developers/applications"
PERMISSIONS = discord.Permissions(
    read_messages=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
    manage_messages=True,
    manage_threads=True,
    moderate_members=True,
    kick_members=True,
    ban_members=True,
)


def invite_url(application_id: int) -> str:
    return discord.utils.oauth_url(application_id, permissions=PERMISSIONS)


def missing_permissions(guild: discord.Guild) -> list[str]:
    return [permission_name(flag) for flag, lacking in PERMISSIONS & ~guild.me.guild_permissions if lacking]


def problems(guild: discord.Guild, settings: GuildSettings, application_id: int) -> Iterator[str]:
    if missing := missing_permissions(guild):
        yield (
            f"Chatref lacks {', '.join(missing)}. Give these to its role in Server Settings, Roles, or "
            f"[invite it again]({invite_url(application_id)})."
        )
    yield from _review_channel(guild, settings)
    yield from _roles(guild, settings)
    watched = [
        channel
        for channel in guild.channels
        if not isinstance(channel, discord.CategoryChannel)
        and channel.id != settings.review_channel
        and not {channel.id, channel.category_id} & set(settings.exempt_channels)
    ]
    if unread := [c for c in watched if not c.permissions_for(guild.me).read_messages]:
        yield f"Chatref cannot read {_some(unread)}. Give it View Channel there, or use `/chatref exempt`."
    locked = [c for c in watched if c not in unread and not c.permissions_for(guild.me).manage_messages]
    if locked and guild.me.guild_permissions.manage_messages:
        yield f"Chatref cannot delete in {_some(locked)}. Give it Manage Messages there."
    if not settings.contact:
        yield "A banned member may be unable to press Appeal. Set `contact` to an e-mail address or a form."


def _review_channel(guild: discord.Guild, settings: GuildSettings) -> Iterator[str]:
    channel = guild.get_channel(settings.review_channel or 0)
    if channel is None:
        yield "There is no review channel, so nobody sees the cards. Set `channel` to a private one."
        return
    allowed = channel.permissions_for(guild.me)
    if lacking := [f for f in ("read_messages", "send_messages", "embed_links") if not getattr(allowed, f)]:
        names = ", ".join(map(permission_name, lacking))
        yield f"Chatref cannot post in {channel.mention}. Give it {names} in that channel's permissions."
    readers = [role for role in guild.roles if channel.permissions_for(role).read_messages]
    if guild.default_role in readers:
        yield f"Everyone can read {channel.mention}. Make it private: deny View Channel to @everyone."
    elif others := [role for role in readers if not _staff(role, settings)]:
        yield f"{_some(others)} can read {channel.mention} too. Unless they are staff, deny View Channel."
    roles = [role for role in guild.roles if role.id in settings.moderator_roles]
    if shut_out := [role for role in roles if role not in readers]:
        yield f"{_some(shut_out)} cannot read {channel.mention}. Give them View Channel there."
    if not allowed.mention_everyone and (silent := [role for role in roles if not role.mentionable]):
        yield f"Pages cannot reach {_some(silent)}. Give Chatref Mention All Roles in {channel.mention}."


def _roles(guild: discord.Guild, settings: GuildSettings) -> Iterator[str]:
    if not any(guild.get_role(role) for role in settings.moderator_roles):
        yield "There is no moderator role to page. Set `moderators`."
    above = [
        role
        for role in guild.roles
        if role >= guild.me.top_role
        and role not in guild.me.roles
        and role.id not in settings.exempt_roles
        and not _staff(role, settings)
    ]
    if above:
        yield (
            f"Chatref cannot time out members who have {_some(above)}. "
            "Drag its role above these in Server Settings, Roles."
        )


def _staff(role: discord.Role, settings: GuildSettings) -> bool:
    powers = role.permissions
    trusted = powers.administrator or powers.manage_guild or powers.moderate_members
    return (
        trusted or role.is_bot_managed() or role in role.guild.me.roles or role.id in settings.moderator_roles
    )


def _some(things: Sequence[discord.Role | discord.abc.GuildChannel]) -> str:
    shown = ", ".join(thing.mention for thing in things[:8])
    return shown if len(things) <= 8 else f"{shown} and {len(things) - 8} more"
