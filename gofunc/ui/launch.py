"""Who may reach the dashboard, and under what name they decide."""

import getpass
import os
from pathlib import Path
from urllib.parse import quote, unquote

import streamlit as st

from gofunc.common.errors import InputError

LOOPBACK = ("127.0.0.1", "localhost", "::1")
NO_LOGIN = "GOFUNC_NO_LOGIN"
_COOKIE = "gofunc_curator"
_OPEN_TO_ALL = (
    "Serving beyond this machine needs a login. Set one up under [auth] in .streamlit/secrets.toml, or pass "
    "--no-login to let everyone who can reach the dashboard read and change everything."
)


def _has_login() -> bool:
    return st.secrets.load_if_toml_exists() and "auth" in st.secrets


def _unguarded(host: str | None, names: list[str]) -> bool:
    shared = host not in LOOPBACK or not set(names) <= set(LOOPBACK)
    return shared and not _has_login() and not os.environ.get(NO_LOGIN)


def run(app: Path, *, host: str, names: tuple[str, ...], port: int | None, headless: bool, no_login: bool) -> None:
    from streamlit.web import cli

    if no_login:
        os.environ[NO_LOGIN] = "1"
    if _unguarded(host, list(names)):
        raise InputError(_OPEN_TO_ALL)
    if host not in LOOPBACK and not names:
        raise InputError("Serving beyond this machine needs the name that others reach it by. Add --allowed-host NAME.")
    flags = [f"--server.address={host}", f"--server.headless={headless}", *([f"--server.port={port}"] if port else [])]
    flags += [f"--server.allowedHosts={name}" for name in (*LOOPBACK, *names)]
    # With an address to print, Streamlit does not ask an outside service for ours.
    flags += [f"--browser.serverAddress={name}" for name in names[:1]]
    cli.main(["run", str(app), *flags], prog_name="streamlit")


def require_login() -> None:
    """Stop the page unless this visitor may see it. It holds under a plain `streamlit run` too."""
    if st.runtime.exists() and _unguarded(st.get_option("server.address"), st.get_option("server.allowedHosts")):
        st.error(_OPEN_TO_ALL)
        st.stop()
    if _has_login() and not st.user.get("is_logged_in"):
        st.title("gofunc")
        st.button("Log in", on_click=st.login, type="primary")
        st.stop()


def curator() -> str:
    """The login's name, or else a field for one."""
    if _has_login():
        name = str(st.user.get("email") or st.user.get("name") or st.user.get("sub"))
        st.text_input("Curator", name, disabled=True)
        return name
    usual = unquote(st.context.cookies.get(_COOKIE, "")) or getpass.getuser()
    name = st.text_input("Curator", usual, key="curator", persist_state="session", max_chars=80).strip()
    if name != st.session_state.get("remembered", usual):  # so that a reload keeps it, in this browser only
        st.session_state["remembered"] = name
        cookie = f"{_COOKIE}={quote(name, safe='')}; path=/; max-age=31536000; samesite=strict"
        st.html(f"<script>document.cookie = '{cookie}'</script>", unsafe_allow_javascript=True)
    return name
