"""Who may reach the dashboard, and under what name they decide."""

import os
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote, unquote

import streamlit as st

from gofunc.common.errors import InputError

LOOPBACK = ("127.0.0.1", "localhost", "::1")
NO_LOGIN = "GOFUNC_NO_LOGIN"
"""The environment variable that lets the dashboard serve other machines without a login."""
NAME_IN_BROWSER = "name-in-browser"
"""The session's key for the name that its browser last gave."""
_COOKIE = "gofunc_curator"
_COOKIE_SECONDS = 365 * 24 * 60 * 60
_OPEN_TO_ALL = (
    "Serving beyond this machine needs a login. Set one up under [auth] in .streamlit/secrets.toml, or pass "
    "--no-login to let everyone who can reach the dashboard read and change everything."
)


def _has_login() -> bool:
    return st.secrets.load_if_toml_exists() and "auth" in st.secrets


def _is_open_by_accident(host: str | None, names: Sequence[str]) -> bool:
    """Whether other machines could reach the dashboard with no login, though nobody asked for that."""
    is_local = host in LOOPBACK and all(name in LOOPBACK for name in names)
    if is_local:
        return False
    return not _has_login() and not os.environ.get(NO_LOGIN)


def _server_flags(host: str, names: Sequence[str], port: int | None, headless: bool) -> list[str]:
    flags = [f"--server.address={host}", f"--server.headless={headless}"]
    if port:
        flags.append(f"--server.port={port}")
    for name in (*LOOPBACK, *names):
        flags.append(f"--server.allowedHosts={name}")
    if names:
        # With an address to print, Streamlit does not ask an outside service for ours.
        flags.append(f"--browser.serverAddress={names[0]}")
    return flags


def run(app: Path, *, host: str, names: tuple[str, ...], port: int | None, headless: bool, no_login: bool) -> None:
    """Serve the dashboard until it is stopped.

    Parameters
    ----------
    app
        The Streamlit script.
    host
        The address to listen on.
    names
        The host names that other machines reach it by.
    port
        With None, Streamlit chooses.
    headless
        Whether to leave the browser closed.
    no_login
        Whether other machines may use it without a login.

    Raises
    ------
    InputError
        If it would serve other machines with no login or under no name.
    """
    from streamlit.web import cli

    if no_login:
        os.environ[NO_LOGIN] = "1"
    if _is_open_by_accident(host, names):
        raise InputError(_OPEN_TO_ALL)
    if host not in LOOPBACK and not names:
        raise InputError("Serving beyond this machine needs the name that others reach it by. Add --allowed-host NAME.")
    cli.main(["run", str(app), *_server_flags(host, names, port, headless)], prog_name="streamlit")


def require_login() -> None:
    """Stop the page unless this visitor may see it. It holds under a plain `streamlit run` too."""
    host = st.get_option("server.address")
    names = st.get_option("server.allowedHosts")
    if st.runtime.exists() and _is_open_by_accident(host, names):
        st.error(_OPEN_TO_ALL)
        st.stop()
    if _has_login() and not st.user.get("is_logged_in"):
        st.title("gofunc")
        st.button("Log in", on_click=st.login, type="primary")
        st.stop()


def login_name() -> str:
    """Who is logged in, or an empty string if there are no logins."""
    return str(st.user.get("email") or st.user.get("name") or st.user.get("sub")) if _has_login() else ""


def _remember_in_browser(name: str) -> None:
    """Keep the curator's name over a reload. It is quoted, so it cannot break out of the script."""
    cookie = f"{_COOKIE}={quote(name, safe='')}; path=/; max-age={_COOKIE_SECONDS}; samesite=strict"
    st.html(f"<script>document.cookie = '{cookie}'</script>", unsafe_allow_javascript=True)


def curator() -> str:
    """Draw the field for the curator's name. A login fills it in and locks it.

    Returns
    -------
    str
        The name to record decisions under. It is empty in a new browser, as a guess could be a colleague's.
    """
    if name := login_name():
        st.text_input("Curator", name, disabled=True)
        return name
    usual_name = st.session_state.setdefault(NAME_IN_BROWSER, unquote(st.context.cookies.get(_COOKIE, "")))
    name = st.text_input("Curator", usual_name, placeholder="Your name, to sign decisions", max_chars=80).strip()
    if name != usual_name:
        st.session_state[NAME_IN_BROWSER] = name
        _remember_in_browser(name)
    return name
