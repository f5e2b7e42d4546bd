"""Two settings of the interpreter whose defaults cost dearly in a raid. They apply to the whole process."""

import gc
import sys

# SQLite's thread gives up the interpreter at every call into SQLite, and by default waits 5 ms to get it
# back from a busy event loop or engine.
_SWITCH_SECONDS = 0.0005
# At the default of 700, queued messages live long enough to set off a full collection every few seconds.
_YOUNG_OBJECTS = 10_000


def tune_interpreter() -> None:
    """A host that has gone further, or switched collection off, keeps its settings."""
    sys.setswitchinterval(min(sys.getswitchinterval(), _SWITCH_SECONDS))
    young, *older = gc.get_threshold()
    if 0 < young < _YOUNG_OBJECTS:
        gc.set_threshold(_YOUNG_OBJECTS, *older)
