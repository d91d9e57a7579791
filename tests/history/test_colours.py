"""Each player keeps one colour."""

from companion.history import Store


def colours_at(store, *names):
    return store.new_match("skipbo", names).snapshot()["colours"]


def test_a_colour_stays_through_other_seats_other_tables_and_a_new_name():
    with Store() as store:
        assert colours_at(store, "Zoe", "Ann") == {"Zoe": 0, "Ann": 1}
        assert colours_at(store, "Cy", "Ann", "Zoe") == {"Zoe": 0, "Ann": 1, "Cy": 2}
        store.players.rename(store.players.named("Ann").id, "Gran")
        assert store.players.colours() == {"Zoe": 0, "Gran": 1, "Cy": 2}


def test_two_at_one_table_never_share_a_colour():
    with Store() as store:
        store.players.enrol(list("ABCDEFGHIJ"))
        assert colours_at(store, "I", "C") == {"I": 0, "C": 2}
        assert colours_at(store, "I", "A", "J") == {"A": 0, "I": 2, "J": 1}
