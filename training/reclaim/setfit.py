"""SetFit: pull the embeddings of one label's texts together, then fit a logistic regression on them."""

import random
from collections.abc import Sequence

import torch
from sklearn.linear_model import LogisticRegression
from torch import Tensor, nn

from chatref.training.reclaim.encoder import Encoder
from chatref.training.reclaim.examples import Example, by_label
from chatref.training.reclaim.recipe import SetFitTuning

Pair = tuple[Example, Example]


def draw_pairs(examples: Sequence[Example], count: int, rng: random.Random) -> list[Pair]:
    """As many pairs within a label as across the two, and both labels equally often."""
    rare, common = by_label(examples)
    kinds = ((rare, common), (rare, rare), (common, rare), (common, common))
    sides = (kinds[number % len(kinds)] for number in range(count))
    return [(rng.choice(first), rng.choice(second)) for first, second in sides]


def train_setfit(tuning: SetFitTuning, examples: Sequence[Example], seed: int) -> Encoder:
    rng = random.Random(seed)
    encoder = Encoder(tuning, seed)

    def loss_of(pairs: Sequence[Pair]) -> Tensor:
        embeddings = encoder.embed([example.with_context for pair in pairs for example in pair])
        similarity = nn.functional.cosine_similarity(embeddings[0::2], embeddings[1::2])
        same = similarity.new_tensor([first.protect == second.protect for first, second in pairs])
        return nn.functional.mse_loss(similarity, same)

    encoder.tune([draw_pairs(examples, tuning.pairs, rng) for _ in range(tuning.epochs)], loss_of)

    embeddings = encoder.embed_all([example.with_context for example in examples]).cpu().numpy()
    head = LogisticRegression(max_iter=1000).fit(embeddings, [example.protect for example in examples])
    # A softmax over (0, z) is the logistic function of z, so the regression fits in the encoder's head.
    with torch.no_grad():
        encoder.head.weight.zero_()[1].copy_(torch.from_numpy(head.coef_[0]))
        encoder.head.bias.zero_()[1] = float(head.intercept_[0])
    return encoder
