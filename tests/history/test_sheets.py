"""Spreadsheets as families keep them."""

import re
import tracemalloc
import zipfile
from datetime import date, time
from io import BytesIO

import pytest

from companion.errors import BadInput
from companion.history.exchange.old_scores.marks import Choices, answers_in
from companion.history.exchange.sheets import totals
from companion.history.views import labels
from tests.history.old_scores import SKIPBO, bring, preview, scores, told, workbook

TWO_NIGHTS = [
    ("2023-01-26", {"Zoë": 510, "Pat": 320}, ["Zoë"]),
    ("2023-02-03", {"Zoë": 145, "Pat": 505}, ["Pat"]),
]
ONE_MATCH = [("2023-01-26", {"Zoë": 105, "Pat": 35}, ["Zoë"])]
NIGHTS = "Date;Zoë;Pat\n26.01.2023;510;320\n03.02.2023;145;505\n"
ROUNDS = "Date;Round;Zoë;Pat\n26.01.2023;1;60;0\n;2;0;35\n;3;45;0\n"
BARE = "26.01.2023\nZoë;Pat\n60;0\n0;35\n45;0\n"


def taking(*answers):
    return SKIPBO._replace(answers=answers_in(answers))


def beside(sheet, *cells):
    """With one more column."""
    return "".join(f"{line};{cell}\n" for line, cell in zip(sheet.splitlines(), cells, strict=True))


