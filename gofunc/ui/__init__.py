"""Pieces that the pages share: the only part of gofunc that imports Streamlit."""
