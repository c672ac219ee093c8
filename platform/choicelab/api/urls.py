from csp.decorators import csp_update
from django.urls import path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from choicelab.api import views

# Swagger UI styles its elements inline, and draws its icons from data addresses.
relaxed = csp_update({"style-src": ["'self'", "'unsafe-inline'"], "img-src": ["'self'", "data:"]})

urlpatterns = [
    path("schema/", SpectacularAPIView.as_view(), name="schema"),
    path("", relaxed(SpectacularSwaggerSplitView.as_view()), name="api-docs"),
    path("studies/", views.Studies.as_view()),
    path("studies/<slug:study>/", views.OneStudy.as_view()),
    path("studies/<slug:study>/participants/", views.Participants.as_view()),
    path("studies/<slug:study>/tables/", views.Tables.as_view()),
    path("studies/<slug:study>/tables/<slug:table>/", views.Rows.as_view()),
    path("studies/<slug:study>/tables/<slug:table>.csv", views.TableCsv.as_view()),
    path("studies/<slug:study>/fits/", views.Fits.as_view()),
    path("studies/<slug:study>/fits.csv", views.TableCsv.as_view()),
    path("studies/<slug:study>/summary/", views.Summary.as_view()),
    path("studies/<slug:study>/report.html", views.ReportPage.as_view()),
    path("studies/<slug:study>/analyses/", views.OptionalAnalyses.as_view()),
    path("studies/<slug:study>/analyses/<slug:name>/", views.StartAnalysis.as_view()),
    path("studies/<slug:study>/analyses/<slug:name>/report.html", views.ReportPage.as_view()),
]
