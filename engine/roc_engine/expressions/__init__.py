"""The one language of claims, derived values and defined columns. It is parsed, never executed.

Nothing here needs NumPy. `tables/preparing` evaluates the same expressions on whole columns.
"""
