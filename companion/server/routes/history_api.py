"""The history's JSON routes, downloads and pictures."""

import io
import tempfile
from collections.abc import Generator, Iterator
from contextlib import ExitStack
from datetime import date
from itertools import chain
from pathlib import Path
from typing import IO, Any

from flask import Blueprint, Response, request
from werkzeug.exceptions import Conflict

from companion.errors import BadInput
from companion.games import catalog
from companion.games.core import Json
from companion.history import NotFound, NotSaved, Store
from companion.history.exchange import exporting, importing, own_csv
from companion.history.exchange.old_scores.marks import Choices, answers_in
from companion.history.exchange.old_scores.matches import MOST_POINTS, OldMatch, OldRound, Result
from companion.history.exchange.old_scores.scores import KNOWN, OldScores
from companion.history.exchange.old_scores.sources import PAPER
from companion.history.log.events import DAY_LETTERS, moment_of
from companion.history.stats import leaderboard, statistics
from companion.history.storage.database import back_up, backup_in_memory
from companion.history.storage.players import new_name
from companion.history.store import Filter
from companion.history.views import reviewing
from companion.language import ENGLISH, language, phrase
from companion.server.routes.bodies import CHUNK_BYTES, Body, Line, body, no_body, raw_body
from companion.server.routes.current import live_table
from companion.shapes import Count, for_each_seat, one_of, shown, whole

PAGE_SIZE = 20
FILTERS = ("game", "player", "since", "until", "deleted")
LAST_PAGE = 10**6
DATE_ORDERS = {"day-first": True, "month-first": False}
DONE = {"ok": True}


class PaperSheet(Body):
    game: Any
    started_at: Any
    players: list[Any]
    rounds: list[list[Count]]
    lowest_wins: bool = False


class Rename(Body):
    name: Any


class Merge(Body):
    into: Line


class Keep(Body):
    keep: bool


def listing(store: Store) -> Json:
    """The page of matches that the request's query asks for."""
    asked = {name: request.args.get(name) or None for name in FILTERS}
    game = asked["game"] and catalog.find(asked["game"]).name
    deleted = asked["deleted"] in ("1", "true")
    which = Filter(game, asked["player"], _day("since"), _day("until"), deleted, played=not deleted)
    number = whole(request.args.get("page", type=int) if "page" in request.args else 1, "page", 1, LAST_PAGE)
    matches = store.matches(which, limit=PAGE_SIZE, offset=(number - 1) * PAGE_SIZE)
    return {"matches": matches, "count": store.count(which), "page": number}


def ranking(store: Store) -> Json:
    """The leaderboard that the request's query asks for; by default, of the game that was played last."""
    last = next((match["game"] for match in store.matches(Filter(played=True), limit=1)), next(iter(catalog.GAMES)))
    period = request.args.get("period") or "all"
    one_of(period, leaderboard.PERIODS, "a period")
    return leaderboard.leaderboard(store, catalog.find(request.args.get("game") or last), period)


def _paper_match(sheet: PaperSheet) -> OldMatch:
    names = [new_name(name) for name in sheet.players]
    if len(set(names)) < len(names):
        raise BadInput(phrase("Give each seat its own name."))
    rounds = []
    for row in sheet.rounds:
        points = [whole(n or 0, "points", -MOST_POINTS, MOST_POINTS) for n in for_each_seat(row, "rounds", len(names))]
        rounds.append(OldRound(dict(zip(names, map(Result, points), strict=True))))
    began = moment_of(sheet.started_at), len(sheet.started_at) <= DAY_LETTERS
    return OldMatch(catalog.find(sheet.game), *began, rounds, rules={"lowest_wins": sheet.lowest_wins}).checked()


def _day(name: str) -> date | None:
    written = request.args.get(name)
    try:
        return date.fromisoformat(written) if written else None
    except ValueError:
        raise BadInput(f'"{name}" must be a day like 2026-01-31, not {shown(written)}.') from None


def blueprint(store: Store) -> Blueprint:
    api = Blueprint("api", __name__)
    for add_routes in (_match_routes, _player_routes, _picture_routes, _file_routes):
        add_routes(api, store)
    return api


def _match_routes(api: Blueprint, store: Store) -> None:
    @api.get("/api/history/matches")
    def matches() -> Json:
        return listing(store)

    @api.post("/api/history/matches")
    def add_paper_sheet() -> Json:
        scores = OldScores([_paper_match(body(PaperSheet))], PAPER)
        (added,) = scores.carry_out(store, scores.plan(store))
        if added.outcome == KNOWN:
            raise Conflict(phrase("That match is in the history already."))
        return {"id": added.id}

    @api.get("/api/history/leaderboard")
    def best() -> Json:
        return ranking(store)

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
        store.players.rename(player_id, body(Rename).name)
        live_table().feed.announce()
        return DONE

    @api.post("/api/history/players/<player_id>/merge")
    def merge(player_id: str) -> Json:
        match = live_table().match
        store.players.merge(player_id, body(Merge).into.strip(), match.player_ids if match else ())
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
            raise NotFound(phrase("There is no such picture."))
        return Response(jpeg, mimetype="image/jpeg")

    @api.post("/api/history/pictures/keep")
    def keep() -> Json:
        store.pictures.keep(body(Keep).keep)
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
        separator = "," if language.get() == ENGLISH else ";"
        return _download(chain(["\ufeff"], own_csv.as_csv(store, separator)), "csv", "text/csv")

    @api.get("/api/history/backup.db")
    def backup() -> Response:
        content = _backup_bytes(store)
        first = next(content)  # a failure shows now, and not as half a download
        response = _download(chain([first], content), "db", "application/vnd.sqlite3")
        response.call_on_close(content.close)
        return response

    @api.post("/api/history/import")
    def import_file() -> Json:
        game, order = request.args.get("game"), request.args.get("dates") or None
        day_first = DATE_ORDERS[one_of(order, DATE_ORDERS, "an order of dates")] if order else None
        choices = Choices(
            catalog.find(game) if game else None, _day("date"), day_first, answers_in(request.args.getlist("take"))
        )
        with raw_body("file", importing.LARGEST_FILE) as file, importing.unpack(file, choices) as parcel:
            if request.args.get("preview") and (preview := parcel.preview(store)):
                return {"preview": preview}
            added = parcel.add_to(store)
        return added._asdict() | {"text": str(added)}


def _backup_bytes(store: Store) -> Generator[bytes, None, None]:
    with ExitStack() as stack:
        file: IO[bytes]
        try:
            back_up(store.db, path := Path(stack.enter_context(tempfile.TemporaryDirectory()), "backup.db"))
            file = stack.enter_context(path.open("rb"))
        except (NotSaved, OSError):  # a full disk is when a backup is needed most
            file = io.BytesIO(backup_in_memory(store.db))
        while chunk := file.read(CHUNK_BYTES):
            yield chunk


def _download(content: Iterator[str] | Iterator[bytes], suffix: str, kind: str) -> Response:
    name = f"table-companion-{date.today()}.{suffix}"
    return Response(content, mimetype=kind, headers={"Content-Disposition": f'attachment; filename="{name}"'})
