from contextlib import suppress

import psutil

from tests.server import Server


def test_someone_waiting_for_their_sets_goes_on_after_a_crash(tmp_path, visitor):
    """Field row 8."""
    with Server(tmp_path) as server:
        idle = server.freeze("analyses", "slow")
        study = server.study()
        person = visitor().join(study).until("bid")
        with server.frozen("waiting") as worker:
            person.until("question").answer(4)
            person.heading("Preparing your next questions")
            person.shoot("waiting")
            for process in (server.process, worker, *idle):
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        server.process.wait()
        server.start()
        server.freeze("analyses", "slow")
        person.until("between")
        stored = [row["valuation"] for row in server.rows(study, "tables/valuations")]
        assert (
            stored + [row["choice"] for row in server.rows(study, "tables/choices")] == person.given
        )
