"""The dashboard's forms. A paradigm's settings form is generated from its declaration."""

from typing import Any

from django import forms

from choicelab.studies import MAX_CONSENT
from modeling.options import Options


class StudyForm(forms.Form):
    name = forms.CharField(max_length=200, help_text="Participants never see this.")
    is_test = forms.BooleanField(
        label="Test study",
        required=False,
        help_text="Admits bots, skips the waits between visits, and says so to participants.",
    )
    contact = forms.CharField(
        max_length=200,
        required=False,
        help_text="A name and e-mail address, shown on every page. A real study needs one.",
    )
    consent = forms.CharField(
        label="Consent wording",
        widget=forms.Textarea({"rows": 5}),
        max_length=MAX_CONSENT,
        required=False,
        help_text="What your ethics board approved, in Markdown. Leave it empty for a standard text.",
    )


class ItemForm(forms.Form):
    name = forms.CharField(max_length=100)
    description = forms.CharField(
        widget=forms.Textarea({"rows": 4}),
        max_length=2000,
        required=False,
        help_text="Shown on the detail card in online studies.",
    )
    picture = forms.FileField(
        widget=forms.FileInput({"accept": "image/*"}),
        required=False,
        help_text="Shown in every trial.",
    )
    photo = forms.FileField(
        label="Add a photograph",
        widget=forms.FileInput({"accept": "image/*"}),
        required=False,
        help_text="Shown on the detail card.",
    )
    remove_photos = forms.BooleanField(label="Remove the photographs", required=False)


class TokenForm(forms.Form):
    name = forms.CharField(label="What is it for?", max_length=100)


def as_typed(options: Options) -> dict[str, Any]:
    """The values as a person would type them, a list being names between commas."""
    return {
        name: ", ".join(value) if isinstance(value, tuple) else value for name, value in options
    }


def settings_form(kind: type[Options], data: Any, initial: Options) -> forms.Form:
    form = forms.Form(data, initial=as_typed(initial), prefix="setting")
    for name, schema in kind.model_json_schema()["properties"].items():
        form.fields[name] = _field(
            schema,
            label=name.replace("_", " ").capitalize(),
            help_text=schema.get("description", ""),
        )
    return form


def _field(schema: dict[str, Any], **common: Any) -> forms.Field:
    exact = "anyOf" in schema  # A Decimal is described as a number or its text.
    shape = schema["anyOf"][0] if exact else schema
    if "enum" in shape:
        return forms.ChoiceField(choices=[(each, each) for each in shape["enum"]], **common)
    if shape["type"] == "boolean":
        return forms.BooleanField(required=False, **common)
    if shape["type"] in ("string", "array"):
        long = shape["type"] == "array" or shape.get("maxLength", 0) > 200
        return forms.CharField(
            required=False, widget=forms.Textarea({"rows": 4}) if long else None, **common
        )
    number = (
        forms.IntegerField
        if shape["type"] == "integer"
        else forms.DecimalField
        if exact
        else forms.FloatField
    )
    return number(min_value=shape.get("minimum"), max_value=shape.get("maximum"), **common)
