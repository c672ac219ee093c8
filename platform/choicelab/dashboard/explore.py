"""A theory explorer's page: controls made from its declaration, and charts that follow them."""

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from choicelab.dashboard.charts import lay_out
from modeling.errors import InputError
from modeling.explorer import explorer_names, find_explorer
from modeling.options import parse_options


@login_required
def explore(request: HttpRequest, name: str) -> HttpResponse:
    if name not in explorer_names():
        raise Http404
    explorer = find_explorer(name)
    controls = explorer.knobs.model_json_schema()["properties"]
    # A form leaves out a box that is not ticked.
    unticked = {
        key: False
        for key, control in controls.items()
        if request.GET and control["type"] == "boolean"
    }
    given = {key: request.GET[key] for key in controls if key in request.GET}
    context = {"explorer": explorer, "controls": controls.items()}
    try:
        context["charts"] = [
            lay_out(chart)
            for chart in explorer.charts(parse_options(explorer.knobs, {**unticked, **given}))
        ]
    except InputError as mistake:
        context["mistake"] = mistake
    return render(request, f"dashboard/{'charts' if request.GET else 'explore'}.html", context)
