"""The simulated coverage of the default intervals, as the validation page shows it."""
