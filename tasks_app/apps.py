from django.apps import AppConfig


class TasksConfig(AppConfig):
    name = "tasks_app"

    def ready(self) -> None:
        from tasks_app import jobs, rehearsal, tailoring

        jobs.register(jobs.TAILOR, tailoring.tailor_trials, jobs.WAITING)
        jobs.register(rehearsal.REHEARSE, rehearsal.rehearse, jobs.SLOW)
