"""Checks on what a Python caller passes."""

from collections.abc import Iterable
from typing import Any

from gofunc.common.errors import InputError


def as_tuple(given: object) -> tuple[Any, ...]:
    """Several values, where a caller may give just one, or None for none.

    >>> as_tuple("blast"), as_tuple(["blast"]), as_tuple(9606), as_tuple(None)
    (('blast',), ('blast',), (9606,), ())
    """
    if given is None:
        return ()
    return tuple(given) if isinstance(given, Iterable) and not isinstance(given, str) else (given,)


def expect(given: object, kinds: type | tuple[type, ...], name: str, wanted: str, *, optional: bool = False) -> None:
    """Refuse an argument of the wrong type, and say in `wanted` what to give. An optional one may be None."""
    if not isinstance(given, kinds) and not (optional and given is None):
        shown = repr(given) if isinstance(given, str) else f"a value of type {type(given).__name__}"
        raise InputError(f"{name} must be {wanted}, not {shown}.")
