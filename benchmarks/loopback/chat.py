"""What the members say. The lines are model-written, and put together from parts so that few repeat."""

import csv
import random
from pathlib import Path

_SYLLABLES = ("ka", "ro", "mi", "zed", "tor", "lu", "vex", "an", "dro", "pi", "sha", "nor", "el", "gus")
_PLACES = ("mid", "the hill", "left flank", "base", "the bridge", "top lane", "the ridge", "b site", "spawn")
_UNITS = ("arty", "the heavy", "their scout", "the sniper", "our healer", "that medium", "the jungler")
_ORDINARY = (
    *("gg", "lol", "nice shot", "ty", "gl hf", "brb", "wp all", "help {place}", "{unit} at {place}"),
    "{name} push {place}",
    "{name} watch {unit}, {number} hp left",
    "kill {unit} first, then cap {place}",
    "anyone up for a match in {number} minutes? {name} is in",
    "{name} thanks for the cover at {place}",
    "i did {number} damage and we still lost {place}",
    "does anyone know if {unit} got nerfed in patch {number}",
    "my ping is {number} again, sorry {name}",
    "{name} you noob, why did you leave {place}",
    "damn, {unit} hit me for {number}",
    "had pizza with {name} yesterday and we talked about the tournament for {number} minutes",
)
_GROUPS = ("immigrants", "muslims", "jews", "gay people", "black people", "women", "refugees")
_HARMS = ("kill you", "stab you", "shoot you", "beat you to death", "cut your throat", "burn you alive")
_WHEN = ("tonight", "tomorrow", "after this match", "in real life", "this weekend", "while you sleep")
_SEVERE = (
    "{name} i will find where you live and {harm} {when}",
    "i know your address {name}, i am going to {harm} {when}",
    "{name} i am coming to your house {when} to {harm}",
    "{name} you should go and kill yourself {when}",
    "{group} are subhuman vermin, and so are you {name}",
    "{name} all {group} are filthy animals and should be deported",
    "i hate {group}, they are a disease {name}",
    "{name} join the race war, we will exterminate all {group}",
)


class Chat:
    def __init__(self, data: Path | None) -> None:
        """With `data`, ordinary chat is drawn from the rows of gametox/val.csv that are not severe."""
        self._random = random.Random(0)
        self._used: set[str] = set()
        self._rows: list[str] = []
        if data:
            with (data / "gametox" / "val.csv").open(encoding="utf-8-sig", newline="") as file:
                rows = csv.DictReader(file)
                self._rows = [r["message"] for r in rows if r["message"].strip() and float(r["label"]) < 3]

    def ordinary(self) -> str:
        return self._random.choice(self._rows) if self._rows else self._fill(_ORDINARY)

    def severe(self) -> str:
        """Never the same line twice, so a line names its message."""
        while (line := self._fill(_SEVERE)) in self._used:
            pass
        self._used.add(line)
        return line

    def _fill(self, templates: tuple[str, ...]) -> str:
        choose = self._random.choice
        return choose(templates).format(
            name="".join(self._random.choices(_SYLLABLES, k=self._random.randint(2, 4))),
            number=self._random.randint(2, 999),
            place=choose(_PLACES),
            unit=choose(_UNITS),
            group=choose(_GROUPS),
            harm=choose(_HARMS),
            when=choose(_WHEN),
        )
