"""The base class of the errors that `triarch.rtc` raises."""

from triarch._model.errors import TriarchError

__all__ = ["TriarchError"]
