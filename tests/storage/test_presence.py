import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from storage.presence import Presence


def test_copies_that_start_together_never_take_each_other_for_dead(tmp_path, monkeypatch):
    first, second = (Presence(tmp_path / "paperday.db") for _ in range(2))
    made, about_to_clear = threading.Event(), threading.Event()
    acquire, unlink = first._lock.acquire, Path.unlink

    def make_then_lock():
        Path(first._lock.lock_file).touch()
        made.set()
        about_to_clear.wait(0.5)
        acquire()

    def clear_late(path, **options):
        if path.name == first.name:
            about_to_clear.set()
            entering.result()
        unlink(path, **options)

    with monkeypatch.context() as slowed, ThreadPoolExecutor(1) as pool:
        slowed.setattr(first._lock, "acquire", make_then_lock)
        slowed.setattr(Path, "unlink", clear_late)
        entering = pool.submit(first.enter)
        made.wait()
        second.enter()
    assert second.is_alive(first.name)
    assert first.is_alive(second.name)
    first.leave()
    assert not second.is_alive(first.name)
    second.leave()
