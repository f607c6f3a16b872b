"""The loop in which a model chooses tools and code runs them. It knows no workflow and no tool by name."""
