"""Every page, and every state of the live ones, for looking at and for measuring."""

from playwright.sync_api import expect

from companion.games.core import NO_TARGET
from companion.history import Option, Step
from companion.server.camera import Choice
from fixtures.matches import pair
from tests.games.tables import build, lay
from tests.history.evenings import eventful
from tests.server.fakes import jpeg

SIX = ["Annemarie", "Bo", "Christopher", "Dee", "Great-grandma Josephine", "Flo"]
PAGES = {
    "new": "#seating li",
    "seats": "#seating li",
    "camera": "#heights td",
    "layout": ".grip",
    "teach": "#faces .piece",
    "screens": "#television h2",
    "rules": ".rule",
    "history": ".matches",
    "history/files": "#import",
    "history/paper": "#points input",
    "history/{old}": ".chart",
    "history/{old}/sheet": ".paper",
    "history/{old}/rounds/1": ".felt",
    "recap/{old}/1": "#sharing a",
    "review": "#names input",
    "leaderboard": ".ranked",
    "players": ".people",
    "players/{ann}": ".record",
    "nowhere": "h1",
}


def call_foul(match, move):
    rules = match.game.rules
    foul = rules.check(match.state, rules.read_move(move, match.state))
    return match.refereeing.call_foul(move, foul, pictures=pair())


def film(served):
    served.live_table.use_camera(Choice("phone"))
    served.live_table.referee(True)
    served.live_table.camera.push(jpeg(), "")


def scenes(page, served):
    """Shows each in turn on `page`, which needs a camera, and yields its name."""

    def show(path, selector):
        page.goto(f"{served.url}/{path}")
        expect(page.locator(selector).first).to_be_visible()
        return path or "table"

    yield show("", "#invitation .button") + " on a first evening"
    served.live_table.network.open(served.app)
    served.live_table.changed()
    expect(page.locator("#invitation img")).to_be_visible()
    yield "the phone's code"
    old = eventful(served.store)
    served.play(stock=10).end_round(0, [0, 7])
    yield show("scoreboard", "button.player") + " as a pad"
    page.locator("button.player").last.click()
    yield "the pad's counts"
    match = served.play(players=SIX, stock=5)
    match.end_round(4)
    match.dealer.deal(first=0)
    film(served)
    match.refereeing.revise(add=[Step(build(card)) for card in (1, "W", 3)])
    foul = call_foul(match, build(9))
    yield show("", ".call.foul .button") + " with a foul"
    for key in ("more", "flag"):
        page.locator(f"[data-key={key}]").press("Enter")
        yield f"the dialog {key}"
        page.keyboard.press("Escape")
    served.live_table.camera.watcher.advice = ["The cards are too dark: put on more light."]
    yield show("scoreboard", ".call.foul .button") + " of six"
    served.live_table.camera.watcher.advice = []
    match.rule_on(foul, "taken_back")
    match.refereeing.ask("Did a 4 go under that 5?", [Option("Yes"), Option("No")], pictures=pair())
    yield show("", ".call.question .button") + " with a question"
    for path, selector in PAGES.items():
        show(path.format(old=old.id, ann=served.store.players.named("Ann").id), selector)
        yield path
    page.locator("#menu summary").click()
    yield "the menu"
    match = served.play("breakers", SIX[:4], rules={"target": NO_TARGET, "rounds": 3})
    match.refereeing.revise(add=[Step(lay(0, 7, 7))])
    call_foul(match, lay(1, 4, 5, 6))
    yield show("", ".call.foul .button") + " of Breakers"
    match.refereeing.revise(add=[Step(patch={"winner": 0})])
    match.refereeing.count(1, 15)
    match.refereeing.counting(2, 7)
    yield show("scoreboard", ".call.won .button") + " while counting"
    match.refereeing.ask_count(2, [14, 15, 16])
    expect(page.locator(".call.won .answers")).to_be_visible()
    yield "scoreboard asking for a count"
    match.refereeing.count(2, 15)
    yield show("scoreboard?overlay", ".call.won")

    door = served.live_table.television
    door.open(served.app.wsgi_app)
    page.goto(f"http://127.0.0.1:{door.port}")
    yield "the television's code"
    match.finish()
    served.live_table.use_camera(None)
    page.goto(f"{served.live_table.network.link('127.0.0.1')}?page=phone")
    expect(page.locator("#starting .offer.primary")).to_be_visible()
    yield "phone"
    page.locator("#starting .offer.primary").click()
    expect(page.locator(".call.aiming .button")).to_be_visible()
    expect(page.locator("#status .notice")).to_be_visible()
    yield "phone while aiming"
    page.goto(page.url.replace("/phone", "/rules"))
    expect(page.locator("#away")).to_be_visible()
    yield "phone away from its page"
