"""Scorers of gene-term pairs, behind one interface."""
