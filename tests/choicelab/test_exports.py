"""Data out and in. Field rows 22 to 24 are here, in test_downloads.py and in test_results.py."""

import base64
import io
import json
import os
import re
import subprocess
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

from choicelab.exchange.archive import MANIFEST, PEOPLE
from choicelab.exchange.restoring import RESTORE
from tasks_app import jobs
from tasks_app.catalogue import catalogue
from tasks_app.models import Study
from tasks_app.paradigms.task import task_names
from tests.runs import Api, Run, as_user, make_study, work
from tests.shared import program

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("undrawn")]

AWKWARD = [
    'a, "b"\nc',
    "=1+1",
    "+cmd|x",
    "-2+3",
    "@SUM(A1)",
    "{=1+1}",
    "https://a.example",
    "Größe",
]


def load(content, name="archive.zip"):
    user = User.objects.get_or_create(username="elsewhere")[0]
    return as_user(user).post("/api/v1/imports/", {"file": SimpleUploadedFile(name, content)})


def restored(content):
    study = Study.objects.get(slug=load(content).json()["id"])
    work(RESTORE)
    return Study.objects.get(pk=study.pk)


def repacked(content, path, change):
    output = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(output, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == path else old.read(name))
    return output.getvalue()


def test_free_text_stays_text_in_pandas_r_and_excel_and_numbers_stay_numbers(tmp_path):
    """Row 23."""
    study = make_study()
    for seed, text in enumerate(AWKWARD):
        person = Run(study, seed).person
        study.participants.filter(pk=person.pk).update(
            status="finished", excluded=text, facts={"rho": -1.5}
        )
    api, path = Api(study), tmp_path / "participants.csv"
    path.write_bytes(api.get("tables/participants.csv"))
    defused = [f"'{text}" if text[0] in "=+-@" else text for text in AWKWARD]

    table = pd.read_csv(path)
    assert (list(table.excluded), set(table.rho)) == (defused, {-1.5})
    script = f"x <- read.csv('{path}', encoding = 'UTF-8'); cat(sum(x$rho), x$excluded, sep = '#')"
    from_r = subprocess.check_output(
        [program("Rscript"), "-e", script], env={"LC_ALL": "C.UTF-8", "PATH": os.environ["PATH"]}
    )
    assert from_r.decode().split("#") == ["-12", *defused]

    lines = pd.read_json(io.BytesIO(api.get("tables/participants.jsonl")), lines=True)
    assert list(lines.excluded) == AWKWARD
    sheet = openpyxl.load_workbook(io.BytesIO(api.get("exports/tables.xlsx")))["participants"]
    cells = {
        column[0].value: [(cell.value, cell.data_type) for cell in column[1:]]
        for column in sheet.columns
    }
    assert (cells["excluded"], set(cells["rho"])) == (
        [(text, "s") for text in AWKWARD],
        {(-1.5, "n")},
    )


def test_the_psych_ds_archive_follows_the_standard():
    study = make_study(settings={"six_options": True})
    Run(study).until("finished")
    with zipfile.ZipFile(io.BytesIO(Api(study).get("exports/psych-ds.zip"))) as archive:
        tables = [name for name in archive.namelist() if name.startswith("data/")]
        used = {column for name in tables for column in pd.read_csv(archive.open(name))}
        description = json.load(archive.open("dataset_description.json"))
        codebook = pd.read_csv(archive.open("documentation/codebook.csv"))
        assert json.load(archive.open("materials/settings.json"))["settings"] == study.settings
    assert len(tables) == 4
    assert all(re.fullmatch(r"data/([a-z]+-[a-zA-Z0-9]+_)+data\.csv", name) for name in tables)
    assert sorted(each["name"] for each in description["variableMeasured"]) == sorted(used)
    assert set(codebook["column"]) == used
    assert (description["@type"], description["@context"]) == ("Dataset", "https://schema.org/")
    assert re.search(r"choicelab \d", description["description"])


def test_no_export_holds_an_id_a_link_a_code_or_a_draw_to_come():
    recruiting = {"channel": "panel", "completion_urls": "https://panel.example/?token=PANELSECRET"}
    study = make_study(recruiting=recruiting)
    person, api = Run(study, identity="annas-own-id").until("between").person, Api(study)
    everything = b""
    for name in ("tables.xlsx", "psych-ds.zip", "archive.zip"):
        with zipfile.ZipFile(io.BytesIO(api.get(f"exports/{name}"))) as archive:
            everything += b"".join(map(archive.read, archive.namelist()))
    everything += api.get("exports/settings.json") + api.get("tables/participants.csv")
    assert b"p001" in everything
    for secret in (
        "annas-own-id",
        "PANELSECRET",
        person.token,
        person.draw_secret,
        study.completion_code,
        study.link_secret,
    ):
        assert secret.encode() not in everything


