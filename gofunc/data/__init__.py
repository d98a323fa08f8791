"""Immutable, labelled types: the ontology, annotations, features, datasets and pairs of releases."""
