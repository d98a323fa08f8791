"""How good the rankings and scores are: back-tests, sweeps, cross-validation and their measures."""
