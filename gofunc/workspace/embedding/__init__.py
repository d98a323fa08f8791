"""Embedding sequences with a protein language model, each only once."""

from gofunc.workspace.embedding.vectors import can_embed, embed_sequences, load_embeddings
from gofunc.workspace.model_names import DEFAULT_MODEL

__all__ = ["DEFAULT_MODEL", "can_embed", "embed_sequences", "load_embeddings"]
