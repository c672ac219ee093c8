"""Django limits the size of every request except one with files; this closes that gap."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, HttpResponseBase

from tasks_app.pictures import MAX_BYTES

MAX_REQUEST_BYTES = 3 * MAX_BYTES

View = Callable[[HttpRequest], HttpResponseBase]


def refuse_large_requests(view: View) -> View:
    def checked(request: HttpRequest) -> HttpResponseBase:
        length = request.headers.get("Content-Length", "")
        if length.isdecimal() and int(length) > MAX_REQUEST_BYTES:
            message = f"This upload is too large: the limit is {MAX_BYTES // 10**6} MB a picture.\n"
            return HttpResponse(message, content_type="text/plain", status=413)
        return view(request)

    return checked
