"""Each channel's last messages, in memory only: context for cards, and thoughts split over messages."""

from collections import OrderedDict, deque
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from chatref.bot.case import Remark, Source
from chatref.bot.limits import Clock
from chatref.bot.posts import Post
from chatref.engine.verdict import Certainty

CONTEXT_MESSAGES = 3
CONTEXT_LENGTH = 300
FRAGMENT_WORDS = 4
FRAGMENT_LENGTH = 40
MAX_FRAGMENTS = 6
FRAGMENT_GAP = timedelta(seconds=15)
_MAX_CHANNELS = 20_000
_SILENCE = timedelta(minutes=30)  # After this a channel is forgotten.


@dataclass(slots=True)
class Line:
    post: Post
    certainty: Certainty = Certainty.NONE  # Of a severe verdict on it, once it has been judged.
    worrying: bool = False  # It has led to a welfare note.


@dataclass(frozen=True, slots=True)
class Run:
    """One author's short messages, oldest first."""

    lines: tuple[Line, ...]
    interrupted: bool  # Someone else wrote in between, so a fragment may be an answer to them.

    def joined(self) -> Post:
        posts = [line.post for line in self.lines]
        return replace(
            posts[-1],
            source=Source.SPLIT if posts[-1].liable else posts[-1].source,
            text=" ".join(post.text for post in posts),
            message_ids=tuple(post.message_ids[0] for post in posts),
        )


class History:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._channels = OrderedDict[int, deque[Line]]()  # The longest silent first. None is empty.

    def add(self, post: Post) -> tuple[Line, Run | None]:
        """Remember a new message, and find the fragments that it may complete."""
        self._expire(post.at)
        lines = self._channels.pop(post.channel_id, None) or deque(maxlen=12)
        line = Line(post)
        run = _run(lines, line) if _is_fragment(post) else None
        lines.append(line)
        self._channels[post.channel_id] = lines
        return line, run

    def revise(self, post: Post) -> None:
        for line in self._channels.get(post.channel_id, ()):
            if line.post.message_ids == post.message_ids:
                line.post = replace(line.post, text=post.text)

    def earlier(self, post: Post) -> list[Post]:
        self._expire(post.at)
        found: list[Post] = []
        for line in reversed(self._channels.get(post.channel_id, ())):
            if line.post.message_ids < post.message_ids:
                found.insert(0, line.post)
                if len(found) == CONTEXT_MESSAGES:
                    break
        return found

    def before(self, post: Post) -> tuple[Remark, ...]:
        self._expire(self._clock())
        return tuple(map(remark, self.earlier(post)))

    def forget(self, guild_id: int, author_id: int) -> None:
        for channel_id, lines in list(self._channels.items()):
            for line in [x for x in lines if (x.post.guild_id, x.post.author_id) == (guild_id, author_id)]:
                lines.remove(line)
            if not lines:
                del self._channels[channel_id]

    def _expire(self, now: datetime) -> None:
        channels = self._channels
        while channels and (
            len(channels) > _MAX_CHANNELS or now - next(iter(channels.values()))[-1].post.at > _SILENCE
        ):
            channels.popitem(last=False)


def remark(post: Post) -> Remark:
    return Remark(message_id=post.message_ids[0], author_id=post.author_id, text=post.text[:CONTEXT_LENGTH])


def _is_fragment(post: Post) -> bool:
    short = len(post.text) <= FRAGMENT_LENGTH and len(post.text.split()) <= FRAGMENT_WORDS
    return short and post.source in (Source.MESSAGE, Source.WEBHOOK)


def _run(earlier: deque[Line], last: Line) -> Run | None:
    lines, others, interrupted = [last], False, False
    for line in reversed(earlier):
        post = line.post
        if lines[0].post.at - post.at > FRAGMENT_GAP or len(lines) == MAX_FRAGMENTS:
            break
        # One webhook speaks for many people, under different names.
        if (post.author_id, post.author_name) != (last.post.author_id, last.post.author_name):
            if len(lines) > 1 and not interrupted:
                break
            others = True
        elif _is_fragment(post) and line.certainty in (Certainty.NONE, Certainty.UNSURE):
            lines.insert(0, line)
            interrupted = others
        else:
            break
    return Run(tuple(lines), interrupted) if len(lines) > 1 else None
