"""Least squares, the rule for rank, and the searches, with all use of statsmodels' insides."""
