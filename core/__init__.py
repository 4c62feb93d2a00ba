"""The mathematics of Pseudocount, free of Streamlit."""

from core.errors import InputError

__all__ = ["InputError"]
