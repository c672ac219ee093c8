"""What is stored about studies and the people who take them."""

import secrets
from functools import cached_property
from typing import Any

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import get_random_string

from tasks_app.paradigms.task import AnyTask, TaskSettings, Texts, find_task


def new_slug() -> str:
    return get_random_string(14, "abcdefghjkmnpqrstuvwxyz23456789")


def new_completion_code() -> str:
    return get_random_string(8, "ABCDEFGHJKMNPQRSTUVWXYZ23456789")


def new_token() -> str:
    return get_random_string(32)


def new_secret() -> str:
    return secrets.token_hex(32)


def new_seed() -> int:
    return secrets.randbits(63)


class Study(models.Model):
    class Status(models.TextChoices):
        OPEN = "open"
        PAUSED = "paused", "Paused: nobody can start or go on"
        CLOSED = "closed", "Closed to new people"

    slug = models.SlugField(unique=True, default=new_slug)
    name = models.CharField(max_length=200)
    paradigm = models.CharField(max_length=50)
    settings = models.JSONField()
    is_test = models.BooleanField()
    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN)
    paused_at = models.DateTimeField(
        null=True, help_text="Set while paused, when no deadline runs."
    )
    contact = models.CharField(max_length=200, blank=True)
    completion_code = models.CharField(max_length=50, default=new_completion_code)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    @property
    def link(self) -> str:
        return reverse("consent", args=[self.slug])

    @property
    def task(self) -> AnyTask:
        return find_task(self.paradigm)

    @cached_property
    def options(self) -> TaskSettings:
        options: TaskSettings = self.task.settings.model_validate(self.settings)
        return options

    @cached_property
    def texts(self) -> Texts:
        return self.task.texts(self.options)

    @property
    def is_short(self) -> bool:
        return all(
            getattr(self.options, name) == value for name, value in self.task.short_settings.items()
        )


class Consent(models.Model):
    """One wording. It is never edited, so each person's row shows what they agreed to."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="consents")
    wording = models.TextField()

    def __str__(self) -> str:
        return f"Consent for {self.study}"


class ItemText(models.Model):
    """A researcher's own name and description for one of a task's items."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="item_texts", db_index=False)
    item = models.CharField(max_length=100)
    name = models.CharField(max_length=100)
    description = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "item"], name="one_text_per_item")]

    def __str__(self) -> str:
        return self.name


class Picture(models.Model):
    """An upload, re-encoded. It lives in the database, so a backup of that is whole."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="pictures")
    item = models.CharField(max_length=100)
    is_photo = models.BooleanField(help_text="Shown during inspection only, not in trials.")
    webp = models.BinaryField()

    def __str__(self) -> str:
        return f"Picture of {self.item}"


class Participant(models.Model):
    class Status(models.TextChoices):
        ACTIVE = "active"
        FINISHED = "finished"
        STOPPED = "stopped"
        WITHDRAWN = "withdrawn"

    study = models.ForeignKey(Study, models.CASCADE, related_name="participants")
    number = models.PositiveIntegerField()
    token = models.CharField(max_length=32, unique=True, default=new_token)
    consent = models.ForeignKey(Consent, models.RESTRICT)
    consented_at = models.DateTimeField(default=timezone.now)
    enrolment_key = models.CharField(max_length=64)
    condition = models.CharField(max_length=100)
    seed = models.BigIntegerField(default=new_seed)
    draw_secret = models.CharField(max_length=64, default=new_secret)
    simulated = models.BooleanField(default=False)
    overrides = models.JSONField(
        default=dict, help_text="Settings that differ; simulated people only."
    )

    status = models.CharField(max_length=10, choices=Status, default=Status.ACTIVE)
    position = models.PositiveIntegerField(default=0, help_text="The first stage not yet complete.")
    visits = models.PositiveIntegerField()
    visits_done = models.PositiveIntegerField(default=0)
    opens_at = models.DateTimeField(null=True)
    closes_at = models.DateTimeField(null=True)
    tab = models.CharField(max_length=64, blank=True, help_text="The tab that opened the run last.")
    answered = models.PositiveIntegerField(default=0, help_text="Trials of the tidy tables.")
    active_at = models.DateTimeField(default=timezone.now)
    facts = models.JSONField(default=dict, help_text="What tailoring worked out about them.")
    fits = models.JSONField(
        default=list, help_text="Their rows of the fits, once they have finished."
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "number"], name="one_per_number")]

    def __str__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        return f"p{self.number:03}"

    @property
    def link(self) -> str:
        return reverse("play", args=[self.token])

    @cached_property
    def options(self) -> Any:
        return self.study.task.settings.model_validate(self.study.settings | self.overrides)

    @property
    def standing(self) -> str:
        """The status, or `timed out`, which the clock decides and no row records."""
        late = (
            self.closes_at is not None and (self.study.paused_at or timezone.now()) > self.closes_at
        )
        return "timed out" if late and self.status == self.Status.ACTIVE else str(self.status)


class Stage(models.Model):
    """One person's trials on one screen. They are stored once and never rebuilt."""

    participant = models.ForeignKey(
        Participant, models.CASCADE, related_name="stages", db_index=False
    )
    position = models.PositiveIntegerField()
    visit = models.PositiveIntegerField()
    screen = models.CharField(max_length=50)
    source = models.CharField(max_length=10)
    table = models.CharField(max_length=50, blank=True)
    where = models.JSONField(default=dict)
    options = models.JSONField(default=dict)
    trials = models.JSONField(null=True, help_text="Null until tailored or drawn.")
    size = models.PositiveIntegerField(default=0)
    issued_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["participant", "position"], name="one_per_position")
        ]

    def __str__(self) -> str:
        return f"{self.participant}, stage {self.position}"

    def hold(self, trials: list[Any]) -> None:
        self.trials, self.size = trials, len(trials)


class Response(models.Model):
    """Never updated. Rows are deleted only when their person withdraws."""

    stage = models.ForeignKey(Stage, models.CASCADE, related_name="responses", db_index=False)
    trial = models.PositiveIntegerField()
    answer = models.JSONField()
    received_at = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["stage", "trial"], name="first_answer_stands")
        ]

    def __str__(self) -> str:
        return f"{self.stage}, trial {self.trial}"


class LedgerLine(models.Model):
    participant = models.ForeignKey(
        Participant, models.CASCADE, related_name="ledger", db_index=False
    )
    visit = models.PositiveIntegerField()
    kind = models.CharField(max_length=10)
    amount = models.DecimalField(max_digits=10, decimal_places=2)
    good = models.CharField(max_length=200, blank=True)
    page = models.JSONField(null=True, help_text="The explanation that the person is shown.")
    revealed = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["participant", "visit", "kind"], name="paid_once")
        ]

    def __str__(self) -> str:
        return f"{self.participant}, visit {self.visit}: {self.kind}"


class Job(models.Model):
    """Work for a worker. This row is the truth; a Celery message only points at it."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    kind = models.CharField(max_length=50)
    argument = models.CharField(max_length=50, blank=True)
    progress = models.FloatField(default=0)
    study = models.ForeignKey(Study, models.CASCADE, related_name="jobs")
    participant = models.ForeignKey(Participant, models.CASCADE, related_name="jobs", null=True)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    attempt = models.PositiveIntegerField(default=0)
    lease_until = models.DateTimeField(null=True)
    resend_at = models.DateTimeField()
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"{self.kind} job {self.pk}"
