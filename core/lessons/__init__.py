"""Guided tours: scenes on the real pages, each with a few sentences and a question."""
