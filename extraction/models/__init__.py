from extraction.models.calls import (
    Answer,
    BatchedCall,
    BatchGroup,
    CallSeller,
    ExtractionOptions,
    Revision,
    Run,
    RunText,
    Transcript,
    opportunity_of,
)
from extraction.models.intake import IntakeOptions, KnownSpeaker
from extraction.models.sources import Recording, Source

__all__ = [
    "Answer",
    "BatchGroup",
    "BatchedCall",
    "CallSeller",
    "ExtractionOptions",
    "IntakeOptions",
    "KnownSpeaker",
    "Recording",
    "Revision",
    "Run",
    "RunText",
    "Source",
    "Transcript",
    "opportunity_of",
]
