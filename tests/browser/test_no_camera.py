"""Matches that are tapped in."""

import pytest
from playwright.sync_api import expect

from tests.browser.tapping import settled, start_match, tap

TIMES = "\N{MULTIPLICATION SIGN}"


def play_without_a_camera(page):
    tap(page, "Start the match")
    page.get_by_role("radio", name="No camera").check()
    tap(page, "Tap the moves in")
    expect(page.locator(".felt")).to_be_visible()


def test_a_first_match_from_an_empty_database_to_its_tally(page, served):
    start_match(page, served, "Ann", "Bo")
    page.get_by_label("Each stock has").select_option("A size for each player")
    page.get_by_label("Ann\u2019s stock").fill("2")
    page.get_by_label("Bo\u2019s stock").fill("9")
    play_without_a_camera(page)
    call = page.locator("#call")
    expect(call).to_contain_text("Ann\u2019s turn")

    tap(page, "Building pile 1 needs 1", "1 from stock")
    expect(page.get_by_role("heading", name="Ann\u2019s stock")).to_be_visible()  # it asks what was turned over
    tap(page, "3")
    settled(page)
    tap(page, "Ann\u2019s discard pile 1: empty", "8")
    expect(call).to_contain_text("Bo\u2019s turn")

    tap(page, "Building pile 1 needs 2")
    page.get_by_text("Another card from the hand").click()
    tap(page, "9")
    expect(call).to_contain_text("Take the 9 back: that pile needs a 2.")
    expect(call.get_by_role("button")).to_have_text(["Play on", "That call was wrong"])
    tap(page, "Building pile 1 needs 2", "wild from hand")
    settled(page)
    tap(page, "Bo\u2019s discard pile 2: empty", "9")
    settled(page)
    tap(page, "Building pile 1 needs 3", "3 from stock")

    expect(call).to_contain_text("Ann wins the match!")
    expect(call).to_contain_text(f"25 + 5 {TIMES} 9 = 70")
    expect(page.locator("#scores .total")).to_have_text(["70", "0"])
    assert served.store.matches()[0]["totals"] == [70, 0]


def end_round(page, winner, **left):
    page.get_by_role("radio", name=winner).check()
    for name, count in left.items():
        page.get_by_role("spinbutton", name=f"Left for {name}").fill(str(count))
    tap(page, "Tally the round")
    settled(page)


def test_results_alone_make_a_match_with_a_winner_and_a_rematch(page, served):
    start_match(page, served, "Ann", "Bo", "Cy")
    page.get_by_role("radio", name="Breakers").check()
    page.get_by_role("radio", name="To 50").check()
    play_without_a_camera(page)
    tap(page, "End round")
    end_round(page, "Bo", Ann=12, Cy=8)
    expect(page.locator("#call")).to_contain_text("12 + 8 = 20")
    tap(page, "Next round")
    expect(page.locator("#call")).to_contain_text("Bo leads")
    page.get_by_role("button", name="R1 Bo").click()  # the first round was miscounted
    end_round(page, "Bo", Ann=19)
    tap(page, "End round")
    end_round(page, "Bo", Ann=15, Cy=9)
    expect(page.locator("#call")).to_contain_text("Bo wins the match!")
    assert served.store.matches()[0]["totals"] == [0, 51, 0]
    tap(page, "Every round")
    expect(page.get_by_role("img", name="Totals by round: Ann 0, Bo 51, Cy 0")).to_be_visible()
    tap(page, "Close", "Play again")
    expect(page.locator("#scores .total")).to_have_text(["0", "0", "0"])
    assert served.live_table.match.snapshot()["target"] == 50


def test_breakers_shows_the_set_to_beat_and_counts_the_hands_down(page, served):
    served.play("breakers", ["Ann", "Bo", "Cy"])
    page.goto(served.url)
    tap(page, "Lay tiles", "4", "5", "9", "Take back 9", "wild", "7", "Lay these")
    expect(page.locator(".to-beat")).to_contain_text("laid by Ann")
    expect(page.locator(".to-beat .piece")).to_have_text(["4", "5", "", "7"])
    tap(page, "Pass")
    expect(page.locator("#call")).to_contain_text("Cy\u2019s turn")
    expect(page.locator(".place")).to_contain_text(["16", "Passed", "To play"])


def test_teams_house_rules_and_a_penalty(page, served):
    start_match(page, served, "Ann", "Bo", "Cy", "Dee")
    page.get_by_label("Play in teams: Ann with Cy, Bo with Dee").check()
    page.get_by_label("Who opens").select_option("Cy")
    page.get_by_text("House rules", exact=True).click()
    page.get_by_label("Play with penalties").check()
    play_without_a_camera(page)
    expect(page.locator("#call")).to_contain_text("Cy\u2019s turn")
    tap(page, "Dee: 30 cards left", "Discussed strategy with the partner")
    settled(page)
    tap(page, "End round")
    end_round(page, "Ann")
    expect(page.locator("#call")).to_contain_text(f"Ann and Cy win the match!25 + 5 {TIMES} 62 = 335")


def test_a_match_starts_in_mid_round_and_a_player_joins_after_it(page, served):
    start_match(page, served, "Ann", "Bo")
    page.get_by_role("radio", name="Three rounds").check()
    page.get_by_text("We are in mid-round already").click()
    page.get_by_label("Left for Ann").fill("12")
    page.get_by_label("Left for Bo").fill("7")
    play_without_a_camera(page)
    tap(page, "End round")
    end_round(page, "Bo")
    tap(page, "More")
    page.get_by_role("link", name="Change seats").click()
    tap(page, "Add a player")
    page.keyboard.type("Cy")
    tap(page, "Move up player 3", "Take these seats", "Next round")
    expect(page.locator(".place")).to_have_count(3)
    assert (served.live_table.match.players, served.store.matches()[0]["totals"]) == (["Ann", "Cy", "Bo"], [0, 85, 0])


def test_an_unfinished_match_is_resumed(page, served):
    served.store.new_match("skipbo", ["Cy", "Dee"]).end_round(0, [0, 1])
    page.goto(served.url)
    page.get_by_role("button", name="Play on: Cy 30, Dee 0").click()
    expect(page.locator("#call")).to_contain_text("Cy wins round 1")


@pytest.mark.parametrize("game", ["skipbo", "breakers"])
def test_names_stay_text(page, served, game):
    names = ["<b id=x>Ann</b>", '"O\'Bo" & </script>', "👩‍👧 محمد 美咲"]
    served.play(game, names).end_round(0)
    page.goto(served.url)
    expect(page.locator("#scores .standings .name")).to_have_text(names)
    expect(page.locator("#call")).to_contain_text(f"{names[0]} wins round 1")
    expect(page.locator("#x")).to_have_count(0)
    page.goto(f"{served.url}/new")
    expect(page.get_by_label("Who opens").locator("option")).to_have_text(names)
    expect(page.locator("#x")).to_have_count(0)