MATCH_SHEETS = {
    "a column each": "Date,Zoë,Pat\n2023-01-26,510,320\n2023-02-03,145,505\n",
    "a row each": "Name,26.01.2023,03.02.2023,Total\nZoë,510,145,655\nPat,320,505,825\n",
    "a row each, summed unheaded": ";26.01.2023;03.02.2023;\nZoë;510;145;655\nPat;320;505;825\n;830;650;\n",
    "a row each, dates below": ";Game 1;Game 2\nDate;26.01.2023;03.02.2023\nZoë;510;145\nPat;320;505\n",
    "a list": "Date,Player,Score\n26/01/2023,Zoë,510\n,Pat,320\n03/02/2023,Zoë,145\n,Pat,505\n",
    "a list with more": "Nr;Date;Name;Place;Points;Won\n1;26.1.23;Zoë;1;510;x\n2;26.1.23;Pat;2;320;\n"
    "3;3.2.23;Zoë;2;145;\n4;3.2.23;Pat;1;505;x\n;;;;1480;",
    "pairs": "Date;Player 1;Score 1;Player 2;Score 2\n26.01.2023;Zoë;510;Pat;320\n03.02.2023;Pat;505;Zoë;145\n",
    "winner and loser": "Date;Winner;Points;Loser;Points\n26.01.2023;Zoë;510;Pat;320\n03.02.2023;Pat;505;Zoë;145\n",
    "German Excel": "Abende;;\r\n;;\r\nDatum;Zoë;Pat\r\n26.01.23;510;320\r\n;;\r\n3.2.23;145;505\r\n".encode("cp1252"),
    "Excel for Mac": NIGHTS.replace("\n", "\r").encode("mac_roman"),
    "Unicode text": "Datum\tZoë\tPat\r\n26 januari 2023\t510\t320\r\n3 feb. 2023\t145\t505\r\n".encode("utf-16"),
    "American": 'Date,Zoë,Pat,Winner,Notes\n1/26/2023,510,320,Zoë,"close, again"\n2/3/2023,145,505,p,\n',
    "two headers": "Date,Zoë,Pat\n,points,points\n2023-01-26,5.1E+02,320\n2023-02-03,145,505\n",
    "units and stars": "Date;Punkte Zoë;Punkte Pat\nDo, 26.01.2023;510*;320 Pkt.\nFr, 03.02.2023;100+45;505 *\n",
    "a game spelt two ways": "Date,Game,Name,Points\n2023-01-26,SKIPBO,Zoë,510\n,Skip-Bo,Pat,320\n"
    "2023-02-03,,Zoë,145\n,,Pat,505",
    "another game between": "Date;Game;Zoë;Pat\n26.1.23;Skip-Bo;510;320\n;Skip-Bo Junior;1;0\n3.2.23;Skip Bo;145;505",
    "the year in the title": "Skip-Bo 2023\nDatum;Zoë;Pat\n26.01.;510;320\n3. Feb;145;505\n",
    "the day in three columns": "Year;Month;Day;Zoë;Pat\n2023;Jan;26;510;320\n;2;3;145;505\n",
    "a grand total": NIGHTS + "Total;655;825\n",
    "a grand total with no label": NIGHTS + ";655;825\n",
    "a grand total with a date": NIGHTS + "31.12.2023;655;825\n",
    "a grand total on top": NIGHTS.replace("\n", "\n;655;825\n", 1),
    "a year's figures": NIGHTS + "2023;655;825\n;1;1\nØ;327,5;412,5\nBest;510;505\n",
    "somebody absent": "Date,Zoë,Pat,Kim\n2023-01-26,510,320,-\n2023-02-03,145,505,\n",
    "a night off": NIGHTS + "10.02.2023;;\n17.02.2023;-;-\n",
    "years": beside(NIGHTS, "Anno", 2023, 2023),
    "a margin": beside(NIGHTS, "Gap", 190, 360),
    "a lead": beside(NIGHTS, "+/-", 190, -360),
    "a sum": beside(NIGHTS, "Zusammen", 830, 650),
    "the best score": beside(NIGHTS, "Top", 510, 505),
    "the season so far": beside(beside(NIGHTS, "Zoë YTD", 510, 655), "Pat YTD", 320, 825),
    "wins so far": beside(beside(NIGHTS, "Zoë wins", 1, 1), "Pat wins", 0, 1),
    "a counter": "Lfd;Date;Zoë;Pat\n1;26.01.2023;510;320\n2;03.02.2023;145;505\n",
    "one table under another": "Date;Zoë;Pat\n26.01.2023;510;320\n\nDate;Pat;Zoë\n03.02.2023;505;145\n",
    "a list sorted by name": "Date;Name;Points\n26.1.23;Zoë;510\n3.2.23;Zoë;145\n26.1.23;Pat;320\n3.2.23;Pat;505\n",
    "a box of totals beside": beside(NIGHTS, ";Name;Total", ";Zoë;655", ";Pat;825"),
    "a box of figures beside": beside(NIGHTS, ";;Zoë;Pat", ";Sum;655;825", ";Wins;1;1"),
    "side by side": "Date;Zoë;Pat;;Date;Zoë;Pat\n26.01.2023;510;320;;03.02.2023;145;505\n",
    "a workbook": workbook(
        Scores=[["Skip-Bo"], [], [None, "Zoë", "Pat"], [date(2023, 1, 26), 510, 320.0], [date(2023, 2, 3), "145", 505]],
        Shopping=[["milk"], ["tea"]],
    ),
    "a workbook with a copy and a summary": workbook(
        Overview=[["Name", "Total"], ["Zoë", 655], ["Pat", 825]], Scores=NIGHTS, Copy=NIGHTS
    ),
    "a hidden sheet": workbook(Scores=NIGHTS, Old=NIGHTS.replace("510", "999"), hidden="Old"),
}
ROUND_SHEETS = {
    "numbered": ROUNDS,
    "blanks and a total": "Skip-Bo on 26.01.2023\n\nRound,Zoë,Pat\n1,60,\n2,,35\n3,45,\nTotal,105,35\n",
    "running totals": "26. Januar 2023\nRunde;Zoë;Pat\n1;60;0\n2;60;35\n3;105;35\n",
    "running totals, repeated": "26.01.2023\nRunde;Zoë;Pat\n1;60;0\n2;60;35\n3;105;35\n;105;35\n",
    "running totals with no labels": "26.01.2023\nZoë;Pat\n60;0\n60;35\n105;35\n",
    "the winner's total so far": "26.01.2023\nRunde;Zoë;Pat\n1;60;\n2;;35\n3;105;\nTotal;105;35\n",
    "across": "Date:,2023-01-26\nPlayer,R1,R2,R3,Total\nZoë,60,0,45,105\nPat,0,35,0,35\n",
    "across, by numbers": "26.01.2023\n;1;2;3;\nZoë;60;0;45;105\nPat;0;35;0;35\n",
    "across, with a date": "Date;Name;Round 1;Round 2;Round 3;Zusammen\n26.01.2023;Zoë;60;0;45;105\n;Pat;0;35;0;35\n",
    "a list": "Date,Round,Name,Points\n2023-01-26,1E+00,Zoë,60\n,1,Pat,0\n,2,Zoë,0\n,2.0,Pat,35\n,3,Zoë,45\n,3,Pat,0",
    "a list of winners": "Date;Winner;Points\n26.01.2023;Zoë;60\n;Pat;35\n;Zoë;45\n",
    "unlabelled": "Date,Zoë,Pat\n2023-01-26,60,0\n2023-01-26,0,35\n2023-01-26,45,0\n",
    "merely counted": "Nr;Date;Zoë;Pat\n1;26.01.2023;60;0\n2;;0;35\n3;;45;0\n",
    "the day in the corner": "26.01.2023;Zoë;Pat\n1. Runde;60;0\n2. Runde;0;35\n3. Runde;45;0\n",
    "played on another day": ROUNDS.replace(";3;", "27.01.2023;3;"),
    "a sum with no label": ROUNDS + ";;105;35\n",
    "a sum with any label": ROUNDS + ";Alles;105;35\n",
    "a sum that was numbered too": ROUNDS + ";4;105;35\n",
    "a sum with no labels at all": BARE + "105;35\n",
    "a sum above": "Date;Round;Zoë;Pat\n26.01.2023;;105;35\n;1;60;0\n;2;0;35\n;3;45;0\n",
    "a subtotal": ROUNDS.replace(";3;", ";Subtotal;60;35\n;3;"),
    "sums between the rounds": "26.01.2023\nZoë;Pat\n60;0\n0;35\n60;35\n45;0\n105;35\n",
    "wins": ROUNDS + ";Total;105;35\n;Wins;2;1\n",
    "lines drawn above the sums": BARE + "---;___\n105;35\n",
    "the best round": ROUNDS + ";Total;105;35\n;Top;60;35\n",
    "wins with no label": ROUNDS + ";;105;35\n;;2;1\n",
    "totals beside": "Date;Round;Zoë;Zoë total;Pat;Pat total\n26.01.2023;1;60;60;0;0\n;2;0;60;35;35\n;3;45;105;0;35\n",
    "totals beside, unheaded": "26.01.2023\nZoë;;Pat;\n60;60;0;0\n0;60;35;35\n45;105;0;35\n",
    "totals beside, by any name": beside(ROUNDS, "Acc", 60, 60, 105),
    "totals under one heading": "26.01.2023\n;Points;;So far;\nRound;Zoë;Pat;Zoë;Pat\n"
    "1;60;0;60;0\n2;0;35;60;35\n3;45;0;105;35",
    "cards left": "Date;Round;Zoë;;Pat;\n;;Left;Points;Left;Points\n26.01.2023;1;0;60;7;0\n;2;2;0;0;35\n;3;0;45;4;0\n",
    "winners": beside(ROUNDS, "Winner", "Zoë", "Pat", "Zoë"),
    "other formulas that were never worked out": workbook(
        Scores=[
            ["Date", "Round", "Zoë", "Pat", "Acc"],
            ["26.01.2023", 1, 60, 0, "=C2"],
            [None, 2, 0, 35, "=E2+C3"],
            [None, 3, 45, 0, "=E3+C4"],
            [None, None, "=C2+C3+C4", "=SUM(D2,D3,D4)"],
        ]
    ),
    "formulas that were never worked out": workbook(
        Scores=[
            ["Date", "Round", "Zoë", "Pat", "Both"],
            ["26.01.2023", 1, "=25+5*7", 0, "=SUM(C2:D2)"],
            [None, 2, 0, 35, "=SUM(C3:D3)"],
            [None, 3, 45, 0, "=SUM(C4:D4)"],
            [None, None, "=SUM(C2:C4)", "=SUM(D2:D4)"],
        ]
    ),
}


