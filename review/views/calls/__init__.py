"""The pages on which calls come in and are looked after."""
