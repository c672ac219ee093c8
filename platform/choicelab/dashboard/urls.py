from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from choicelab.dashboard import account, explore, items, views

urlpatterns = [
    path("", views.studies, name="studies"),
    path("new/<slug:paradigm>/", views.new_study, name="new-study"),
    path("studies/<slug:slug>/", views.study, name="study"),
    path("studies/<slug:slug>/status/", views.set_status, name="set-status"),
    path("studies/<slug:slug>/retry/", views.retry, name="retry"),
    path("studies/<slug:slug>/people/<int:number>/", views.participant, name="participant"),
    path("studies/<slug:slug>/report/", views.report, name="report"),
    path("studies/<slug:slug>/report.html", views.report_file, name="report-file"),
    path("studies/<slug:slug>/<slug:table>.csv", views.download, name="download"),
    path("studies/<slug:slug>/analyses/", views.start_analysis, name="start-analysis"),
    path("studies/<slug:slug>/items/", items.items, name="items"),
    path("explore/<slug:name>/", explore.explore, name="explore"),
    path("account/", account.account, name="account"),
    path("account/tokens/<int:token>/revoke/", account.revoke_token, name="revoke-token"),
    path("signin/<int:account>/<slug:token>/", account.sign_in, name="signin"),
    path("login/", LoginView.as_view(template_name="dashboard/login.html"), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
]
