"""Names for the arrays that vision and drawing pass about."""

from typing import Any

from numpy.typing import NDArray

Picture = NDArray[Any]  # bytes: BGR, BGRA for a sprite, or one channel for a mask
Numbers = NDArray[Any]  # floats: corners, matrices, odds
