"""Django leaves Chinese numbers ungrouped, and 2600000 is hard to read as an amount."""

THOUSAND_SEPARATOR = ","
NUMBER_GROUPING = 3
