"""The main job: what a model may see and offer, and its scores as a ranking of novel annotations."""
