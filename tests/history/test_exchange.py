"""Export, import and backup."""

import copy
import csv
import json
import random

import pytest

from companion.errors import BadInput
from companion.history import Store
from companion.history.exchange import export_shapes, exporting, importing, own_csv
from companion.history.stats import statistics
from companion.history.storage import schema
from companion.history.storage.database import back_up
from companion.history.store import Filter
from companion.history.views import reviewing
from companion.simulation import trials
from companion.simulation.eye import areas_of, looks_of
from tests.games.tables import build, discard
from tests.history.evenings import bring, eventful, tallied


def export(store):
    return "".join(exporting.as_json(store))


@pytest.fixture(scope="module")
def exported():
    with Store() as store:
        eventful(store)
        bring(store, "Skip-Bo\nDate;Ann;Bo\n26.01.2023;510;320")
        store.delete(store.matches()[-1]["id"])
        store.pictures.keep(True)
        return export(store)


def test_the_sample_has_every_kind_of_event(exported):
    assert {event["kind"] for match in json.loads(exported)["matches"] for event in match["events"]} == set(
        export_shapes.KINDS
    )


def test_export_import_and_export_again_give_the_same_json(store, exported):
    assert bring(store, exported).added == 4
    assert export(store) == exported


@pytest.mark.slow
@pytest.mark.parametrize("game", ["skipbo", "breakers"])
def test_what_the_referee_writes_can_be_replayed_and_round_trips(store, game):
    script = trials.simulated(game, seed=1)
    match = trials.match_for(store, script.truths[0])
    trials.follow(match, looks_of(script, 1), areas_of(script))
    assert len(reviewing.replay(store, match.id, 1)["frames"]) > len(match.report()["moves"]) > 10
    with Store() as other:
        bring(other, export(store))
        assert (export(other), other.match(match.id).report()) == (export(store), match.report())


def test_an_empty_history_round_trips(store):
    assert bring(store, export(store)) == importing.Added()


def test_a_second_import_adds_nothing(store, exported):
    bring(store, exported)
    assert str(bring(store, exported)) == "Added 0 matches; 4 here already."
    assert export(store) == exported


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),  # as Windows PowerShell redirects it
        lambda text: json.dumps(json.loads(text), indent=2, sort_keys=True, ensure_ascii=False),
    ],
)
def test_an_export_that_was_saved_another_way_imports_the_same(store, exported, saved):
    bring(store, saved(exported))
    assert json.loads(export(store)) == json.loads(exported)


def test_a_match_that_was_played_further_elsewhere_is_brought_up_to_date(store, match):
    with Store() as other:
        bring(other, export(store))
        other.match(match.id).end_round(0)
        assert bring(store, export(other)).continued == 1
    assert match.snapshot()["totals"] == store.matches()[0]["totals"] == [70, 0]


def test_a_match_that_was_played_on_differently_is_kept_both_ways_once(store, match):
    with Store() as other:
        bring(other, export(store))
        other.match(match.id).enter(build(1))
        match.enter(discard(7))
        assert [bring(store, export(other)) for _ in range(2)] == [importing.Added(copied=1), importing.Added(known=1)]
    assert (store.count(), match.steps[0].move["card"]) == (2, 7)


def test_a_player_from_another_computer_is_matched_by_name(store):
    tallied(store, ["Ann", "Bo"], 0, [0, 1])
    with Store() as other:
        tallied(other, ["ANN", "Cy"], 0, [0, 1])
        bring(store, export(other))
    assert store.players.names() == ["Ann", "Bo", "Cy"]
    assert statistics.of_player(store, store.players.named("ann").id)["games"][0]["wins"] == 2


def edited(change):
    def edit(text):
        change(written := json.loads(text))
        return json.dumps(written)

    return edit


