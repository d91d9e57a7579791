"""The history's JSON routes, downloads and pictures."""

import tempfile
from collections.abc import Generator, Iterator
from datetime import date
from itertools import chain
from pathlib import Path

from flask import Blueprint, Response, request

from companion import catalog
from companion.errors import BadInput
from companion.games import fields
from companion.games.core import Json
from companion.history import NotFound, Store, exporting, importing, reviewing, statistics
from companion.history.backups import back_up
from companion.history.store import Filter
from companion.server.asking import CHUNK_BYTES, body, live_table, no_body, raw_body, text

PAGE_SIZE = 20
FILTERS = ("game", "player", "since", "until", "deleted")
LAST_PAGE = 10**6
DONE = {"ok": True}


def listing(store: Store) -> Json:
    """The page of matches that the request's query asks for."""
    asked = {name: request.args.get(name) or None for name in FILTERS}
    game = asked["game"] and catalog.find(asked["game"]).name
    which = Filter(game, asked["player"], _day("since"), _day("until"), asked["deleted"] in ("1", "true"))
    number = fields.whole(request.args.get("page", type=int) if "page" in request.args else 1, "page", 1, LAST_PAGE)
    matches = store.matches(which, limit=PAGE_SIZE, offset=(number - 1) * PAGE_SIZE)
    return {"matches": matches, "count": store.count(which), "page": number}


def _day(name: str) -> date | None:
    written = request.args.get(name)
    try:
        return date.fromisoformat(written) if written else None
    except ValueError:
        raise BadInput(f'"{name}" must be a day like 2026-01-31, not {fields.shown(written)}.') from None


def blueprint(store: Store) -> Blueprint:
    api = Blueprint("api", __name__)
    for add_routes in (_match_routes, _player_routes, _picture_routes, _file_routes):
        add_routes(api, store)
    return api


def _match_routes(api: Blueprint, store: Store) -> None:
    @api.get("/api/history/matches")
    def matches() -> Json:
        return listing(store)

    @api.get("/api/history/matches/<match_id>")
    def match(match_id: str) -> Json:
        return reviewing.whole_match(store, match_id)

    @api.get("/api/history/matches/<match_id>/rounds/<int:number>")
    def replay(match_id: str, number: int) -> Json:
        return reviewing.replay(store, match_id, number)

    @api.post("/api/history/matches/<match_id>/delete")
    def delete(match_id: str) -> Json:
        no_body()
        live_table().delete(match_id)
        return DONE

    @api.post("/api/history/matches/<match_id>/restore")
    def restore(match_id: str) -> Json:
        no_body()
        store.restore(match_id)
        return DONE


def _player_routes(api: Blueprint, store: Store) -> None:
    @api.get("/api/history/players")
    def players() -> Json:
        return {"players": statistics.everyone(store)}

    @api.get("/api/history/players/<player_id>")
    def player(player_id: str) -> Json:
        return statistics.of_player(store, player_id)

    @api.post("/api/history/players/<player_id>/rename")
    def rename(player_id: str) -> Json:
        store.players.rename(player_id, fields.required(body("name"), "name"))
        live_table().feed.announce()
        return DONE

    @api.post("/api/history/players/<player_id>/merge")
    def merge(player_id: str) -> Json:
        store.players.merge(player_id, text(body("into"), "into"))
        live_table().feed.announce()
        return DONE

    @api.post("/api/history/players/<player_id>/separate")
    def separate(player_id: str) -> Json:
        no_body()
        store.players.separate(player_id)
        live_table().feed.announce()
        return DONE


def _picture_routes(api: Blueprint, store: Store) -> None:
    @api.get("/pictures/<int:picture>.jpg")
    def picture(picture: int) -> Response:
        if (jpeg := store.pictures.jpeg(picture)) is None:
            raise NotFound("There is no such picture.")
        return Response(jpeg, mimetype="image/jpeg")

    @api.post("/api/history/pictures/keep")
    def keep() -> Json:
        store.pictures.keep(fields.flag(fields.required(body("keep"), "keep"), "keep"))
        return DONE

    @api.post("/api/history/pictures/remove")
    def remove_all() -> Json:
        no_body()
        store.pictures.remove()
        return DONE

    @api.post("/api/history/matches/<match_id>/pictures/remove")
    def remove(match_id: str) -> Json:
        no_body()
        store.pictures.remove(store.find(match_id)[0])
        return DONE


def _file_routes(api: Blueprint, store: Store) -> None:
    @api.get("/api/history/export.json")
    def export_json() -> Response:
        return _download(exporting.as_json(store), "json", "application/json")

    @api.get("/api/history/export.csv")
    def export_csv() -> Response:
        # Excel takes a file without a byte-order mark for the local code page, and garbles names.
        return _download(chain(["\ufeff"], exporting.as_csv(store)), "csv", "text/csv")

    @api.get("/api/history/backup.db")
    def backup() -> Response:
        content = _backup_bytes(store)
        first = next(content)  # a failure shows now, and not as half a download
        response = _download(chain([first], content), "db", "application/vnd.sqlite3")
        response.call_on_close(content.close)
        return response

    @api.post("/api/history/import")
    def import_file() -> Json:
        with raw_body("file", importing.LARGEST_FILE) as file, importing.unpack(file) as parcel:
            added = parcel.add_to(store)
        return added._asdict() | {"text": str(added)}


def _backup_bytes(store: Store) -> Generator[bytes, None, None]:
    with tempfile.TemporaryDirectory() as folder:
        back_up(store.db, path := Path(folder, "backup.db"))
        with path.open("rb") as file:
            while chunk := file.read(CHUNK_BYTES):
                yield chunk


def _download(content: Iterator[str] | Iterator[bytes], suffix: str, kind: str) -> Response:
    name = f"table-companion-{date.today()}.{suffix}"
    return Response(content, mimetype=kind, headers={"Content-Disposition": f'attachment; filename="{name}"'})
