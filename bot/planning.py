"""From a sanction to the actions that a case still lacks, or must take back. Nothing here calls Discord."""

from collections.abc import Callable, Iterable

from chatref.bot.case import REMOVALS, Case, Kind, State
from chatref.engine.policy import Sanction

_UNSTARTED = (State.PENDING, State.HELD, State.PROPOSED, State.SHADOW)


def impose(
    case: Case,
    sanction: Sanction,
    exhibits: Iterable[int],
    *,
    live: bool,
    automatic_removal: bool,
    within_cap: Callable[[], bool] | None = None,
) -> None:
    """Add what `sanction` asks for beyond what the case has. A moderator's decision has no `within_cap`."""
    start = State.PENDING if live else State.SHADOW
    # A moderator's decision tries again what failed, and releases what was held.
    covered = [start, State.DONE, State.SKIPPED, State.PROPOSED]
    if within_cap:
        covered += [State.FAILED, State.HELD]
    known = len(case.actions)

    if sanction.delete:
        deleted = {action.exhibit for action in case.find(Kind.DELETE, *covered)}
        for index in exhibits:
            if index not in deleted:
                case.add(Kind.DELETE, start, exhibit=index)

    wanted = []
    if sanction.timeout > max((a.seconds for a in case.find((Kind.TIMEOUT, Kind.LIFT), *covered)), default=0):
        wanted.append(Kind.TIMEOUT)
    removal = Kind.BAN if sanction.ban else Kind.KICK if sanction.kick else None
    if removal and not case.find(removal, *covered):
        if live and not automatic_removal:
            case.add(removal, State.PROPOSED)
        else:
            wanted.append(removal)
    held = live and bool(wanted) and within_cap is not None and not within_cap()
    for kind in wanted:
        case.add(kind, State.HELD if held else start, seconds=sanction.timeout if kind is Kind.TIMEOUT else 0)

    added = any(action.state is start for action in case.actions[known:])
    harsher = (wanted and not held) or (sanction.warn and not case.sanction.punishes)
    if harsher or ((added or sanction.warn) and not case.find(Kind.NOTICE, *covered)):
        notify(case, start)
    if sanction.page and within_cap and not case.find(Kind.PAGE):
        case.add(Kind.PAGE, start)
    case.sanction |= sanction
    if held:
        case.sanction |= Sanction(review=True)


def relax(case: Case, sanction: Sanction) -> None:
    """Take back whatever goes beyond `sanction`. A deleted message and a kick cannot be taken back."""
    # An action that is still pending may be under way, so it is both withdrawn and reversed.
    running = case.find((Kind.TIMEOUT, Kind.LIFT), State.PENDING, State.DONE, State.SKIPPED)
    lift = any(action.seconds > sanction.timeout for action in running)
    unban = not sanction.ban and bool(case.find(Kind.BAN, State.PENDING, State.DONE))
    for action in case.actions:
        excess = {
            Kind.DELETE: not sanction.delete,
            Kind.TIMEOUT: action.seconds > sanction.timeout,
            Kind.KICK: not sanction.kick,
            Kind.BAN: not sanction.ban,
        }.get(action.kind, False)
        if action.state is State.HELD or (excess and action.state in _UNSTARTED):
            action.state = State.WITHDRAWN
    if lift:
        case.add(Kind.LIFT, seconds=sanction.timeout)
    if unban:
        case.add(Kind.UNBAN)
    if lift or unban or (case.touched and not (sanction.delete or sanction.punishes)):
        notify(case)
    if case.sanction.punishes:
        case.sanction = sanction
    else:
        case.sanction = Sanction(delete=case.sanction.delete and sanction.delete)


def answer_proposal(case: Case, *, approved: bool) -> None:
    chosen = case.proposal if approved else None
    for action in case.find(REMOVALS, State.PROPOSED):
        action.state = State.PENDING if action is chosen else State.WITHDRAWN
    if chosen:
        notify(case)
    else:
        case.sanction = case.sanction.model_copy(update={"kick": False, "ban": False})


def notify(case: Case, state: State = State.PENDING) -> None:
    """A notice is written when it is sent, from the case as it then stands, so one waiting is enough."""
    if case.liable and not case.find(Kind.NOTICE, state):
        case.add(Kind.NOTICE, state)
