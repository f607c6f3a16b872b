"""What a word can be to the checks. The language files say what each tag means, beside its words."""

from typing import Literal

Tag = Literal[
    # Small words
    "function", "determiner", "definite", "preposition", "particle", "infinitive", "purpose", "receiver",
    "source", "together", "lacking", "pronoun", "relative", "possessive", "auxiliary", "adverb",
    "object_first", "fronts_object", "perfect", "softener", "plain",
    # How clauses begin, end and join
    "subject", "it_is", "opener", "and", "so", "but", "regardless", "alternative", "adds", "also", "sequel",
    "completes", "asks", "which", "enquires", "interrogative", "describes", "details", "embeds", "shift",
    "points_back", "potential",
    "unfinished", "afterword", "introduces", "timing",
    # What makes a commitment
    "self", "singular", "plural", "will", "able", "offer", "request", "diffident", "wants", "to_you",
    "to_me", "delivery", "arrives", "ongoing", "suggestion", "next_step", "undertakes", "at_once", "future",
    "lets",
    # What is to be done
    "verb", "sends", "light", "idle", "presents", "in_call", "delegates", "event", "outcome",
    # Answers
    "yes", "accepts", "echo", "acknowledges", "welcomes", "recounts", "defers", "firmness", "thanks",
    "backchannel", "courtesy", "farewell", "consents", "aftercare",
    # What makes a promise less than firm
    "hedge", "caveat", "condition", "opens_condition", "proviso", "must_first", "by_now", "approval", "needs",
    "negation", "no", "unable", "not_yet",
    # What takes it back
    "withdrawal", "drops", "turnabout", "for_now", "change", "handover", "alone", "objection", "earlier",
    "alarm", "surprise", "forbids", "unsays", "unchanged", "was_planned",
    # What makes it no promise of this call
    "past", "done", "speech", "citation", "pretence", "role_play", "pretence_ends", "habit", "private", "gap",
    "small_talk", "overhears", "unheard", "foreign", "software", "machine", "dictation",
    # Deals
    "total", "whole", "agreed", "purchase", "other_money", "roughly", "rate", "counter", "range",
    "shifts_price", "signing", "contract", "other_paper", "moves", "orders_a_move", "distance", "closing",
    # People and messages
    "honorific", "anonymous", "party", "letter", "generic", "concession",
    # Given by the reader, never by a list
    "number", "date", "period", "name", "comma", "quote",
]  # fmt: skip

# How people speak of a promise once it is made.
Reaction = Literal[
    "calls_off", "needless", "suffices", "keeps", "startled", "news", "corrects", "regrets", "concedes",
    "prefers", "reschedules", "takes_over", "absent", "blocked", "unsure", "awaits", "found", "jokes",
    "stands", "instructs", "uses", "social", "closes",
]  # fmt: skip

# A word with no tags but these still names something.
CONTENT: frozenset[Tag] = frozenset({
    "verb", "idle", "plain", "number", "period", "total", "other_money", "signing", "contract", "other_paper",
    "moves", "closing", "honorific", "anonymous", "party", "letter", "software", "machine", "unheard", "rate",
    "generic", "whole", "light", "agreed", "enquires", "purchase", "concession", "details", "embeds",
    "welcomes", "counter", "approval", "event", "sends", "drops", "presents", "delegates", "future",
    "distance", "private", "small_talk", "overhears", "citation", "defers", "undertakes", "consents",
    "timing", "outcome", "aftercare",
})  # fmt: skip
