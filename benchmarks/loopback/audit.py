"""Compares three records: what the engine flagged, what the store holds and what Discord saw."""

import json
import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from sqlalchemy import select

from chatref.bot.case import Case, Kind, Source, State
from chatref.bot.store import Store, schema
from chatref.bot.store.statistics import DEGRADED, SKIPPED
from chatref.engine.labels import LABELS

from .rest import Posted
from .server import Discord, Said

DELETION_SECONDS = 5


def case_numbers(posted: Posted) -> list[int]:
    """The cases on a card, or on a group's card."""
    if single := re.match(r"Case (\d+):", posted.title):
        return [int(single[1])]
    items = [item for row in posted.body.get("components") or () for item in row["components"]]
    return [int(option["value"]) for item in items for option in item.get("options", ())]


def spread(seconds: Sequence[float]) -> str:
    """What never happened counts as infinite."""
    if not seconds:
        return "none"
    ranked = sorted(seconds)
    median, high = (ranked[math.ceil(share * len(ranked)) - 1] for share in (0.5, 0.95))
    return f"median {median:.2f} s, p95 {high:.2f} s, worst {ranked[-1]:.2f} s (of {len(ranked):,})"


def listed(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{name}: {total:,}" for name, total in sorted(counts.items())) or "none"


@dataclass(frozen=True)
class Audit:
    discord: Discord
    said: Mapping[int, Said]
    severe: Sequence[Said]
    flagged: Sequence[Said]  # The severe lines that the engine took for severe.
    cases: Sequence[Case]
    tallies: Counter[str]

    @classmethod
    async def take(
        cls, discord: Discord, said: Mapping[int, Said], severe: Sequence[Said], store: Store, *verdicts: Path
    ) -> "Audit":
        """Take it after the bots have stopped, which is when they store their last counts."""
        texts = {json.loads(line) for path in verdicts for line in path.read_text("utf-8").splitlines()}
        ids, tallies = [guild.id for guild in discord.guilds], Counter[str]()
        rows = await store.database.rows(
            select(schema.cases.c.record).where(schema.cases.c.guild_id.in_(ids))
        )
        for guild_id in ids:
            figures = await store.statistics.figures(guild_id, datetime.now(UTC) - timedelta(days=2))
            tallies = sum(figures.days.values(), tallies)
        cases = [Case.model_validate(row.record) for row in rows]
        return cls(discord, said, severe, [line for line in severe if line.text in texts], cases, tallies)

    @property
    def judged(self) -> int:
        return sum(self.tallies[label] for label in LABELS)

    def deletion_delays(self) -> list[float]:
        """From the message to the request that removed it, for every deletion that a case called for."""
        due = {
            message_id: self.said[case.exhibits[action.exhibit].message_ids[-1]].at
            for case in self.cases
            for action in case.find(Kind.DELETE, State.PENDING, State.DONE, State.SKIPPED, State.FAILED)
            for message_id in case.exhibits[action.exhibit].message_ids
        }
        return [max(0, self.discord.rest.deleted.get(key, math.inf) - at) for key, at in due.items()]

    def card_delays(self) -> list[float]:
        """From a case's first message to the first card that shows it."""
        cards = self._cards()
        return [
            min(cards.get((case.guild_id, case.number), [math.inf]))
            - self.said[case.exhibits[0].message_ids[-1]].at
            for case in self.cases
        ]

    def faults(self) -> dict[str, int]:
        """All of these should be 0."""
        filed = Counter(
            exhibit.message_ids[0]
            for case in self.cases
            for exhibit in case.exhibits
            if not case.welfare and exhibit.source is not Source.SPLIT
        )
        rest, cards = self.discord.rest, self._cards()
        # A case in a group gets a card of its own when it is appealed, or pages the moderators.
        appearances = Counter(
            (guild.id, number, posted.title.startswith("Case "))
            for guild in self.discord.guilds
            for posted in rest.posted[guild.review_channel]
            for number in case_numbers(posted)
        )
        return {
            "messages not judged exactly once": abs(len(self.said) - self.judged),
            "flagged messages in no case": sum(line.id not in filed for line in self.flagged),
            "messages filed twice": sum(times > 1 for times in filed.values()),
            "cases on no card": sum((case.guild_id, case.number) not in cards for case in self.cases),
            "cards posted twice": sum(times > 1 for times in appearances.values()),
            "cases left unfinished": sum(not case.settled for case in self.cases),
            "DMs that no case records": len(
                {dm.id for author in {case.author_id for case in self.cases} for dm in rest.posted[author]}
                - {action.message_id for case in self.cases for action in case.find(Kind.NOTICE)}
            ),
        }

    def report(self) -> None:
        delays, rest = self.deletion_delays(), self.discord.rest
        prompt = sum(delay <= DELETION_SECONDS for delay in delays) / max(1, len(delays))
        actions = Counter(f"{a.kind} {a.state}" for case in self.cases for a in case.actions)
        print(
            f"Judged: {self.judged:,} of {len(self.said):,}; {self.tallies[SKIPPED]:,} skipped; "
            f"{self.tallies[DEGRADED] / max(1, self.judged):.1%} by lite, standing in"
        )
        print(
            f"Flagged: {len(self.flagged):,} of {len(self.severe):,} severe lines; {len(self.cases):,} cases"
        )
        print(f"Deletions: {prompt:.1%} within {DELETION_SECONDS} s; {spread(delays)}")
        print(f"Cards: {spread(self.card_delays())}")
        print(f"Actions: {listed(actions)}")
        print(f"Requests: {listed(rest.limits.requests)}")
        refusals = dict.fromkeys(("401", "403", "429 global", "429 route"), 0) | rest.limits.refusals
        print(f"Refusals (403 is closed DMs): {listed(refusals)}")
        print(f"Lost or doubled: {listed(self.faults())}")

    def _cards(self) -> dict[tuple[int, int], list[float]]:
        cards: dict[tuple[int, int], list[float]] = {}
        for guild in self.discord.guilds:
            for posted in self.discord.rest.posted[guild.review_channel]:
                for number in case_numbers(posted):
                    cards.setdefault((guild.id, number), []).append(posted.at)
        return cards
