"""The types of action. A workflow registers its own with `review.kinds.base.register`."""
