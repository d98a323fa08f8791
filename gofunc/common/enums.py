"""Integer codes that know what a curator calls them."""

from enum import IntEnum
from typing import Self


class WordedEnum(IntEnum):
    """An enum whose members are stored as integers and shown as words.

    Examples
    --------
    >>> class Answer(WordedEnum):
    ...     NO = 0, "Not yet"
    ...     YES = 1, "Confirmed"
    >>> Answer(1).words
    'Confirmed'
    >>> Answer.all_words()
    ('Not yet', 'Confirmed')
    """

    words: str

    def __new__(cls, value: int, words: str = "") -> Self:
        member = int.__new__(cls, value)
        member._value_ = value
        member.words = words
        return member

    @classmethod
    def all_words(cls) -> tuple[str, ...]:
        """Every member's words, in the order of their definition."""
        return tuple(member.words for member in cls)
