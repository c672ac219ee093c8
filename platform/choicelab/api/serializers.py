"""The shapes of the API's requests and replies."""

from typing import Any

from rest_framework import serializers

from choicelab.studies import MAX_CONSENT, create_study, public_link
from modeling.options import refuse_unknown
from tasks_app.models import Job, LedgerLine, Participant, Study
from tasks_app.paradigms.task import task_names


class Exacting(serializers.Serializer[Study]):
    """Refuses a field that it would ignore, since a study's settings cannot be put right later."""

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        writable = [name for name, field in self.fields.items() if not field.read_only]
        refuse_unknown(self.initial_data, writable, "writable field")
        return attrs


class StudySerializer(Exacting, serializers.ModelSerializer[Study]):
    """A study. Its settings are those of its paradigm."""

    id = serializers.CharField(source="slug", read_only=True)
    paradigm = serializers.ChoiceField(task_names())
    settings = serializers.DictField(
        required=False, help_text="Those left out keep their defaults."
    )
    is_test = serializers.BooleanField(default=False, help_text="Admits bots, and skips waits.")
    short = serializers.BooleanField(
        default=False, write_only=True, help_text="Start from the demo's settings."
    )
    consent = serializers.CharField(
        required=False,
        write_only=True,
        max_length=MAX_CONSENT,
        help_text="Markdown; else a standard text.",
    )
    link = serializers.SerializerMethodField()
    started = serializers.IntegerField(read_only=True, default=0)
    finished = serializers.IntegerField(read_only=True, default=0)

    class Meta:
        model = Study
        fields = [
            *("id", "name", "paradigm", "is_test", "short", "settings", "contact", "consent"),
            *("status", "link", "completion_code", "started", "finished", "created_at"),
        ]
        read_only_fields = ["status", "created_at"]

    def get_link(self, study: Study) -> str:
        return public_link(self.context["request"], study.link)

    def create(self, validated_data: dict[str, Any]) -> Study:
        return create_study(self.context["request"].user, **validated_data)


class StatusSerializer(Exacting):
    """The one thing about a study that can change."""

    status = serializers.ChoiceField(Study.Status.choices)


class LedgerSerializer(serializers.ModelSerializer[LedgerLine]):
    class Meta:
        model = LedgerLine
        fields = ["visit", "kind", "amount", "good"]


class ParticipantSerializer(serializers.ModelSerializer[Participant]):
    participant = serializers.CharField(source="name")
    status = serializers.CharField(source="standing")
    link = serializers.SerializerMethodField()
    pay = LedgerSerializer(source="ledger", many=True)

    class Meta:
        model = Participant
        fields = [
            *("participant", "status", "condition", "simulated", "consented_at"),
            *("visits_done", "visits", "opens_at", "closes_at", "answered", "link", "pay"),
        ]

    def get_link(self, person: Participant) -> str:
        return public_link(self.context["request"], person.link)


class ColumnSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    kind = serializers.CharField()
    description = serializers.CharField()


class TableSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    description = serializers.CharField()
    columns = ColumnSerializer(many=True)


class CursorSerializer(serializers.Serializer[Any]):
    cursor = serializers.IntegerField(default=0, min_value=0, max_value=2**62)


class RowsSerializer(serializers.Serializer[Any]):
    next = serializers.URLField(allow_null=True)
    results = serializers.ListField(child=serializers.DictField())


class OptionalAnalysisSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    title = serializers.CharField()
    state = serializers.ChoiceField(["not run", *Job.State.values])
    progress = serializers.FloatField(help_text="From 0 to 1.")
    error = serializers.CharField(allow_blank=True)
    summary = serializers.DictField(allow_null=True, help_text="The latest result.")
