from collections.abc import Iterable
from decimal import Decimal

from extraction.providers.exchange import Completion
from extraction.providers.settings import ModelSettings


def cost_of(completions: Iterable[Completion], settings: ModelSettings) -> Decimal | None:
    """In the currency of the configured prices. None without prices, or where a server counted no tokens."""
    if settings.model_input_price is None or settings.model_output_price is None:
        return None
    total = Decimal(0)
    for completion in completions:
        if not completion.input_tokens:
            return None
        cost = completion.input_tokens * settings.model_input_price
        cost += completion.output_tokens * settings.model_output_price
        total += cost / 2 if completion.batched else cost
    return total / 1_000_000
