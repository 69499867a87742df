"""Python values as C arguments. ctypes would cut a string at a NUL and wrap a large number to 0."""
import ctypes
import os
import re
from collections.abc import Iterable

from ._errors import InvalidArgumentError

AnyPath = str | bytes | os.PathLike[str] | os.PathLike[bytes]

SURROGATE = re.compile("[\ud800-\udfff]")
# U+DC80 to U+DCFF stand for the bytes of a name that is not UTF-8.
NOT_A_BYTE = re.compile("[\ud800-\udc7f\udd00-\udfff]")


def utf8(value: str, what: str) -> bytes:
    if not isinstance(value, str):
        raise TypeError(f"{what} must be a str, not {type(value).__name__}")
    return SURROGATE.sub("\ufffd", value).encode()


def raw(value: AnyPath) -> bytes:
    """The bytes that `os` and `subprocess` would use, so that the gate judges what really runs."""
    value = os.fspath(value)
    return value if isinstance(value, bytes) else os.fsencode(NOT_A_BYTE.sub("\ufffd", value))


def without_nul(value: bytes, what: str) -> bytes:
    if b"\0" in value:
        raise InvalidArgumentError(f"{what} must not hold a NUL character")
    return value


def name(value: str | None, what: str) -> bytes | None:
    return None if value is None else without_nul(utf8(value, what), what)


def prose(value: str | None, what: str) -> bytes | None:
    """Text that is only stored. A stray NUL in it is no reason to lose the record."""
    return None if value is None else utf8(value, what).replace(b"\0", "\ufffd".encode())


def path(value: AnyPath | None, what: str) -> bytes | None:
    return None if value is None else without_nul(raw(value), what)


def absolute(value: AnyPath, what: str, base: bytes | None = None) -> bytes:
    """Not os.path.abspath(), which drops `..` without regard to symbolic links."""
    given = without_nul(raw(value), what)
    return given if os.path.isabs(given) else os.path.join(base or os.getcwdb(), given)


def listed(values: Iterable[AnyPath], what: str) -> list[AnyPath]:
    if isinstance(values, (str, bytes)):
        raise TypeError(f"{what} must be a list, not a single string")
    return list(values)


def words(values: Iterable[AnyPath] | None, what: str) -> "ctypes.Array[ctypes.c_char_p] | None":
    if values is None:
        return None
    encoded = [without_nul(raw(value), what) for value in listed(values, what)]
    return (ctypes.c_char_p * (len(encoded) + 1))(*encoded)


def integer(value: object, what: str, bits: int = 32) -> int:
    # False would be exit code 0, which is success.
    if isinstance(value, bool) or not isinstance(value, int):
        raise TypeError(f"{what} must be an int, not {type(value).__name__}")
    if abs(value) >= 1 << (bits - 1):
        raise InvalidArgumentError(f"{what} is out of range")
    return value
