"""What Review shows when a run's DIAMOND search has gone from the caches."""

import streamlit as st

from gofunc.ui import loading
from gofunc.workspace.searching import Searches


def require_hits(searches: Searches) -> None:
    """Stop the page until the search is done again. Any click cancels it, by ending the drawing."""
    if searches.is_done():
        return
    st.info(
        "This run's evidence needs its DIAMOND search, which was removed with the caches. Searching again can take "
        "minutes, and is needed only once.",
        icon=":material/info:",
    )
    if st.button("Search again", type="primary", icon=":material/play_arrow:"):
        st.button("Cancel", key="cancel-search")
        searches.run(loading.progress_bar())
        st.rerun()
    st.stop()
