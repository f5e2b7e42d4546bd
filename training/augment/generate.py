"""Ask Claude for each task's lines, and keep every answer as it comes, so that a run resumes."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from chatref.engine.claude import Claude, ClaudeError
from chatref.engine.errors import ChatrefError
from chatref.engine.labels import Label
from chatref.training.augment import prompts
from chatref.training.augment.candidates import Candidate
from chatref.training.augment.plan import Task
from chatref.training.progress import progress

log = logging.getLogger(__name__)


class Answer(BaseModel):
    task: str
    model: str
    label: Label
    kind: str
    outcome: Literal["answered", "refused", "malformed"]
    lines: list[str] = []


class Journal:
    """Every answer that was paid for, one a line. None is asked for again, and neither is a refusal."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.answers: dict[str, Answer] = {}
        for line in path.read_bytes().splitlines() if path.exists() else ():
            try:
                answer = Answer.model_validate_json(line)
            except ValidationError:
                continue  # Blank, or cut short when a run was killed.
            self.answers[answer.task] = answer

    def add(self, answer: Answer) -> None:
        with self.path.open("a", encoding="utf-8") as stream:
            stream.write(f"\n{answer.model_dump_json()}")  # Never onto the end of a line that was cut short.
        self.answers[answer.task] = answer

    def candidates(self) -> list[Candidate]:
        return [Candidate(a.label.value, a.kind, line) for a in self.answers.values() for line in a.lines]


async def generate(tasks: Sequence[Task], journal: Journal, model: str) -> prompts.Cost:
    """Work through `tasks`, and return the tokens used."""
    claude = Claude(model, timeout=120, retries=3)
    try:
        for task in progress(tasks, "Asking Claude"):
            journal.add(await _answer(claude, task))
    finally:
        await claude.close()
    return prompts.Cost(claude.input_tokens, claude.output_tokens)


async def _answer(claude: Claude, task: Task) -> Answer:
    answer = Answer(task=task.key, model=claude.model, label=task.target, kind=task.kind, outcome="answered")
    try:
        reply = await claude.ask(
            prompts.instructions(task), prompts.data(task), prompts.Lines, max_tokens=prompts.MAX_TOKENS
        )
        answer.lines = reply.lines[: prompts.LINES]
    except ClaudeError as error:
        if error.reason != "refused" and error.reason != "malformed":
            raise ChatrefError(
                f"{error} The answers so far are kept: run the same command to go on."
            ) from error
        log.warning("%s: %s", task.key, error)
        answer.outcome = error.reason
    return answer
