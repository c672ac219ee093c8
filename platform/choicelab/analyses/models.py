from django.db import models

from tasks_app.models import Study


class Report(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="reports")
    name = models.CharField(max_length=50, blank=True, help_text="Empty, or an optional analysis.")
    as_of = models.DateTimeField(help_text="When its data was read.")
    withdrawals = models.PositiveIntegerField(help_text="A later withdrawal makes it void.")
    summary = models.JSONField()
    joint_fits = models.JSONField(default=list, help_text="Fits made to everyone at once.")
    html = models.TextField()

    def __str__(self) -> str:
        return f"Report on {self.study}"
