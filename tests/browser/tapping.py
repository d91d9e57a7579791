"""What a person does on the pages."""

import re

from playwright.sync_api import expect

PHONE = {"viewport": {"width": 360, "height": 640}}
TELEVISION = {"viewport": {"width": 1920, "height": 1080}}
WAITING = re.compile(r"/api/live\?after=.")  # what a page asks for once it has shown the first state
# A voice on the device and one that is not, and a list of what is heard.
LISTEN = """
  window.heard = [];
  window.voices = [false, true].flatMap((localService) => ["en-GB", "de-DE"].map((lang) => ({ localService, lang })));
  window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
  speechSynthesis.getVoices = () => voices;
  speechSynthesis.speak = ({ text, voice }) => text && heard.push(voice?.localService ? text : "by a remote voice");
  OscillatorNode.prototype.start = () => heard.push("tone");
  OscillatorNode.prototype.stop = () => {};
"""


def tap(page, *names):
    """Tap buttons by their names. Inside an open dialog, only its own buttons can be tapped."""
    for name in names:
        within = page.locator("dialog, body:not(:has(dialog))")  # a dialog may close while we wait
        within.get_by_role("button", name=name, exact=True).first.click()


def settled(page):
    expect(page.locator("dialog")).to_have_count(0)


def start_match(page, served, *names):
    page.goto(served.url)
    for seat, name in enumerate(names, 1):
        if seat > 2:
            tap(page, "Add a player")
        page.get_by_role("textbox", name=f"Player {seat}").fill(name)


def open_menu(page):
    page.locator("#menu summary").click()


def choose_calls(page, label):
    open_menu(page)
    page.get_by_label("Calls on this screen").select_option(label=label)
    open_menu(page)
    page.evaluate("heard.length = 0")


def expect_said(page, words):
    page.locator("body").evaluate(
        """async (_, words) => {
          for (let tries = 0; !heard.includes(words); tries++) {
            if (tries > 600) throw new Error(`Heard only ${JSON.stringify(heard)}`);
            await new Promise((wake) => setTimeout(wake, 100));
          }
        }""",
        words,
    )


def count_taps(page):
    """Gives a list that grows with every tap and key press, whichever page they fall on."""
    taps = []
    page.expose_function("tapped", taps.append)
    page.add_init_script(
        'for (const kind of ["pointerdown", "keydown"]) addEventListener(kind, () => tapped(kind), true);'
    )
    return taps
