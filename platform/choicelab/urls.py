from django.contrib import admin
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse
from django.urls import include, path
from django.views.generic import RedirectView

from tasks_app.models import Study


def health(request: HttpRequest) -> HttpResponse:
    try:
        Study.objects.exists()
    except DatabaseError:
        return HttpResponse(
            "The database does not answer.\n", content_type="text/plain", status=503
        )
    return HttpResponse("ok\n", content_type="text/plain")


urlpatterns = [
    path("", include("tasks_app.urls")),
    path("", RedirectView.as_view(pattern_name="studies")),
    path("healthz", health),
    path("dashboard/", include("choicelab.dashboard.urls")),
    path("api/v1/", include("choicelab.api.urls")),
    path("admin/", admin.site.urls),
]
