"""`Authorization: Bearer TOKEN`."""

from django.contrib.auth.models import User
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed

from choicelab.accounts.models import owner_of_token


class BearerAuthentication(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        if user := owner_of_token(key):
            return user, None
        raise AuthenticationFailed(
            "This token is unknown or revoked. Make one on the Account page."
        )
