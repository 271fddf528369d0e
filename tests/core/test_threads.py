from threading import Event

from threadpoolctl import threadpool_info, threadpool_limits

from floorplan.core.threads import meanwhile, small_matrices


def test_preparations_run_beside_the_work_and_one_that_fails_stops_nothing():
    begun, prepared = Event(), Event()
    with meanwhile([lambda: 1 / 0, lambda: begun.wait(60) and prepared.set()]):
        begun.set()
        assert prepared.wait(60)


def test_blas_keeps_to_one_thread_until_the_last_of_two_overlapping_calls_ends():
    def threads():
        return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}

    with threadpool_limits(2, "blas"):
        before, first, second = threads(), small_matrices(), small_matrices()
        first.__enter__()
        with second:
            first.__exit__(None, None, None)
            assert threads() <= {1}
        assert threads() == before
