"""A checker for learning theory. The API is what `__all__` lists."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from verify.errors import InputError, InternalError, LimitError, LittlestoneError

if TYPE_CHECKING:
    from verify.exact.number import Number

__all__ = [
    "InputError",
    "InternalError",
    "LimitError",
    "LittlestoneError",
    "Number",
]

# Loaded on first use, so that no command pays for another's solvers.
_HOMES = {
    "Number": "exact.number",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'verify' has no attribute '{name}'")
    return getattr(import_module(f"verify.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
