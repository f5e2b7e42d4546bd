"""The six classes, in GameTox's order."""

from enum import StrEnum


class Label(StrEnum):
    NON_TOXIC = "non_toxic"
    INSULT = "insult"
    OFFENSIVE = "offensive"
    HATE = "hate"
    THREAT = "threat"
    EXTREMISM = "extremism"

    @property
    def severe(self) -> bool:
        return self in SEVERE

    @property
    def display(self) -> str:
        """The name that moderators see."""
        return _DISPLAY[self]


LABELS = tuple(Label)
MILD = LABELS[:3]
SEVERE = LABELS[3:]
_DISPLAY = dict(
    zip(
        LABELS,
        ("Non-toxic", "Insults", "Other Offensive", "Hate & Harassment", "Threats", "Extremism"),
        strict=True,
    )
)

# Models have a seventh output for distress. It is no class: it counts as non_toxic and raises a flag.
SELF_HARM = len(LABELS)
OUTPUTS = len(LABELS) + 1
