"""The family's settings, as an export or a backup carries them. What was chosen here is never replaced."""

import json
from contextlib import suppress
from typing import Any

from msgspec import UNSET, UnsetType, field

from companion.errors import BadInput
from companion.games import catalog, written
from companion.games.core import Json
from companion.history.storage.database import Database
from companion.history.store import Store
from companion.language import tr
from companion.shapes import Object, Shape, read


class Settings(Shape):
    house_rules: dict[str, Object] = field(default_factory=dict)
    keep_pictures: bool | UnsetType = UNSET


def settings_in(db: Database) -> Json:
    """Those that were chosen, and can be read."""
    found: Json = {}
    for name, value in sorted(db.readable_rows("SELECT name, value FROM settings")[0], key=str):
        kind, _, game = str(name).partition(" ")
        with suppress(ValueError, TypeError):
            if kind == "keep_pictures":
                found |= checked({kind: json.loads(value)})
            elif kind == "house_rules":
                found.setdefault(kind, {}).update(checked({kind: {game: json.loads(value)}})[kind])
    return found


def checked(settings: Any) -> Json:
    for game, rules in read(settings, Settings, "settings").house_rules.items():
        if game not in catalog.GAMES:
            raise BadInput(f'There are house rules for "{game}", which is no game.')
        written.switches(rules, catalog.GAMES[game].switches)
    return dict(settings)


def adopt(store: Store, settings: Json) -> list[str]:
    """Gives what to tell people."""
    here, said = settings_in(store.db), []
    for name, rules in settings.get("house_rules", {}).items():
        game, ours = catalog.GAMES[name], here.get("house_rules", {}).get(name)
        if ours is None:
            store.keep_house_rules(game, rules)
            said.append(tr("The house rules for {game} came along.", game=game.title))
        elif written.switches(ours, game.switches) != written.switches(rules, game.switches):
            said.append(tr("The file has other house rules for {game}; the ones here stay.", game=game.title))
    if "keep_pictures" in settings and "keep_pictures" not in here:
        store.pictures.keep(settings["keep_pictures"])
        said += [tr("Keeping pictures is now switched off, as it was there.")] * (not settings["keep_pictures"])
    return said
