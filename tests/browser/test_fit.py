"""Nothing overflows, in any language, on a phone or a television."""

import pytest

from tests.browser.fitting import overflows
from tests.browser.scenes import scenes
from tests.browser.tapping import PHONE, TELEVISION


@pytest.mark.parametrize("locale", ["en", "de", "nl"])
def test_every_page_fits(handset, new_page, served, locale):
    page, found = new_page(handset, **PHONE, locale=locale, reduced_motion="reduce"), {}
    for scene in scenes(page, served):
        for name, size in (("a television", TELEVISION), ("a phone", PHONE)):
            page.set_viewport_size(size["viewport"])
            found[f"{scene}, on {name}"] = overflows(page)
    assert {scene: parts for scene, parts in found.items() if parts} == {}


def test_a_label_that_overflows_its_button_would_be_found(page, served):
    page.goto(f"{served.url}/nowhere")
    page.locator("main .button").evaluate("it => Object.assign(it.style, { width: '3rem', whiteSpace: 'nowrap' })")
    assert [found.partition(" in ")[0] for found in overflows(page)] == ["Back to the table"]
