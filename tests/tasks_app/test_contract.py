"""What every paradigm owes the platform. A new one is tested here by being installed."""

import json
import re

import pytest
from django.contrib.staticfiles import finders

from choicelab.analyses.results import fit_rows, reports_of
from modeling.analysis import analyse
from modeling.reading import read_tables
from tasks_app import jobs
from tasks_app.models import Response
from tasks_app.paradigms.task import find_task, task_names
from tests.runs import Run, make_study, work

pytestmark = pytest.mark.parametrize("paradigm", task_names())


def test_declaration_is_whole(paradigm):
    task = find_task(paradigm)
    assert task.science.name == paradigm
    assert all(field.description for field in task.settings.model_fields.values())
    assert not set(task.settings.model_fields) & set(task.science.population.model_fields)
    for path in (f"{paradigm}/style.css", *(screen.module for screen in task.screens)):
        assert finders.find(path)
    assert task.blanks(task.settings(**task.short_settings))["minutes"] <= 3


@pytest.mark.database
@pytest.mark.django_db
def test_exported_tables_reproduce_the_live_results(paradigm, client, tmp_path):
    study = make_study(paradigm)
    science = study.task.science
    for seed in range(3):
        run = Run(study, seed).until("finished")
    Run(study).sync(leave="stop")
    work(jobs.FIT)
    work(jobs.REPORT)

    shown = [
        study.consents.get().wording,
        *(json.dumps(stage.trials) for stage in run.person.stages.all()),
    ]
    assert not re.findall(r"\{\w+\}", " ".join(shown)), "a blank was left unfilled"
    assert sum(line.amount for line in run.person.ledger.filter(kind="fee")) == study.options.fee

    client.force_login(study.memberships.get().user)
    paths = [tmp_path / f"{table.name}.csv" for table in study.task.tables(study.options)]
    for path in paths:
        path.write_bytes(b"".join(client.get(f"/dashboard/studies/{study.slug}/{path.name}")))
    reading = read_tables(paths, science.tables.values())
    assert reading.notes == ()
    again = analyse(science, study.options, reading.tables)
    assert again.summary() == reports_of(study).get().summary
    assert again.sample.excluded_people == {"stopped early": 1}
    assert sorted(row["nll"] or 0 for row in fit_rows(study)) == sorted(again.fits.nll.fillna(0))


@pytest.mark.django_db
@pytest.mark.parametrize("phases", [{"main"}, {"main", "watch", "practice", "feedback"}])
def test_no_job_fails_when_a_person_leaves_nothing_to_analyse(paradigm, phases):
    run = Run(make_study(paradigm)).until("finished")
    for response in Response.objects.exclude(stage__table="").select_related("stage"):
        if response.stage.trials[response.trial].get("phase", "main") in phases:
            Response.objects.filter(pk=response.pk).update(
                answer=response.answer | {"seen_twice": True}
            )
    work(jobs.FIT)
    work(jobs.REPORT)
    assert set(run.study.jobs.values_list("state", "error")) == {("done", "")}


@pytest.mark.django_db
def test_leaving_at_the_last_questions_costs_no_pay(paradigm):
    run = Run(make_study(paradigm)).until("demographics")
    assert "bonus" in {line["kind"] for line in run.sync(leave="stop")["account"]["lines"]}
    assert run.person.status == "finished"
