from evaluation.models.replays import Change, Replay
from evaluation.models.samples import Sample, SampleTag
from evaluation.models.sets import FrozenSet, Member
from evaluation.models.trials import Result, Trial
from evaluation.models.usage import Tally, TallyCursor

__all__ = [
    "Change",
    "FrozenSet",
    "Member",
    "Replay",
    "Result",
    "Sample",
    "SampleTag",
    "Tally",
    "TallyCursor",
    "Trial",
]
