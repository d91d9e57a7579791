"""Years of scores, from spreadsheets as people keep them and from BG Stats."""

import io
import json
from datetime import date, datetime

import openpyxl
import pytest

from companion.errors import BadInput
from companion.games import catalog
from companion.history import Store
from companion.history.exchange import exporting, importing
from companion.history.exchange.old_scores.matches import Choices
from tests.history.evenings import eventful, tallied

SKIPBO = Choices(catalog.find("skipbo"))
TWO_NIGHTS = [
    ("2023-01-26", {"Zoë": 510, "Pat": 320}, ["Zoë"]),
    ("2023-02-03", {"Zoë": 145, "Pat": 505}, ["Pat"]),
]
ONE_MATCH = [("2023-01-26", {"Zoë": 105, "Pat": 35}, ["Zoë"])]


def bring(store, content, choices=SKIPBO):
    with importing.unpack(io.BytesIO(content if isinstance(content, bytes) else content.encode()), choices) as parcel:
        return parcel.add_to(store)


def told(store):
    return [
        (
            datetime.fromisoformat(match["started_at"]).astimezone().date().isoformat(),
            dict(zip(match["players"], match["totals"], strict=True)),
            [match["players"][place] for place in match["winners"]],
        )
        for match in reversed(store.matches())
    ]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(out := io.BytesIO())
    return out.getvalue()


MATCH_SHEETS = {
    "a column each": "Date,Zoë,Pat\n2023-01-26,510,320\n2023-02-03,145,505\n",
    "a row each": "Name,26.01.2023,03.02.2023,Total\nZoë,510,145,655\nPat,320,505,825\n",
    "a list": "Date,Player,Score\n26/01/2023,Zoë,510\n,Pat,320\n03/02/2023,Zoë,145\n,Pat,505\n",
    "German Excel": "Unsere Abende;;\r\n;;\r\nDatum;Zoë;Pat\r\n26.01.23;510;320\r\n;;\r\n3.2.23;145;505\r\n".encode(
        "cp1252"
    ),
    "Unicode text": "Datum\tZoë\tPat\r\n26 januari 2023\t510\t320\r\n3 feb. 2023\t145\t505\r\n".encode("utf-16"),
    "American": 'Date,Zoë,Pat,Winner,Notes\n1/26/2023,510,320,Zoë,"close, again"\n2/3/2023,145,505,pat,\n',
    "two headers": "Date,Zoë,Pat\n,points,points\n2023-01-26,5.1E+02,320\n2023-02-03,145,505\n",
    "a game spelt two ways": "Date,Game,Name,Points\n2023-01-26,SKIPBO,Zoë,510\n,Skip-Bo,Pat,320\n"
    "2023-02-03,,Zoë,145\n,,Pat,505",
    "a grand total": "Date,Zoë,Pat\n2023-01-26,510,320\n2023-02-03,145,505\nTotal,655,825\n",
    "somebody absent": "Date,Zoë,Pat,Kim\n2023-01-26,510,320,-\n2023-02-03,145,505,\n",
    "a workbook": workbook(
        Scores=[["Skip-Bo"], [], [None, "Zoë", "Pat"], [date(2023, 1, 26), 510, 320.0], [date(2023, 2, 3), "145", 505]],
        Shopping=[["milk"], ["tea"]],
    ),
}
ROUND_SHEETS = {
    "numbered": "Date,Round,Zoë,Pat\n2023-01-26,1,60,0\n,2,0,35\n,3,45,0\n",
    "blanks and a total": "Skip-Bo on 26.01.2023\n\nRound,Zoë,Pat\n1,60,\n2,,35\n3,45,\nTotal,105,35\n",
    "running totals": "26. Januar 2023\nRunde;Zoë;Pat\n1;60;0\n2;60;35\n3;105;35\n",
    "across": "Date:,2023-01-26\nPlayer,R1,R2,R3,Total\nZoë,60,0,45,105\nPat,0,35,0,35\n",
    "a list": "Date,Round,Name,Points\n2023-01-26,1E+00,Zoë,60\n,1,Pat,0\n,2,Zoë,0\n,2.0,Pat,35\n,3,Zoë,45\n,3,Pat,0",
    "unlabelled": "Date,Zoë,Pat\n2023-01-26,60,0\n2023-01-26,0,35\n2023-01-26,45,0\n",
}


@pytest.mark.parametrize("form", MATCH_SHEETS)
def test_a_sheet_of_matches_in_any_form(store, form):
    assert bring(store, MATCH_SHEETS[form]).added == 2
    assert told(store) == TWO_NIGHTS


@pytest.mark.parametrize("form", ROUND_SHEETS)
def test_a_sheet_of_rounds_in_any_form(store, form):
    bring(store, ROUND_SHEETS[form])
    assert (told(store), store.matches()[0]["rounds_won"]) == (ONE_MATCH, [2, 1])


def test_the_same_scores_add_nothing_however_they_are_saved(store):
    assert [bring(store, sheet).added for sheet in MATCH_SHEETS.values()] == [2] + [0] * (len(MATCH_SHEETS) - 1)


def test_totals_of_each_match_and_of_the_year_are_no_scores(store):
    bring(
        store, "Date,Round,A,B\n2023-01-26,1,60,0\n,2,0,35\n,Total,60,35\n2023-02-03,1,0,45\n,Total,0,45\nTotal,,60,80"
    )
    assert [totals for _, totals, _ in told(store)] == [{"A": 60, "B": 35}, {"A": 0, "B": 45}]


