from review.models.actions import Assessment, AssessmentText, CandidateAction, Proposal
from review.models.decisions import Decision, DecisionText
from review.models.digests import LastDigest
from review.models.policy import Policy, ReviewOptions
from review.models.sellers import ChatHook, SellerMessage

__all__ = [
    "Assessment",
    "AssessmentText",
    "CandidateAction",
    "ChatHook",
    "Decision",
    "DecisionText",
    "LastDigest",
    "Policy",
    "Proposal",
    "ReviewOptions",
    "SellerMessage",
]
