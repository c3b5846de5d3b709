"""Runs queue for their turn, but never for long behind one run."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait

import pytest

from mcmc_lab.dashboard.turns import Turns


def take_a_turn(turns):
    with turns.take("run"):
        return "done"


def test_the_next_run_waits_for_the_last_to_end():
    turns = Turns(patience=600)
    with ThreadPoolExecutor(1) as threads:
        with turns.take("run"):
            second = threads.submit(take_a_turn, turns)
            assert not wait([second], timeout=0.1).done
        assert second.result(timeout=60) == "done"


def test_a_long_run_does_not_hold_up_the_others():
    turns = Turns(patience=0.01)
    with ThreadPoolExecutor(5) as threads, turns.take("run"):
        others = [threads.submit(take_a_turn, turns) for _ in range(5)]
        assert [other.result(timeout=60) for other in others] == ["done"] * 5


def test_a_quick_run_passes_a_slow_one_in_the_line(monkeypatch):
    turns, order = Turns(patience=600), []
    with monkeypatch.context() as patched:
        patched.setattr(time, "thread_time", iter([0, 100]).__next__)
        with turns.take("slow"):
            pass

    def run(kind):
        with turns.take(kind):
            order.append(kind)

    with ThreadPoolExecutor(2) as threads, turns.take("first"):
        for waiting, kind in enumerate(["slow", "quick"], 1):
            threads.submit(run, kind)
            while len(turns._line) < waiting:
                time.sleep(0.001)
    assert order == ["quick", "slow"]


def test_a_run_that_fails_ends_its_turn():
    turns = Turns(patience=600)
    with pytest.raises(ValueError), turns.take("run"):
        raise ValueError
    second = threading.Thread(target=take_a_turn, args=[turns], daemon=True)
    second.start()
    second.join(60)
    assert not second.is_alive()
