from support.models.conversations import Conversation, Customer, Step
from support.models.knowledge import Article, IndexTotals, Term
from support.models.options import SupportOptions, Team

__all__ = ["Article", "Conversation", "Customer", "IndexTotals", "Step", "SupportOptions", "Team", "Term"]