@pytest.mark.parametrize("form", MATCH_SHEETS)
def test_a_sheet_of_matches_in_any_form(store, form):
    assert bring(store, MATCH_SHEETS[form]).added == 2
    assert told(store) == TWO_NIGHTS


@pytest.mark.parametrize("form", ROUND_SHEETS)
def test_a_sheet_of_rounds_in_any_form(store, form):
    bring(store, ROUND_SHEETS[form])
    assert (told(store), store.matches()[0]["rounds_won"]) == (ONE_MATCH, [2, 1])


def test_the_same_scores_change_nothing_however_they_are_saved(store):
    bring(store, NIGHTS)
    assert {bring(store, sheet).known for sheet in MATCH_SHEETS.values()} == {2}


@pytest.mark.parametrize(
    ("sheet", "wanted"),
    [
        (
            "Date,Round,A,B\n2023-01-26,1,60,0\n,2,0,35\n,Total,60,35\n2023-02-03,1,0,45\n,Total,0,45\nTotal,,60,80",
            [[60, 35], [0, 45]],
        ),
        ("Date,A,B\n2023-01-26,510,320\n2023-01-26,510,320\nTotal,1020,640", [[510, 320], [510, 320]]),
        ("26.01.2023\nRound;A;B\n1;30;0\n2;35;0\n3;65;0\n", [[130, 0]]),  # a sum by chance
        ("26.01.2023\nA;B\n60;0\n60;35\n120;35\n", [[120, 35]]),  # and here
        ("26.01.2023\nRound;A;B\n1;60;0\n2;60;0\n", [[120, 0]]),
        ("26.01.2023\nA;B\n60;0\n0;35\n60;35\n45;0\n0;30\n45;30\n", [[60, 35], [45, 30]]),
        ("26.01.2023\nA;B\n300;0\n0;35\n250;0\n\n45;0\n0;30\n", [[550, 35], [45, 30]]),
        ("26.01.2023\nA;B\n300;0\n300;35\n550;35\n45;0\n45;30\n", [[550, 35], [45, 30]]),
        ("26.01.2023\nGame 1\nA;B\n60;0\n0;35\nGame 2\n45;0\n0;30\n", [[60, 35], [45, 30]]),
        ("26.01.2023;;;27.01.2023;\nA;B;;A;B\n60;0;;45;0\n0;35;;0;30\n", [[60, 35], [45, 30]]),
        ("26.01.2023\nRound;A;B\nÜbertrag;200;450\n1;60;0\n2;0;55\n", [[260, 505]]),
        ("26.01.2023\nRound;A;B;C\n1;60;;\n2;;35;\n", [[60, 35, 0]]),  # C has lost every round
        ("26.01.2023\nRound;A;B;C\n1;60;-;-\n2;45;-;-\n", [[105, 0, 0]]),
        ("26.01.2023\nRound;A;B;C\n1;60;0;\n2;0;35;\n", [[60, 35]]),  # where a lost round is a 0, C was not there
        ("26.01.2023\nA;B;C\n6;;\n;9;\n7;;\n;;4\n8;;\n", [[21, 9, 4]]),  # 6, 7, 8 is no counter
        ("Date;A;B;C\n26.01.2023;510;320;0\n", [[510, 320, 0]]),
        ("Date;Max;Dag;Player 3\n26.01.2023;510;320;45\n", [[510, 320, 45]]),
        ("Date;Ann;Ann Marie;Bo\n26.01.2023;510;320;45\n27.01.2023;100;505;65\n", [[510, 320, 45], [100, 505, 65]]),
    ],
)
def test_the_arithmetic_tells(store, sheet, wanted):
    bring(store, sheet)
    assert scores(store) == wanted


