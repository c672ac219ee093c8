import gc
import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.db import OperationalError, connection, transaction


@pytest.mark.django_db(transaction=True)
def test_a_writer_that_collects_garbage_never_waits_for_a_thread_that_waits_for_it():
    waiting = threading.Event()

    def fail_then_wait():
        with closing(connection):
            connection.cursor().execute("PRAGMA busy_timeout=0")
            with pytest.raises(OperationalError) as failure, transaction.atomic():
                pass
            failure.value.itself = failure.value  # Garbage that only the collector frees.
            del failure
            connection.cursor().execute("PRAGMA busy_timeout=20000")
            waiting.set()
            with transaction.atomic():
                return "had its turn"

    writer = sqlite3.connect(connection.settings_dict["NAME"], isolation_level=None)
    gc.disable()
    try:
        with ThreadPoolExecutor(1) as thread, closing(writer):
            writer.execute("BEGIN IMMEDIATE")
            other = thread.submit(fail_then_wait)
            assert waiting.wait(60)
            time.sleep(0.5)
            gc.collect()
            writer.execute("COMMIT")
        assert other.result() == "had its turn"
    finally:
        gc.enable()
