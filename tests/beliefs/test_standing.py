import pytest

from graphnosis.beliefs.standing import Event, History, band, stated_confidence


def test_the_clock_moves_before_each_grading_but_the_first():
    new = History()
    assert [new.clock, new.advanced().clock, new.advanced().advanced().clock] == [0, 0, 60]
    assert new.standing == 0.1


def test_the_ring_keeps_sixteen_events_and_counts_the_rest():
    history = History()
    for time in range(20):
        history = history.appended(Event(time, 1, 0.01, 0))
    assert [event.time for event in history.events] == list(range(4, 20))
    assert history.older_events == 4
    assert history.standing_at(0) == pytest.approx(0.26)


@pytest.mark.parametrize(("sign", "now", "standing"), [(1, 0, 1), (-1, 1, 0), (1, 100, 0.195), (-1, 100, 0.005)])
def test_standing_fades_and_is_clamped(sign, now, standing):
    assert History((Event(0, sign, 0.95, 0),)).standing_at(now) == standing


def test_bands_begin_at_their_bounds():
    assert [band(value) for value in (0.3399, 0.34, 0.6599, 0.66)] == [
        "conjecture",
        "likely",
        "likely",
        "grounded",
    ]
    assert band(History((Event(0, 1, 0.24, 0),)).standing) == "likely"


def test_nothing_speaks_above_its_grounding():
    assert stated_confidence(0.9, 0.1) == stated_confidence(0.1, 0.9) == 0.1