@pytest.mark.parametrize(
    ("sheet", "cause", "answer", "wanted"),
    [
        ("Date;A;B;Lücke\n26.01.2023;105;35;70\n", "Column D: Lücke may be worked out", "d=Player", [[105, 35, 70]]),
        (beside(NIGHTS, "Min.", 47, 62), "Column D: The numbers of Min.", "D=out", [[510, 320], [145, 505]]),
        (beside(ROUNDS, "Stapel", 30, 20, 30), "Column E: The numbers of Stapel", "E=out", [[105, 35]]),
        (beside(NIGHTS, "Cy", "ca. 200", "?5"), "Column D", "D=out", [[510, 320], [145, 505]]),
        (beside(NIGHTS, "Pot", 830, 1480), "Column D: Pot may be worked out", "D=out", [[510, 320], [145, 505]]),
        (beside(NIGHTS, "Saldo", 190, -170), "Column D: Saldo may be worked", "D=out", [[510, 320], [145, 505]]),
        (beside(NIGHTS, "Bis", 500, 500), "Column D: The numbers of Bis", "D=out", [[510, 320], [145, 505]]),
        (beside(NIGHTS, "Lfd", 114, 115), "Column D: The numbers of Lfd", "D=out", [[510, 320], [145, 505]]),
        (beside(NIGHTS, "Stock size", 30, 20), "Column D: The numbers of Stock", "D=out", [[510, 320], [145, 505]]),
        (beside(ROUNDS, "Fehlt", 440, 440, 395), "Column E: Fehlt may be worked out", "E=out", [[105, 35]]),
        ("Date;A;B;A YTD\n26.01.2023;510;320;510\n", "It may be the running total of A", "D=out", [[510, 320]]),
        (NIGHTS + ";510;505\n", "Row 4: It may be a score", "4=out", [[510, 320], [145, 505]]),
        (NIGHTS + ";2;2\n", "Row 4: It may be a score", "4=out", [[510, 320], [145, 505]]),
        (ROUNDS + ";;115;35\n", "Row 5: It may be a score, or the total", "5=total", [[105, 35]]),
        (NIGHTS + ";655;852\n", "Row 4: It may be a score", "4=out", [[510, 320], [145, 505]]),
        (ROUNDS + ";Total;105;53\n", "Row 5: The totals are not the sums", "5=out", [[105, 35]]),
        (ROUNDS + ";Bonus;25;0\n", "Row 5: “Bonus” is no date, no round and no sum", "5=round", [[130, 35]]),
        ("26.01.2023\nA;B\n60;0\n45;0\n105;0\n", "Row 5: It may be a score", "5=round", [[210, 0]]),
        ("26.01.2023\nRound;A;B\n1;60;0\n2;105;0\n3;150;0\n", "or the totals so far", "numbers=running", [[150, 0]]),
        (NIGHTS.replace("145;505", "655;825"), "or the totals so far", "numbers=running", [[510, 320], [145, 505]]),
        (BARE + "\n30;0\n0;40\n", "Row 7: Another match may begin", "7=first", [[105, 35], [30, 40]]),
        (BARE + "\n30;0\n0;40\n", "Row 7: Another match may begin", "7=round", [[135, 75]]),
        (NIGHTS + "04.02.2023;5l0;320\n", "Row 4: “5l0” under Zoë", "4=out", [[510, 320], [145, 505]]),
        ("26.01.2023\nA;B;C\n0;10;25\n30;5;0\n15;0;40\n", "the lowest total may win", "wins=lowest", [[45, 15, 65]]),
    ],
)
def test_what_the_arithmetic_leaves_open_is_refused_until_people_say(store, sheet, cause, answer, wanted):
    with pytest.raises(BadInput, match=re.escape(cause)):
        bring(store, sheet)
    assert store.count() == 0
    bring(store, sheet, taking(answer))
    assert scores(store) == wanted


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        ("Date,Ann,Bo\n03/04/2023,510,320\n", "03/04/2023 the day or the month could come first"),
        ("Date,Ann,Bo\n13/04/2023,510,320\n04/13/2023,510,320\n", "day in different places"),
        ("Ann,Bo\n510,320\n", "Row 2: It has no date"),
        ("Date,Ann,Bo\n2023-02-30,510,320\n", "Row 2: “2023-02-30” is no date"),
        ("Date,Ann,ann\n2023-01-26,510,320\n", "is there twice"),
        ("Date,A,B,C,D,E,F,G\n2023-01-26,510,10,20,30,40,50,60\n", "is for 2 to 6 players"),
        ("Date,Ann,Bo,Winner\n2023-01-26,510,320,Cy\n", "Cy is the winner"),
        ("Date,Round,Name,Points\n2023-01-26,1,Ann,60\n,#REF!,Bo,0\n", "Row 3: “#REF!” is no date, no round"),
        ("Date;JŸrgen;Pat\n26.01.2023;510;320\n", "JŸrgen looks garbled"),
        (workbook(Scores=[["Date", "Ann", "Bo", "Left"], ["26.01.2023", "=25+5*D2", 0, 7]]), "formula .* has no value"),
        ("26.01.2023\nAnn;X;Bo\n60;60;0\n60;0;35\n135;75;0\n", "Column A: It may be the running total of X"),
        ("26.01.2023\nAnn;Bo;X;Y\n60;0;60;0\n45;0;105;0\n30;0;135;0\n", "may be worked out from the others"),
        ("flour,eggs\nmilk,tea\n", "no scores"),
        (b"PK\x03\x04" + bytes(99), "no .xlsx workbook"),
    ],
)
def test_what_is_wrong_names_its_cause_and_adds_nothing(store, sheet, cause):
    with pytest.raises(BadInput, match=cause):
        bring(store, sheet)
    assert (store.count(), store.players.names()) == (0, [])


