"""Protocols, rankings, sweeps, cross-validation and their measures."""
