"""Cron lines as cron reads them. APScheduler's own reader takes weekday 0 for Monday."""

import re
from datetime import datetime, timedelta
from typing import Any

from apscheduler.triggers.combining import OrTrigger
from apscheduler.triggers.cron import CronTrigger

_DAYS = ("sun", "mon", "tue", "wed", "thu", "fri", "sat")
_DAY_RANGE = re.compile(r"([0-7])(?:-([0-7]))?(?:/([1-7]))?")


def trigger(line: str) -> Any:
    """An APScheduler trigger in UTC. Raises ValueError."""
    if len(fields := line.lower().split()) != 5:
        raise ValueError('write five cron fields, such as "0 4 * * sun"')
    minute, hour, day, month, weekday = fields
    days = {"day": day, "day_of_week": _weekdays(weekday)}
    shared = {"minute": minute, "hour": hour, "month": month, "timezone": "UTC"}
    if day.startswith("*") or weekday.startswith("*"):
        return CronTrigger(**shared, **days)
    return OrTrigger([CronTrigger(**shared, **{name: value}) for name, value in days.items()])


def next_after(line: str, moment: datetime) -> datetime | None:
    found: datetime | None = trigger(line).get_next_fire_time(None, moment + timedelta(microseconds=1))
    return found


def _weekdays(field: str) -> str:
    numbered = field.replace("*", "0-6").replace("-sun", "-7")
    for number, name in enumerate(_DAYS):
        numbered = numbered.replace(name, str(number))
    names = set()
    for part in numbered.split(","):
        match = _DAY_RANGE.fullmatch(part)
        if not match or match[1] > (match[2] or "7"):
            raise ValueError(f"{field!r} is not a weekday, or a range of them")
        last = match[2] or ("7" if match[3] else match[1])
        names |= {_DAYS[number % 7] for number in range(int(match[1]), int(last) + 1, int(match[3] or 1))}
    return ",".join(sorted(names))
