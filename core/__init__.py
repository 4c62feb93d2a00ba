"""The mathematics of Pseudocount, free of Streamlit."""

from core.beta import Beta
from core.dirichlet import Dirichlet
from core.errors import InputError

__all__ = ["Beta", "Dirichlet", "InputError"]