def test_a_settings_file_makes_the_same_study_elsewhere():
    study = make_study(
        "distracter",
        settings={"language": "de", "fee": "2.50"},
        wording={"title": "Unsere Studie"},
        recruiting={"capacity": 40},
        quality_rules={"exclude": ["fast"]},
    )
    picture, api = io.BytesIO(), Api(study)
    Image.new("RGB", (30, 20)).save(picture, "PNG")
    api("PUT", "items/crayon/", name="Stift", picture=base64.b64encode(picture.getvalue()).decode())
    file = api.get("exports/settings.json")
    loaded = Study.objects.get(slug=load(b"\xef\xbb\xbf" + file, "settings.json").json()["id"])
    theirs = json.loads(Api(loaded).get("exports/settings.json"))
    assert theirs | {"items": None} == json.loads(file) | {"items": None}
    crayon = catalogue(loaded)["crayon"]
    assert (loaded.status, crayon["name"]) == ("draft", "Stift")
    assert Image.open(io.BytesIO(api.client.get(crayon["picture"]).content)).size == (30, 20)


@pytest.mark.database
@pytest.mark.parametrize("paradigm", task_names())
def test_an_archive_restores_to_identical_tables_and_its_runs_go_on(paradigm):
    study = make_study(paradigm, quality_rules={"exclude": ["scripted"]})
    api = Api(study)
    for seed in range(2):
        Run(study, seed).until("finished")
    Run(study, 2).sync(leave="withdraw")
    under_way = Run(study, 3)
    while not under_way.person.answered:
        under_way.sync(answers=under_way.entries())
    work(jobs.FIT)
    api("PUT", "participants/p001/exclusion/", kept=True)

    copy = restored(api.get("exports/archive.zip"))
    theirs = Api(copy)
    work(jobs.FIT)
    for name in (*study.task.science.tables, "fits"):
        assert theirs.get(f"tables/{name}.csv") == api.get(f"tables/{name}.csv")
    assert copy.status == "paused"
    assert {
        line["status"] for line in theirs.get("payments/")["results"] if line["amount"] != "0.00"
    } == {"held"}
    assert [each["action"] for each in theirs.get("events/")["results"]][
        -len(study.task.science.tables) - 4 :
    ][:3] == [
        "kept despite the rules",
        "exported",
        "restored the study",
    ]

    theirs("PATCH", status="open")
    assert Run(copy, link=copy.participants.get(number=4).link).until("finished").person.visits_done


def test_an_archive_in_the_first_format_restores_to_the_tables_that_it_holds():
    """`first_archive.zip` is a real export, and is never made again."""
    first = Path(__file__).with_name("first_archive.zip")
    api = Api(restored(first.read_bytes()))
    with zipfile.ZipFile(first) as packed:
        for name in ("participants", "risky"):
            path = f"data/task-risky_description-{name}_data.csv"
            held = pd.read_csv(packed.open(path), dtype=str)
            now = pd.read_csv(io.BytesIO(api.get(f"tables/{name}.csv")), dtype=str)
            pd.testing.assert_frame_equal(now[held.columns], held)
    assert {line["kind"] for line in api.get("payments/")["results"]} >= {"fee"}


@pytest.fixture
def archive():
    study = make_study("risky", settings={"main_trials": 8, "adaptation_trials": 0})
    Run(study).until("finished")
    return Api(study).get("exports/archive.zip")


def test_an_archive_that_cannot_be_restored_is_refused_with_the_cause(archive):
    bomb = io.BytesIO()
    with zipfile.ZipFile(bomb, "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr(MANIFEST, bytes(20_000_000))
    for content, cause in (
        (archive[: len(archive) // 2], "is damaged"),
        (bomb.getvalue(), "would unpack to 20 MB"),
        (
            repacked(archive, MANIFEST, lambda text: text.replace(b'"format": 1', b'"format": 2')),
            "newer choicelab",
        ),
        (Api(Study.objects.get()).get("exports/psych-ds.zip"), "not the archive of a whole study"),
        (b"participant,trial\n", "cannot be loaded"),
        (b"[" * 100_000, "cannot be loaded"),
    ):
        assert cause in load(content).json()["detail"]
    assert Study.objects.count() == 1


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
    max_leaves=3,
)


def mutated(data, document):
    """The document with one value somewhere replaced."""
    if isinstance(document, dict | list) and document and data.draw(st.integers(0, 9)):
        key = data.draw(
            st.sampled_from(list(document if isinstance(document, dict) else range(len(document))))
        )
        document[key] = mutated(data, document[key])
        return document
    return data.draw(JSON)


@pytest.mark.database
@settings(suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_a_tampered_archive_is_refused_by_name_or_restores_to_a_working_study(archive, data):
    if data.draw(st.integers(0, 4)) == 0:
        place = data.draw(st.integers(0, len(archive) - 1))
        content = archive[:place] + data.draw(st.binary(max_size=4)) + archive[place + 1 :]
    else:
        path = data.draw(st.sampled_from([PEOPLE, PEOPLE, MANIFEST, "materials/settings.json"]))
        content = repacked(archive, path, lambda text: json.dumps(mutated(data, json.loads(text))))
    response = load(content)
    assert response.status_code in (201, 400)
    if response.status_code == 201:
        work(RESTORE)
        study = Study.objects.get(slug=response.json()["id"])
        assert not study.jobs.filter(kind=RESTORE, state="running").exists()
        pages = [
            "",
            "data/",
            "pay/",
            "log/",
            "texts/",
            *(f"people/{each.number}/" for each in study.participants.all()),
        ]
        client = Api(study).client
        for page in pages:
            assert client.get(f"/dashboard/studies/{study.slug}/{page}").status_code == 200
        Api(study).get("tables/risky.csv")
