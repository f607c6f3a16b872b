"""A backlog through OpenAI's Batch API.

Calls wait as `BatchedCall` rows. One job packs them into groups, and a job for each group sends it, waits,
and stores its answers. A call that has all of its answers goes on through the job that every call takes.
"""

from extraction.batching.running import client
from extraction.batching.waiting import PACK, RUN, pack_now, submit

__all__ = ["PACK", "RUN", "client", "pack_now", "submit"]
