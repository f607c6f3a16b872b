"""How a pipeline is scored and a threshold is bounded. Functions of values, with no database."""
