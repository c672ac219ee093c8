"""The first account, and one-time sign-in links in place of a default password."""

from django.contrib.auth.models import User
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.http import HttpRequest
from django.urls import reverse

from modeling.errors import InputError


class SignInTokens(PasswordResetTokenGenerator):
    """A token covers the time of the last sign-in, so using it once spends it."""

    key_salt = "choicelab.signin"

    def _make_hash_value(self, user: User, timestamp: int) -> str:
        # Django's own version drops the microseconds, which would leave a link good for a second.
        return f"{user.pk}{user.password}{user.last_login}{timestamp}"


def sign_in_path(user: User) -> str:
    return reverse("signin", args=[user.pk, SignInTokens().make_token(user)])


def find_account(username: str | None = None) -> User:
    """The named account, or else the first administrator, who is created if there is none."""
    if username is None:
        first = User.objects.filter(is_superuser=True).order_by("pk").first()
        return first or User.objects.create_superuser("researcher", password=None)
    if user := User.objects.filter(username=username).first():
        return user
    raise InputError(f'There is no account "{username}". An administrator can add one at /admin/.')


def no_address(request: HttpRequest) -> None:
    return None
