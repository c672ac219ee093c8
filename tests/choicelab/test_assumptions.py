"""What docs/assumptions.md says that we ask of databases, recruiters and formats."""

import io
import json
import os
import subprocess
import sys
import zipfile
from contextlib import closing

import pandas as pd
import pytest
from django.db import connection

from tasks_app.recruiters import Recruiting
from tests.runs import Api, make_study
from tests.shared import ROOT


def ask(database, *questions):
    with database.cursor() as cursor:
        return [(cursor.execute(each), cursor.fetchone()[0])[1] for each in questions]


@pytest.mark.database
@pytest.mark.django_db(transaction=True)
def test_a_commit_waits_for_the_disk_whatever_the_databases_own_defaults():
    if connection.vendor == "sqlite":
        journal, synchronous, fullfsync = ask(
            connection, "PRAGMA journal_mode", "PRAGMA synchronous", "PRAGMA fullfsync"
        )
        assert (journal, synchronous, fullfsync) in {("wal", 2, 1), ("delete", 3, 1)}
        return
    lax = {"synchronous_commit": "off", "default_transaction_isolation": "serializable"}
    alter = f"ALTER DATABASE {connection.settings_dict['NAME']}"
    try:
        for name, value in lax.items():
            connection.cursor().execute(f"{alter} SET {name} = '{value}'")
        with closing(connection.copy()) as fresh:
            assert ask(fresh, *(f"SHOW {name}" for name in lax)) == ["on", "read committed"]
    finally:
        connection.cursor().execute(f"{alter} RESET ALL")


def test_a_database_address_can_refuse_the_start_up_options():
    script = "from tests.settings import DATABASES; print(DATABASES['default']['OPTIONS'])"
    environment = os.environ | {"DATABASE_URL": "postgres://lab@127.0.0.1/lab?options="}
    chosen = subprocess.check_output([sys.executable, "-c", script], env=environment, cwd=ROOT)
    assert (b"connect_timeout" in chosen, b"synchronous_commit" in chosen) == (True, False)


def test_a_survey_code_has_two_to_seven_digits_and_no_leading_zero():
    typed = ["1", "12", "1234", "01234", "1234567", "12345678"]
    read = [Recruiting(channel="sona").read_id(each, typed=True) for each in typed]
    assert read == ["", "12", "1234", "", "1234567", ""]


@pytest.mark.django_db
def test_a_psych_ds_dataset_has_a_data_file_before_anyone_has_joined():
    with zipfile.ZipFile(io.BytesIO(Api(make_study()).get("exports/psych-ds.zip"))) as archive:
        (name,) = (each for each in archive.namelist() if each.startswith("data/"))
        variables = json.load(archive.open("dataset_description.json"))["variableMeasured"]
        assert [each["name"] for each in variables] == list(pd.read_csv(archive.open(name)))