@pytest.mark.parametrize(("answer", "cause"), [("Z=out", "Z cannot be taken as out in this"), ("B=x", "may be player")])
def test_an_answer_that_fits_nothing_is_refused(store, answer, cause):
    with pytest.raises(BadInput, match=cause):
        bring(store, NIGHTS, taking(answer))


def test_a_row_that_is_left_out_still_gives_its_day(store):
    bring(store, ROUNDS, taking("2=out"))
    assert told(store) == [("2023-01-26", {"Zoë": 45, "Pat": 35}, ["Zoë"])]


@pytest.mark.parametrize(("day_first", "day"), [(True, "2023-04-03"), (False, "2023-03-04")])
def test_people_can_say_which_comes_first(store, day_first, day):
    bring(store, "Date,Ann,Bo\n03/04/2023,510,320\n", SKIPBO._replace(day_first=day_first))
    assert told(store)[0][0] == day


@pytest.mark.parametrize("day", ["5. Mrz 2023", "05-Mrz-23", "5.Mär.2023", "5. März 2023", "5 mrt. 2023", "44990"])
def test_march(store, day):
    bring(store, f"Datum;Ann;Bo\n{day};510;320\n")
    assert told(store)[0][0] == "2023-03-05"


def test_the_game_comes_from_a_title_or_a_column(store):
    bring(store, "Skip-Bo Breakers\nDate,Ann,Bo\n2023-01-26,52,31\n", Choices())
    added = bring(store, "Date,Game,Ann,Bo\n2023-01-27,SkipBo,510,320\n2023-01-28,Uno,3,9\n", Choices())
    assert [match["game"] for match in store.matches()] == ["skipbo", "breakers"]
    assert "“Uno” are left out" in str(added)
    for title in ("Skip-Bo Junior", "Code Breakers"):
        with pytest.raises(BadInput, match="does not say which game"):
            bring(store, f"{title}\n{NIGHTS}", Choices())


