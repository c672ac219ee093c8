from django.db import models
from django.utils import timezone

from tasks_app.models import Study


class Report(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="reports")
    name = models.CharField(max_length=50, blank=True, help_text="Empty, or an optional analysis.")
    as_of = models.DateTimeField(help_text="When its data was read.")
    withdrawals = models.PositiveIntegerField(help_text="A later withdrawal makes it void.")
    analysed = models.PositiveIntegerField(default=0)
    seen = models.BooleanField(default=False, help_text="Somebody has read it, so it is kept.")
    summary = models.JSONField()
    joint_fits = models.JSONField(
        default=list, help_text="Fits made to everyone at once; for uploaded data, all fits."
    )
    gzipped_html = models.BinaryField()

    def __str__(self) -> str:
        return f"Report on {self.study}"


class DataFile(models.Model):
    """A lab's own table, or an archive on its way in."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="files")
    name = models.CharField(max_length=200)
    headings = models.JSONField(default=list, help_text="Each with its first few values.")
    table = models.CharField(max_length=50, blank=True)
    columns = models.JSONField(default=dict, help_text="Its heading for each of our columns.")
    packed = models.BinaryField()

    def __str__(self) -> str:
        return self.name


class Plan(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="plans")
    created_at = models.DateTimeField(default=timezone.now)
    size = models.PositiveIntegerField(help_text="How many parts it has.")
    pilot = models.ForeignKey(Study, models.SET_NULL, null=True, related_name="+")
    withdrawals = models.PositiveIntegerField(default=0, help_text="The pilot's, when it began.")
    cancelled = models.BooleanField(default=False)
    summary = models.JSONField(null=True)
    request = models.JSONField()
    gzipped_html = models.BinaryField()

    def __str__(self) -> str:
        return f"Plan for {self.study}"


class PlanPart(models.Model):
    plan = models.ForeignKey(Plan, models.CASCADE, related_name="parts")
    number = models.PositiveIntegerField()
    result = models.JSONField()

    def __str__(self) -> str:
        return f"Part {self.number} of {self.plan}"
