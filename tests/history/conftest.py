import pytest

from companion.history import Store


@pytest.fixture
def store():
    with Store() as store:
        yield store


@pytest.fixture
def match(store):
    """Ann opens, and wins by playing two stock cards."""
    return store.new_match("skipbo", ["Ann", "Bo"], stock=[2, 9])
