from django.apps import AppConfig
from django.db.backends.signals import connection_created

from tasks_app.cursors import close_failed_cursors


class TasksConfig(AppConfig):
    name = "tasks_app"

    def ready(self) -> None:
        from tasks_app import jobs, preview, rehearsal, tailoring, upkeep

        connection_created.connect(close_failed_cursors)
        jobs.register(jobs.TAILOR, tailoring.tailor_trials, jobs.WAITING)
        jobs.register(preview.PREVIEW, preview.fast_forward, jobs.WAITING)
        jobs.register(rehearsal.REHEARSE, rehearsal.rehearse, jobs.SLOW)
        jobs.register_chore(upkeep.tidy_up)
