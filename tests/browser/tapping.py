"""What a person does on the pages."""

from playwright.sync_api import expect


def tap(page, *names):
    """Tap buttons by their names. Inside an open dialog, only its own buttons can be tapped."""
    for name in names:
        within = page.locator("dialog") if page.locator("dialog").count() else page
        within.get_by_role("button", name=name, exact=True).first.click()


def settled(page):
    expect(page.locator("dialog")).to_have_count(0)


def start_match(page, served, *names):
    page.goto(served.url)
    for seat, name in enumerate(names, 1):
        if seat > 2:
            tap(page, "Add a player")
        page.get_by_role("textbox", name=f"Player {seat}").fill(name)
