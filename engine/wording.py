"""Trace steps in words that a volunteer moderator understands. The result is plain text: escape it."""

from chatref.engine import second_opinion
from chatref.engine.labels import Label
from chatref.engine.verdict import Step

TAG_NAMES = {
    "T": "toxic word",
    "C": "game character",
    "D": "game term",
    "S": "game slang",
    "P": "pronoun",
    "O": "other",
}

_HEADINGS = {
    "clean": "Disguise",
    "scout": "Quick model",
    "members": "Language models",
    "member": "Language model",
    "fusion": "Models together",
    "rules": "Rules",
    "memory": "Seen before",
    "unigram": "Telling words",
    "profanity": "Swearing in other languages",
    "targeting": "Who it is aimed at",
    "censored": "Starred-out words",
    "word_sense": "Game or real life",
    "boundaries": "Kind of word",
    "self_harm": "Welfare",
    "reported_speech": "Reporting",
    "reclaimed": "Reclaimed or quoted",
    "allow": "Server's allow list",
    "game_term": "Server's game terms",
    "deny": "Server's deny list",
    "precedent": "Earlier decision",
    "thresholds": "How sure",
    "second_opinion": "Second opinion",
}

_VOTE = "{after} ({probability:.0%}), with a {severe:.0%} chance of something severe"
_SEVERE = "The chance of something severe is {severe:.0%}"
_SENTENCES: dict[str, dict[str, str]] = {
    "clean": {"disguise": "The text was read through a disguise: {kinds}."},
    "scout": {"vote": f"A fast check of the wording voted {_VOTE}."},
    "members": {
        "cleared": "Skipped: the quick model found the message clearly harmless.",
        "lite": "Skipped: the lite profile judged this message, without the language models.",
    },
    "member": {
        "vote": f"{{model}} voted {_VOTE}.",
        "not_counted": "{model} voted {after}, which does not count: it reads only English.",
        "other_language": "{model} was skipped: it reads only English.",
        "not_needed": "{model} was skipped: the first model left too little doubt.",
    },
    "fusion": {
        "agreed": f"The two models agreed. {_SEVERE}, which gives {{after}}.",
        "disagreed": f"The models disagreed, and {{leader}} was surer. {_SEVERE}, which gives {{after}}.",
        "alone": f"One model's vote was enough. {_SEVERE}, which gives {{after}}.",
    },
    "rules": {
        "agreed": "Skipped: the paper's rules run only when the models disagree.",
        "cleared": "Skipped: the message is plainly harmless and holds no word that the rules look for.",
    },
    "memory": {
        "seen_before": "This text is in the training chat {seen} times, {share:.0%} of them as {after}."
    },
    "unigram": {"indicator": 'Of {seen} training messages with "{words}", {share:.0%} were {class}.'},
    "profanity": {
        "counted": '"{words}" is swearing ({language}): {share:.0%} of {seen} training messages with it were toxic.',
        "listed": '"{words}" is on the {language} list of swear words and insults.',
    },
    "targeting": {
        "other_directed": '"{words}" aims the message at another person.',
        "self_directed": '"{words}" is said of the writer.',
        "entity_directed": '"{words}" is aimed at something in the game.',
        "untargeted": '"{words}" is aimed at nobody.',
        "negated": '"{words}" is denied, not asserted.',
        "game_target": '"{words}" is a game term ({source} list). Read that way, the chance of something severe '
        "falls from {was:.0%} to {severe:.0%}.",
        "not_excused": '"{words}" is a game term ({source} list), but the rest of the message is severe '
        "without it ({severe:.0%}).",
    },
    "censored": {
        "censored": '"{words}" is a game term beside a starred-out word, which proves nothing severe.'
    },
    "word_sense": {
        "goading": '"{words}" urges someone to harm themselves.',
        "death_wish": '"{words}" wishes death or illness on someone.',
        "about_play": '"{words}" suggests that this is about play, so a moderator decides.',
        "person": '"{words}" is violence against a person.',
        "game_object": '"{words}" is violence against something in the game.',
    },
    "boundaries": {
        "slur": '"{words}" is a slur against a group of people.',
        "possible_slur": '"{words}" can be a slur, and the models are in doubt.',
        "slogan": '"{words}" is an extremist slogan or code.',
        "name_calling": '"{words}" looks like political name-calling and not advocacy, so a moderator decides.',
        "goading": '"{words}" wishes harm on a person.',
        "ideology": '"{words}" names a political ideology.',
        "personal_insult": '"{words}" is an insult, said to another person.',
        "swearing": '"{words}" is swearing at nobody in particular.',
    },
    "self_harm": {
        "phrase": '"{words}" may mean that the writer is in distress. These words are never punished.',
        "model": "The writer may be in distress ({probability:.0%}). That is never punished.",
    },
    "reported_speech": {"reported": 'The writer seems to be reporting "{words}", so a moderator decides.'},
    "reclaimed": {
        "attack": '"{words}" reads as an attack: the chance that it is reclaimed or quoted is {probability:.0%}.',
        "not_attack": '"{words}" seems reclaimed, quoted or discussed ({probability:.0%}), so nobody is '
        "punished automatically.",
        "harmless": '"{words}" is reclaimed, quoted or discussed ({probability:.0%}), and attacks nobody.',
        "allowed": '"{words}" seems reclaimed, quoted or discussed ({probability:.0%}), which this server allows.',
        "depends": 'Whether "{words}" does harm here depends on who says it, so a moderator decides.',
    },
    "allow": {"allowed": '"{words}" is allowed here, so the message was judged without it.'},
    "game_term": {"recognised": '"{words}" is one of this server\'s game terms.'},
    "deny": {
        "denied": '"{words}" is denied here, as {after}.',
        "outweighed": '"{words}" is denied here, as {class}, but the message is graver than that.',
    },
    "precedent": {
        "confirmed": "Moderators judged the same words {after} in case {case}.",
        "dismissed": "Moderators judged the same words {after} in case {case}.",
    },
    "thresholds": {
        "unsure": f"{_SEVERE}: enough for review ({{review_at:.0%}}), too little to act alone.",
        "likely": f"{_SEVERE}: enough to delete ({{delete_at:.0%}}), but {{after}} itself ({{probability:.0%}}) "
        "is not sure enough to punish for.",
        "never_sure": f"{_SEVERE}: enough to delete ({{delete_at:.0%}}). This model has not shown the precision "
        "on {after} to punish for it alone.",
        "sure": "The chance of {after} is {probability:.0%}, past the {sure_at:.0%} at which the bot acts alone.",
        "by_rule": f"{_SEVERE} by the models alone; a rule above set the outcome.",
    },
    "second_opinion": second_opinion.REASONS,
}
_OUTCOMES = {
    "fired": "Applied.",
    "no_match": "Nothing found.",
    "skipped": "Skipped.",
    "failed": "Could not run.",
}
_LONGEST_QUOTE = 120


def heading(step: Step) -> str:
    return _HEADINGS.get(step.rule, step.rule.replace("_", " ").capitalize())


def describe(step: Step) -> str:
    fields: dict[str, object] = {
        **step.statistic,
        "words": step.words[:_LONGEST_QUOTE] + "…" * (len(step.words) > _LONGEST_QUOTE),
        "before": step.before and step.before.display,
        "after": step.after and step.after.display,
    }
    if "class" in fields:
        fields["class"] = Label(str(fields["class"])).display
    try:
        sentence = _SENTENCES[step.rule][step.reason].format_map(fields)
    except KeyError:  # A step with nothing to say, or one stored by another release.
        sentence = _OUTCOMES[step.outcome]
    if step.stage in ("lim", "safeguard") and step.before and step.after and step.before is not step.after:
        sentence += f" That changed {step.before.display} to {step.after.display}."
    return sentence
