"""The history as JSON that loses nothing but pictures. It comes piece by piece."""

from collections.abc import Iterator

from companion.history.exchange.rescue import Rescue
from companion.history.exchange.settings import settings_in
from companion.history.log.events import compact
from companion.history.storage import schema
from companion.history.store import Store

APPLICATION = "table-companion"


def as_json(store: Store, rescue: Rescue | None = None) -> Iterator[str]:
    """One event a line, in plain ASCII and a fixed order, so that the same history always gives the same bytes.

    Of a damaged database it gives what can be read, and ends with a key that says what is missing.
    """
    rescue = rescue or Rescue(store.db)
    yield f'{{"application":"{APPLICATION}","format":{schema.FORMAT},\n"matches":['
    for place, match in enumerate(rescue.matches(checked=False)):
        events = ",\n".join(map(compact, match.pop("events")))
        yield f'{"," if place else ""}\n{compact(match)[:-1]},"events":[\n{events}]}}'
    # Players come last: someone who joins while this is written is then in both lists.
    players = ",\n".join(map(compact, rescue.players()))
    chosen = f',\n"settings":{compact(settings)}' if (settings := settings_in(store.db)) else ""
    damage = f',\n"damage":{compact(rescue.report)}' if rescue.report else ""
    yield f'],\n"players":[\n{players}]{chosen}{damage}}}\n'
