"""The page where a researcher names a study's goods and uploads their pictures."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from choicelab.dashboard.forms import ItemForm
from choicelab.dashboard.views import own_study
from modeling.errors import InputError
from tasks_app.catalogue import catalogue, change_item, is_frozen, without_picture
from tasks_app.pictures import reencode


@login_required
def items(request: HttpRequest, slug: str) -> HttpResponse:
    study = own_study(request, slug)
    known, key = catalogue(study), request.GET.get("item")
    context = {
        "study": study,
        "items": known.items(),
        "missing": without_picture(study),
        "frozen": is_frozen(study),
    }
    if key is None:
        return render(request, "dashboard/items.html", context)
    if key not in known:
        raise Http404

    form = ItemForm(request.POST, request.FILES) if request.method == "POST" else ItemForm()
    form.initial = {name: known[key][name] for name in ("name", "description")}
    if form.is_valid():
        given = form.cleaned_data
        try:
            pictures = {
                name: given[name] and reencode(given[name]) for name in ("picture", "photo")
            }
            change_item(study, key, **(given | pictures))
            messages.success(request, f"Saved {given['name']}.")
            return redirect("items", slug)
        except InputError as mistake:
            form.add_error(None, str(mistake))
    return render(request, "dashboard/item.html", {**context, "item": known[key], "form": form})