def events(written):
    return max(written["matches"], key=lambda match: len(match["events"]))["events"]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: "", "is empty"),
        (lambda text: text[: len(text) // 2], "cut off"),
        (lambda text: text[:-2], "cut off"),
        (lambda text: text + text, "more follows"),
        (lambda text: '"match","started_at"\r\n', "no scores"),
        (lambda text: '{"name": "a recipe"}', "not an export"),
        (
            lambda text: text.replace(f'"format":{schema.FORMAT}', f'"format":{schema.FORMAT + 1}'),
            "newer Table Companion",
        ),
        (lambda text: text.replace('"breakers"', '"uno"'), 'no game called "uno"'),
        (lambda text: text.replace('"card":5', '"card":55'), r'Match \d is damaged: event \d+: "card" must be'),
        (lambda text: text.replace('"kind":"finish"', '"kind":"dance"'), "not a kind of event"),
        (lambda text: importing.SQLITE_HEADER + b"\0" * 5000, "The file cannot be used"),
        (edited(lambda written: events(written).pop(4)), "missing or out of order"),
        (edited(lambda written: events(written).clear()), "do not start with"),
        (edited(lambda written: events(written)[3].update(at="yesterday")), '"at" must be a time'),
        (edited(lambda written: written["matches"].append(written["matches"][0])), "twice"),
        (edited(lambda written: written.update(players=[])), 'missing from "players"'),
        (edited(lambda written: written.pop("matches")), '"matches" is missing'),
    ],
)
def test_a_damaged_import_names_the_cause_and_imports_nothing(store, exported, damage, cause):
    before = export(store)
    with pytest.raises(BadInput, match=f"Nothing was imported.*{cause}"):
        bring(store, damage(exported))
    assert export(store) == before


def places(value):
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        yield value, key
        yield from places(value[key])


@pytest.mark.slow
def test_whatever_single_value_is_damaged_the_import_is_refused_or_can_be_shown(exported):
    rng, whole, refused = random.Random(1), json.loads(exported), 0
    for _ in range(300):
        holder, key = rng.choice(list(places(written := copy.deepcopy(whole))))
        holder[key] = rng.choice([None, True, -1, 0, 1, 2, 5, 1.0, 10**30, "", "x", "\ud800", [], [0], {}])
        if rng.random() < 0.2:
            del holder[key]
        with Store() as store:
            try:
                bring(store, json.dumps(written))
            except BadInput:
                refused += 1
                continue
            for match in store.matches() + store.matches(Filter(deleted=True)):
                shown = [store.match(match["id"]).snapshot(), reviewing.whole_match(store, match["id"])]
                shown += [reviewing.replay(store, match["id"], round_["round"]) for round_ in shown[1]["rounds"]]
                assert json.dumps([*shown, *own_csv.as_csv(store)], ensure_ascii=False).encode()
    assert refused > 200


def test_the_csv_has_a_row_for_each_player_in_each_round_and_no_formulas(store, exported):
    bring(store, exported)
    rows = list(csv.DictReader("".join(own_csv.as_csv(store)).splitlines()))
    assert sorted((row["game"], row["round"], row["player"], row["points"], row["total"]) for row in rows) == [
        ("breakers", "1", "'=Bo+1", "0", "0"),
        ("breakers", "1", "Ann", "12", "12"),
        ("skipbo", "1", "Ann", "70", "70"),
        ("skipbo", "1", "Zoë", "0", "0"),
        ("skipbo", "2", "Ann", "60", "130"),
        ("skipbo", "2", "Bo", "0", "0"),
        ("skipbo", "2", "Zoë", "0", "0"),
    ]


@pytest.mark.parametrize("name", ["+1", "-1", "@A1", "\N{FULLWIDTH EQUALS SIGN}1"])
def test_no_name_starts_a_formula(store, name):
    tallied(store, [name, "x;=1"], 0, [0, 1])
    text = "".join(own_csv.as_csv(store))
    assert f'"\'{name}"' in text and '"x;=1"' in text


def test_a_backup_is_one_file_that_brings_everything_back_with_its_pictures(store, tmp_path):
    with Store(tmp_path / "live" / "games.db") as live:
        eventful(live)
        back_up(live.db, tmp_path / "backup.db")
        assert sorted(file.name for file in tmp_path.iterdir()) == ["backup.db", "live"]
        bring(store, (tmp_path / "backup.db").read_bytes())
        assert (export(store), store.pictures.usage()) == (export(live), live.pictures.usage())