@pytest.mark.parametrize(
    "sheet", ["Date;A & C;B und D\n26.01.2023;505;300", "Date;A;C;B;D\n26.01.2023;505;505;300;300"]
)
def test_partners_come_in_as_partners(store, sheet):
    bring(store, sheet)
    assert told(store) == [("2023-01-26", {"A": 505, "B": 300, "C": 505, "D": 300}, ["A", "C"])]
    assert store.matches()[0]["partners"] == [[0, 2], [1, 3]]


def test_winners_with_the_lowest_totals_show_that_the_lowest_wins(store):
    bring(store, beside(NIGHTS, "Winner", "Pat", ""))
    assert [winners for *_, winners in told(store)] == [["Pat"], ["Zoë"]]


def test_a_time_is_kept_and_none_is_made_up(store):
    rows = [["Date", "Time", "A", "B"], [date(2023, 1, 26), time(19, 30), 510, 320], [date(2023, 1, 27), None, 5, 505]]
    bring(store, workbook(Scores=rows))
    assert [labels.began(match) for match in store.matches()] == ["27 Jan 2023", "26 Jan 2023, 19:30"]


def test_a_preview_shows_the_sheet_with_what_each_part_was_taken_for(store):
    bring(store, "Date;ZOË;Kim\n01.01.2020;510;5")
    shown = preview(store, "Skip-Bo\n" + beside(ROUNDS + ";;115;35", "Zoë total", 60, 60, 105, ""))
    (sheet,) = shown["sheets"]
    assert [column["taken"] for column in sheet["columns"]] == ["date", "round", "player", "player", "out"]
    assert [row["taken"] for row in sheet["rows"]] == ["note", "header", "first", "round", "round", "total"]
    assert sheet["rows"][2]["cells"] == ["26.01.2023", "1", "60", "0", "60"]
    assert [question["part"] for question in shown["questions"]] == ["6"]
    assert shown["players"] == [{"name": "Zoë", "is": "ZOË"}, {"name": "Pat", "is": None}]
    assert (store.count(), store.players.names()) == (1, ["Kim", "ZOË"])


