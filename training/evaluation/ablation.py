"""The paper's table 4 for our models, and what each default rule adds."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from chatref.engine.core import Engine
from chatref.engine.labels import LABELS
from chatref.engine.lim import RULE_SETS
from chatref.engine.pipeline import Pipeline
from chatref.engine.policy import Ladder
from chatref.engine.reading import Reader
from chatref.training.evaluation import metrics
from chatref.training.evaluation.metrics import Table
from chatref.training.evaluation.outcomes import Outcomes, in_chunks, request_for

# How many of the paper's rules each row of its table has.
_TABLE_4 = {"Ensemble": 0, "+ Lexical normalisation": 1, "+ Unigram scoring": 2, "+ Multilingual": 3}


def paper_table(engine: Engine, found: Outcomes, ladder: Ladder) -> Iterator[tuple[str, Table]]:
    """Both members on every row, and the paper's rules on their disagreements."""
    paper = replace(engine.pipeline, paper=True, safeguards=())
    scores = in_chunks([request_for(row) for row in found.rows], paper.score, "Scoring")
    for model, name in enumerate(("Scout", *(member.spec.name for member in engine.members))):
        votes = [LABELS.index(score.vote(model)[0]) if model < len(score.logits) else 0 for score in scores]
        yield f"{name} alone", metrics.confusion(found, np.array(votes))
    rules = RULE_SETS["paper"]
    for name, count in (_TABLE_4 | {"+ Targeting and refinement": len(rules)}).items():
        yield name, metrics.confusion(Outcomes.of(replace(paper, rules=rules[:count]), found.rows, ladder))
    yield "Default engine", metrics.confusion(found)


def without_each(
    engine: Engine, sets: Mapping[str, Outcomes], ladder: Ladder
) -> Iterator[tuple[str, dict[str, Outcomes]]]:
    whole = engine.pipeline
    variants: dict[str, Pipeline] = {"no LIM": replace(whole, rules=())}
    for rule in whole.rules:
        variants[f"without {rule.name}"] = replace(whole, rules=[r for r in whole.rules if r is not rule])
    variants["without the tagger"] = replace(whole, reader=Reader(whole.reader.lexicons, None))
    variants["without safeguards"] = replace(whole, safeguards=())
    yield "Default engine", dict(sets)
    for name, pipeline in variants.items():
        yield name, {key: Outcomes.of(pipeline, found.rows, ladder) for key, found in sets.items()}
