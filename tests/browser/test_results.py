"""The dialogs for a round's result send what people said, and nothing that they did not."""

from playwright.sync_api import expect

from tests.browser.tapping import settled, tap
from tests.games.tables import build

FOUR, THREE = ["Ann", "Bo", "Cy", "Di"], ["Ann", "Bo", "Cy"]


def left_for(page, name):
    return page.get_by_role("spinbutton", name=f"Left for {name}")


def enter(page, button, **counts):
    for name, count in counts.items():
        left_for(page, name).fill(str(count))
    tap(page, button)
    settled(page)


def expect_totals(page, *totals):
    expect(page.locator("#scores .total")).to_have_text(list(map(str, totals)))


def test_a_teams_loser_may_have_none_and_no_count_is_invented_for_the_other_team(page, served):
    match = served.play(players=FOUR, teams=True)
    page.goto(served.url)
    tap(page, "End round")
    page.get_by_role("radio", name="Ann").check()
    enter(page, "Tally the round", Bo=0, Di=16)
    expect_totals(page, 105, 0, 105, 0)

    match.dealer.seat(FOUR, teams=False)  # the round is still corrected as one of teams
    match.dealer.deal()
    expect(page.locator("#scores h2")).to_have_text("Round 2")
    page.locator(".tallies button").click()
    page.get_by_role("radio", name="Bo").check()
    for name in ("Ann", "Cy"):
        expect(left_for(page, name)).to_have_value("")
    enter(page, "Tally the round", Ann=3, Cy=0)
    expect_totals(page, 0, 40, 0, 40)


def test_bedtime_scores_no_unplayed_round_takes_a_partners_none_and_can_be_corrected(page, served):
    served.play(players=FOUR, teams=True, rules={"rounds": 3})
    page.goto(served.url)
    tap(page, "More", "Bedtime: call time")
    enter(page, "End only the round")
    expect(page.locator("#call")).to_contain_text("Round 1 ended unscored")
    expect_totals(page, 0, 0, 0, 0)
    tap(page, "Next round")
    expect(page.locator("#scores h2")).to_have_text("Round 2 of 4")
    tap(page, "More", "Bedtime: call time")
    enter(page, "End the round and the match", Ann=1, Bo=0, Cy=2, Di=16)
    expect_totals(page, 105, 105, 0, 0)
    page.locator(".tallies button").click()
    enter(page, "Tally the round", Di=2)
    expect(page.locator("#call")).to_contain_text("Bo and Di win the match!")
    expect_totals(page, 40, 40, 0, 0)


def test_with_lowest_wins_a_leaver_is_not_offered_and_the_banner_agrees_with_the_totals(page, served):
    match = served.play(players=THREE, rules={"lowest_wins": True})
    match.attendance.leave(2)
    page.goto(served.url)
    tap(page, "End round")
    expect(page.get_by_role("radio")).to_have_count(2)
    page.get_by_role("radio", name="Bo").check()
    enter(page, "Tally the round", Ann=5)
    expect(page.locator(".tallies .working")).to_have_text("Ann: 5 \N{MULTIPLICATION SIGN} 5 = 25")
    tap(page, "Finish for tonight")
    expect(page.locator("#call")).to_contain_text("Bo wins the match!")
    expect(page.locator("#scores .standings .name")).to_have_text(["Bo", "Ann", "Cy"])
    expect_totals(page, 0, 25, 0)


def test_the_stock_of_a_leaver_whose_partner_plays_on_is_asked_for(page, served):
    served.play(players=FOUR, teams=True).attendance.leave(3)
    page.goto(served.url)
    tap(page, "End round")
    page.get_by_role("radio", name="Ann").check()
    enter(page, "Tally the round", Bo=2, Di=4)
    expect_totals(page, 55, 0, 55, 0)


def test_a_paper_match_is_corrected_by_its_points_and_its_names(page, served):
    sheet = {"game": "skipbo", "started_at": "2019-12-24", "players": ["Ann", "Bob"], "rounds": [[60, 35]]}
    match_id = served.app.test_client().post("/api/history/matches", json=sheet).json["id"]
    page.goto(f"{served.url}/history/{match_id}")
    with page.expect_navigation():
        tap(page, "Correct a score", "Correct a score")
    page.locator(".tallies button").click()
    page.get_by_role("spinbutton", name="Points for Bob").fill("85")
    enter(page, "Save the points")
    expect(page.locator("#call")).to_contain_text("Bob wins the match!")
    page.locator(".tallies button").click()
    page.get_by_text("The names are wrong").click()
    page.get_by_label("Bob\N{RIGHT SINGLE QUOTATION MARK}s seat was really").fill("Bo")
    enter(page, "Give the round to these")
    expect_totals(page, 85, 60)
    page.goto(f"{served.url}/history/{match_id}")
    expect(page.get_by_role("heading", name="Bo won")).to_be_visible()


def test_a_stale_dialog_or_seats_page_overwrites_nothing(page, served):
    match = served.play(players=THREE)
    page.goto(served.url)
    tap(page, "End round")
    match.enter(build(1, source="stock"))
    page.get_by_role("radio", name="Bo").check()
    tap(page, "Tally the round")
    expect(page.locator("dialog .problem")).to_contain_text("on another screen")

    page.goto(f"{served.url}/seats")
    expect(page.get_by_role("textbox", name="Player 3")).to_have_value("Cy")
    match.dealer.seat(FOUR)
    tap(page, "Take these seats")
    expect(page.locator("#toast")).to_contain_text("on another screen")
    assert (match.snapshot()["next_players"], match.snapshot()["tally"]) == (FOUR, None)


def test_a_close_match_is_declared_only_after_one_question_and_stays_marked(page, served):
    match = served.play(stock=[1, 12], rules={"target": 85})
    match.enter(build(1, source="stock"))
    page.goto(served.url)
    expect(page.locator("#call")).to_contain_text("Are the scores right?")
    expect(page.locator("#call")).not_to_contain_text("wins the match")
    tap(page, "Yes, they are right")
    expect(page.locator("#call")).to_contain_text("Ann wins the match!")
    page.goto(f"{served.url}/history/{match.id}")
    expect(page.locator(".tallies .chip")).to_have_text("Not checked")