@pytest.mark.slow
def test_total_lines_cost_no_more_as_the_sheet_grows(store, monkeypatch):
    def work(matches):
        seen = []
        monkeypatch.setattr(totals, "sub", lambda a, b: seen.append(a) or a - b)
        monkeypatch.setattr(totals, "added", lambda lines, real=added: seen.extend(lines) or real(lines))
        assert preview(store, "26.01.2023\nRound;A;B\n" + "1;60;0\n2;0;35\nTotal;60;35\n" * matches)["count"] == matches
        return len(seen)

    added = totals.added
    assert 0 < work(200) < 4.2 * work(50)


def with_sheet_data(xml):
    whole, out = zipfile.ZipFile(BytesIO(workbook(Scores=[[1]]))), BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as book:
        for name in whole.namelist():
            book.writestr(
                name, re.sub(rb"(?<=<sheetData>).*(?=</sheetData>)", lambda _: xml.encode(), whole.read(name))
            )
    return out.getvalue()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("cell", "times", "cause"),
    [("<c><v>1</v></c>", 2_000_000, "unpacks to more than 20 MB"), ("<c/>", 2_000_000, "600 columns")],
)
def test_a_small_workbook_cannot_take_much_memory(store, cell, times, cause):
    book = with_sheet_data(f'<row r="1">{cell * times}</row>')
    tracemalloc.start()
    try:
        with pytest.raises(BadInput, match=cause):
            bring(store, book)
        assert tracemalloc.get_traced_memory()[1] < 50_000_000
    finally:
        tracemalloc.stop()


def test_a_formula_counts_with_its_stored_value(store):
    def text(*words):
        return "".join(f'<c t="inlineStr"><is><t>{word}</t></is></c>' for word in words)

    rows = (
        text("Date", "Ann", "Bo", "Cy"),
        text("26.01.2023") + '<c><f>X1</f><v>510</v></c><c><v>5</v></c><c t="str"><f>X2</f><v/></c>',
    )
    bring(store, with_sheet_data("".join(f"<row>{row}</row>" for row in rows)))
    assert scores(store) == [[510, 5]]
