"""Who may see what. The routes are read from the URL lists, so a new one cannot escape."""

import logging
import re

import pytest
from axes.models import AccessAttempt
from django.contrib.auth.models import User
from django.test import Client

from choicelab.accounts.models import ApiToken, issue_token
from choicelab.accounts.signin import find_account, sign_in_path
from choicelab.api.urls import urlpatterns as api
from choicelab.dashboard.urls import urlpatterns as dashboard
from choicelab.logs import HideLinks
from tests.runs import Run, make_study

pytestmark = pytest.mark.django_db

ROUTES = [
    prefix + str(route.pattern)
    for prefix, routes in (("/dashboard/", dashboard), ("/api/v1/", api))
    for route in routes
    if str(route.pattern).startswith("studies/<")
]


def as_user(user):
    client = Client(headers={"Authorization": f"Bearer {issue_token(user, 'test')}"})
    client.force_login(user)
    return client


@pytest.mark.parametrize("route", ROUTES)
def test_a_study_is_open_to_its_members_alone(route):
    study = make_study("estimation")
    Run(study)
    study.participants.update(status="finished")
    for name in ("", "hierarchical"):
        study.reports.create(name=name, as_of=study.created_at, withdrawals=0, summary={})
    values = {
        "slug": study.slug,
        "study": study.slug,
        "number": "1",
        "table": "estimation",
        "name": "hierarchical",
    }
    path = re.sub(r"<\w+:(\w+)>", lambda match: values.get(match[1], "x"), route)

    def status(client):
        response = client.get(path)
        return client.post(path) if response.status_code == 405 else response

    owner = status(as_user(User.objects.get()))
    assert owner.status_code in (200, 202) or study.slug in owner.url
    assert status(as_user(User.objects.create_superuser("outsider"))).status_code == 404
    anonymous = status(Client())
    assert anonymous.status_code == 401 or anonymous.url.startswith("/dashboard/login/")


def test_lists_show_only_ones_own_studies():
    make_study(name="Secret pilot")
    outsider = as_user(User.objects.create_user("outsider"))
    assert "Secret pilot" not in outsider.get("/dashboard/").text
    assert outsider.get("/api/v1/studies/").json()["results"] == []


def test_a_sign_in_link_works_once_and_there_is_no_default_password():
    user = find_account()
    assert not user.has_usable_password()
    for _ in range(2):
        user.refresh_from_db()
        link, first, second = sign_in_path(user), Client(), Client()
        assert first.get(link, follow=True).context["user"] == user
        assert "has been used" in second.get(link, follow=True).text


def test_a_password_can_be_set_and_guessing_it_is_throttled(client):
    client.get(sign_in_path(find_account()))
    password = "three quiet herons"
    client.post(
        "/dashboard/account/",
        {"doing": "password", "new_password1": password, "new_password2": password},
    )

    def attempt(guess):
        return (
            Client()
            .post("/dashboard/login/", {"username": "researcher", "password": guess})
            .status_code
        )

    assert attempt(password) == 302
    assert [attempt("wrong") for _ in range(10)][-2:] == [200, 429]
    assert attempt(password) == 429
    assert {each.ip_address for each in AccessAttempt.objects.all()} == {None}


def test_a_token_is_shown_once_stored_hashed_and_revocable(client):
    client.force_login(find_account())
    token = client.post("/dashboard/account/", {"doing": "token", "name": "R"}).context["issued"]
    assert (
        token not in str(ApiToken.objects.values().get()) + client.get("/dashboard/account/").text
    )
    script = Client(headers={"Authorization": f"Bearer {token}"})
    assert script.get("/api/v1/studies/").status_code == 200
    client.post(f"/dashboard/account/tokens/{ApiToken.objects.get().pk}/revoke/")
    assert script.get("/api/v1/studies/").status_code == 401


def test_logs_hide_the_secret_part_of_links():
    record = logging.makeLogRecord({"msg": "Error: %s", "args": ("/p/abc123/sync/",)})
    HideLinks().filter(record)
    assert record.getMessage() == "Error: /p/…/sync/"
