from django.db import models

from tasks_app.models import Study


class Report(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="reports")
    as_of = models.DateTimeField(help_text="When its data was read.")
    withdrawals = models.PositiveIntegerField(help_text="A later withdrawal makes it void.")
    summary = models.JSONField()
    html = models.TextField()

    def __str__(self) -> str:
        return f"Report on {self.study}"
