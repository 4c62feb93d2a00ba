"""Scenes in, boards of Plotly figures and formulas out."""
