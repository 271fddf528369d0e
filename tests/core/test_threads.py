from threading import Event

from floorplan.core.threads import meanwhile


def test_preparations_run_beside_the_work_and_one_that_fails_stops_nothing():
    begun, prepared = Event(), Event()
    with meanwhile([lambda: 1 / 0, lambda: begun.wait(60) and prepared.set()]):
        begun.set()
        assert prepared.wait(60)