def test_two_matches_with_the_same_score_on_one_day_are_both_kept_once(store):
    sheet = "Date,Zoë,Pat\n2023-01-26,510,320\n2023-01-26,510,320\nTotal,1020,640"
    assert [bring(store, sheet).added for _ in range(2)] == [2, 0]


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        ("Date,Ann,Bo\n03/04/2023,510,320\n", "03/04/2023 the day or the month could come first"),
        ("Date,Ann,Bo\n13/04/2023,510,320\n04/13/2023,510,320\n", "day in different places"),
        ("Ann,Bo\n510,320\n", "Row 2 has no date"),
        ("Date,Ann,Bo\n2023-02-30,510,320\n", "Row 2: “2023-02-30” is no date"),
        ("Date,Ann,Bo\n2023-01-26,510,320\n2023-01-27,5l0,320\n", "Row 3: “5l0” under Ann"),
        ("Date,Ann,ann\n2023-01-26,510,320\n", "one name twice"),
        ("Date,A,B,C,D,E,F,G\n2023-01-26,510,1,2,3,4,5,6\n", "is for 2 to 6 players"),
        ("Date,Ann,Bo,Winner\n2023-01-26,510,320,Cy\n", "Cy is the winner"),
        ("2023-01-26\nRound,Ann,Bo\n1,60,0\n2,0,35\nTotal,60,53\n", "Row 5: the totals are not the sums"),
        ("Date,Round,Name,Points\n2023-01-26,1,Ann,60\n,#REF!,Bo,0\n", "Row 3: “#REF!” is no round"),
        ("flour,eggs\nmilk,tea\n", "no scores"),
        (b"PK\x03\x04" + bytes(99), "no .xlsx workbook"),
    ],
)
def test_what_is_unclear_names_its_cause_and_adds_nothing(store, sheet, cause):
    with pytest.raises(BadInput, match=cause):
        bring(store, sheet)
    assert (store.count(), store.players.names()) == (0, [])


@pytest.mark.parametrize(("day_first", "day"), [(True, "2023-04-03"), (False, "2023-03-04")])
def test_people_can_say_which_comes_first(store, day_first, day):
    bring(store, "Date,Ann,Bo\n03/04/2023,510,320\n", SKIPBO._replace(day_first=day_first))
    assert told(store)[0][0] == day


def test_a_column_that_is_not_understood_is_named(store):
    assert "“Cy” is left out" in str(bring(store, "Date,Ann,Bo,Cy\n2023-01-26,510,320,ca. 200\n"))


def test_the_game_comes_from_a_title_or_a_column(store):
    bring(store, "Skip-Bo Breakers\nDate,Ann,Bo\n2023-01-26,52,31\n", Choices())
    added = bring(store, "Date,Game,Ann,Bo\n2023-01-27,SkipBo,510,320\n2023-01-28,Uno,3,9\n", Choices())
    assert [match["game"] for match in store.matches()] == ["skipbo", "breakers"]
    assert "“Uno” are left out" in str(added)


def test_a_preview_shows_what_was_understood_and_writes_nothing(store):
    tallied(store, ["ZOË", "Kim"], 0, [0, 1])
    with importing.unpack(io.BytesIO(MATCH_SHEETS["a column each"].encode()), SKIPBO) as parcel:
        preview = parcel.preview(store)
    assert preview["players"] == [{"name": "Zoë", "is": "ZOË"}, {"name": "Pat", "is": None}]
    assert [dict(match["totals"]) for match in preview["matches"]] == [totals for _, totals, _ in TWO_NIGHTS]
    assert (store.count(), store.players.names()) == (1, ["Kim", "ZOË"])


@pytest.mark.parametrize("separator", ",;")
def test_our_own_csv_comes_back(store, separator):
    with Store() as other:
        eventful(other)
        sheet = "".join(exporting.as_csv(other, separator))
        assert bring(other, sheet, Choices()).added == 0
        bring(store, sheet, Choices())
        assert sorted(map(str, told(store))) == sorted(map(str, told(other)))


def test_old_scores_survive_an_export(store):
    bring(store, ROUND_SHEETS["numbered"])
    with Store() as other:
        bring(other, "".join(exporting.as_json(store)))
        assert told(other) == ONE_MATCH


def bg_stats(*plays, **game):
    def play(number, day, game_id, *scores):
        entries = [{"playerRefId": n, "score": score, "winner": won} for n, (score, won) in enumerate(scores)]
        return {"uuid": f"p{number}", "gameRefId": game_id, "playDate": f"{day} 19:30:00", "playerScores": entries}

    games = [{"id": 1, "name": "Skip-Bo"} | game, {"id": 2, "name": "Chess"}]
    players = [{"id": 0, "name": "Zoë"}, {"id": 1, "name": "Pat"}]
    return json.dumps({"games": games, "players": players, "plays": [play(n, *p) for n, p in enumerate(plays)]})


def test_bg_stats_gives_our_games_and_says_what_it_leaves_out(store):
    export = bg_stats(
        ("2023-01-26", 1, ("450+60", True), (320, False)),
        ("2023-01-27", 2, (None, True), (None, False)),
        ("2023-01-28", 1, ("25", True)),
        ("2023-02-03", 1, ("145", False), ("505", False)),
    )
    said = str(bring(store, export))
    assert told(store) == TWO_NIGHTS
    assert "1 play of another game is left out. 1 play is left out, since its players" in said
    assert bring(store, export).added == 0


def test_bg_stats_keeps_a_winner_with_no_score_or_with_the_lowest(store):
    plays = ("2023-01-26", 1, ("", False), (None, True)), ("2023-01-27", 1, ("15", False), ("80", False))
    bring(store, bg_stats(*plays, highestWins=False))
    assert [winners for *_, winners in told(store)] == [["Pat"], ["Zoë"]]
