import pytest


@pytest.mark.parametrize(
    ("accepted", "language"),
    [("", "en"), ("de-AT,en;q=0.8", "de"), ("fr, nl;q=0.9, de;q=0.5", "nl"), ("de;q=0, fr", "en"), ("*", "en")],
)
def test_a_screen_follows_its_browser(client, accepted, language):
    assert f'<html lang="{language}">' in client.get("/", headers={"Accept-Language": accepted}).text


@pytest.mark.parametrize(("chosen", "language"), [("nl", "nl"), ("../de", "de")])
def test_a_screens_own_choice_comes_first_if_we_speak_it(client, chosen, language):
    client.set_cookie("language", chosen)
    assert f'language = "{language}"' in client.get("/catalogue.js", headers={"Accept-Language": "de"}).text
