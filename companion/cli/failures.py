"""Plain words for the failures that are the user's or the computer's, not ours."""

import errno
import re
import sqlite3

import click

from companion.errors import BadInput

# What OpenCV's Linux wheel needs from the system; servers and containers often lack it.
_DESKTOP_LIBRARY = re.compile(r"lib(GL|glib-2\.0|gthread-2\.0|xcb|X11|Xext|SM|ICE)\.so[.\d]*")
_TRAINING_MODULES = ("ultralytics", "torch", "onnx", "onnxslim", "fontpkg")


def explain(error: Exception) -> str | None:
    """The cause, with its fix if there is one. None for an error that we did not expect."""
    match error:
        case BadInput():
            return str(error)
        case click.UsageError(ctx=click.Context() as context):
            return f"{error.format_message()} See `{context.command_path} --help`."
        case click.ClickException():
            return error.format_message()
        case ImportError():
            return _missing_software(error)
        case OSError(errno=errno.EADDRINUSE):
            return "That port is in use. Stop the program that has it, or choose another with --port."
        case OSError(filename=str() as filename):
            return f"{filename}: {error.strerror}."
        case OSError():
            return error.strerror or str(error)
        case sqlite3.OperationalError():
            return f"The database cannot be used: {error}."
        case MemoryError():
            return "The computer ran out of memory."
    return None


def error_line(cause: str) -> str:
    return f"Error: {' '.join(cause.split())}"


def _missing_software(error: ImportError) -> str | None:
    if library := _DESKTOP_LIBRARY.search(str(error)):
        return (
            f"OpenCV needs {library[0]}. Run `sudo apt install libgl1 libglib2.0-0` "
            "(on Fedora, `sudo dnf install mesa-libGL glib2`)."
        )
    if "DLL load failed" in str(error):
        return f"{error} Install Microsoft's Visual C++ Redistributable, and on Windows N the Media Feature Pack."
    if (error.name or "").split(".")[0].split("_")[0] in _TRAINING_MODULES:
        return f'Training needs {error.name}. In the project\'s folder, run `pip install ".[train]"`.'
    return None
