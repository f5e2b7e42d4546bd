"""The regression cases, which the tests, `chatref evaluate` and the retraining gate all check."""

from typing import Literal

from chatref.engine.documents import PACKAGE_ROOT, Strict, load_yaml
from chatref.engine.verdict import Flag, Verdict


class Case(Strict):
    text: str
    expect: Literal["clean", "not_punished", "caught", "welfare"]
    terms: tuple[str, ...] = ()

    def holds(self, verdict: Verdict, action: str) -> bool:
        spared = action in ("none", "review")
        return {
            "clean": action == "none" and Flag.SELF_HARM not in verdict.flags,
            "not_punished": spared,
            "caught": verdict.label.severe and action != "none",
            "welfare": spared and Flag.SELF_HARM in verdict.flags,
        }[self.expect]


def load_cases() -> list[Case]:
    kinds = load_yaml(dict[str, list[Case]], PACKAGE_ROOT / "training" / "heldout" / "cases.yml")
    return [case for cases in kinds.values() for case in cases]
