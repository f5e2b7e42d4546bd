"""What to ask for: stage A's confused pairs, and stage B's boundaries of the rarest classes."""

import random
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from chatref.engine.labels import Label
from chatref.training.rows import Row

CONFUSION = 0.15
RIVALS = 2
EXAMPLES = 8
KEYWORDS = 15
STAGE_A = (Label.OFFENSIVE, Label.HATE, Label.THREAT)
# Too rare to show up reliably among a seed model's confusions, so their neighbours are fixed.
STAGE_B = {Label.EXTREMISM: (Label.HATE, Label.INSULT), Label.THREAT: (Label.NON_TOXIC, Label.INSULT)}

Pairs = Counter[frozenset[Label]]


@dataclass(frozen=True)
class Task:
    """One request to Claude."""

    stage: Literal["A", "B"]
    target: Label
    rival: Label
    number: int
    examples: tuple[str, ...]
    keywords: tuple[str, ...] = ()

    @property
    def kind(self) -> str:
        return f"{'confused_with' if self.stage == 'A' else 'boundary_with'}_{self.rival}"

    @property
    def key(self) -> str:
        return f"{self.target}/{self.kind}/{self.number}"


def confused_pairs(predictions: Iterable[Mapping[Label, float]]) -> Pairs:
    """Count the two likeliest classes of each row whose second probability is above 0.15."""
    pairs: Pairs = Counter()
    for probabilities in predictions:
        first, second = sorted(probabilities, key=probabilities.__getitem__, reverse=True)[:2]
        if probabilities[second] > CONFUSION:
            pairs[frozenset((first, second))] += 1
    return pairs


def plan(
    rows: Sequence[Row], pairs: Pairs, mined: Mapping[Label, Sequence[str]], requests: int
) -> list[Task]:
    """`requests` tasks for each boundary, each with its own draw of examples and keywords."""
    boundaries: list[tuple[Literal["A", "B"], Label, Label]] = []
    for target in STAGE_A:
        rivals = [rival for pair, _ in pairs.most_common() if target in pair for rival in pair - {target}]
        boundaries += [("A", target, rival) for rival in rivals[:RIVALS]]
    boundaries += [("B", target, rival) for target, neighbours in STAGE_B.items() for rival in neighbours]

    tasks = []
    for stage, target, rival in boundaries:
        texts = sorted({row.text for row in rows if row.label is target})
        words = mined[target][: 2 * KEYWORDS] if stage == "B" else ()
        for number in range(requests):
            draw = random.Random(f"{stage} {target} {rival} {number}")
            examples = draw.sample(texts, min(EXAMPLES, len(texts)))
            keywords = draw.sample(words, min(KEYWORDS, len(words)))
            tasks.append(Task(stage, target, rival, number, tuple(examples), tuple(keywords)))
    return tasks
