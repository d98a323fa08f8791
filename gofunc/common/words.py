"""Numbers in sentences."""


def counted(count: int, noun: str) -> str:
    """A number and its noun.

    >>> counted(1, "run"), counted(1200, "run")
    ('1 run', '1,200 runs')
    """
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"
