"""Keeps glibc from holding on to memory that we have freed. Other systems' allocators are left alone."""

import ctypes
import platform
import sys

M_ARENA_MAX = -8  # from glibc's malloc.h


def _is_glibc() -> bool:
    return sys.platform == "linux" and platform.libc_ver()[0] == "glibc"


def share_one() -> None:
    """Each new thread would get a heap and keep it, so every change of camera would leave some 100 MB behind."""
    if _is_glibc():
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)


def trim() -> None:
    """By itself glibc gives back only the heap's end, and whatever is still in use pins all that lies before it."""
    if _is_glibc():
        ctypes.CDLL(None).malloc_trim(0)
