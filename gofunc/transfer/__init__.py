"""Giving terms to a new proteome from reference species, and measuring how well that works."""
