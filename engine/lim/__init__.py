"""The Linguistically-Informed Mediator. Each rule's file holds its default form and the paper's."""

from chatref.engine.lim import boundaries, censored, memory, profanity, targeting, unigram, word_sense
from chatref.engine.ruling import Rule
from chatref.engine.settings import RuleSet

RULE_SETS: dict[RuleSet, tuple[Rule, ...]] = {
    "default": (
        Rule("lim", "memory", memory.check),
        Rule("lim", "unigram", unigram.check),
        Rule("lim", "profanity", profanity.check),
        Rule("lim", "targeting", targeting.check),
        Rule("lim", "censored", censored.check),
        Rule("lim", "word_sense", word_sense.check),
        Rule("lim", "boundaries", boundaries.check),
    ),
    # Section 3.3 in its order, then the class boundaries of appendix B. They run on disagreements only.
    "paper": (
        Rule("lim", "memory", memory.paper),
        Rule("lim", "unigram", unigram.paper),
        Rule("lim", "profanity", profanity.paper),
        Rule("lim", "targeting", targeting.paper),
        Rule("lim", "censored", censored.paper),
        Rule("lim", "word_sense", word_sense.paper),
        Rule("lim", "boundaries", boundaries.paper),
    ),
}
