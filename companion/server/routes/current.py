"""The table that a request is about."""

from typing import TYPE_CHECKING

from flask import current_app

if TYPE_CHECKING:
    from companion.server.live.table import LiveTable


def live_table() -> "LiveTable":
    table: LiveTable = current_app.extensions["live_table"]
    return table
