"""One set of settings for both profiles. `docs/running.md` lists the environment variables."""

import os
import sqlite3
from importlib.resources import files
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
from csp.constants import NONE, SELF

from choicelab.data_folder import data_folder, secret_key
from tasks_app.paradigms.task import find_task, task_names

DATA_DIR = data_folder()
SECRET_KEY = os.environ.get("CHOICELAB_SECRET_KEY") or secret_key(DATA_DIR)
DEBUG = False

PUBLIC_URL = os.environ.get("CHOICELAB_URL", "").rstrip("/")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *os.environ.get("CHOICELAB_HOSTS", "").split()]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if PUBLIC_URL.startswith("https://"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True

# Before these versions, WAL mode could lose a write when two processes raced (the WAL-reset bug).
_WAL_IS_SAFE = any(
    fixed <= sqlite3.sqlite_version_info < until
    for fixed, until in (((3, 44, 6), (3, 45)), ((3, 50, 7), (3, 51)), ((3, 51, 3), (99,)))
)
# The rollback journal commits by being deleted, which only EXTRA makes safe against a power cut.
_JOURNAL = (
    "journal_mode=WAL; PRAGMA synchronous=FULL"
    if _WAL_IS_SAFE
    else "journal_mode=DELETE; PRAGMA synchronous=EXTRA"
)
_EMBEDDED = {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": DATA_DIR / "choicelab.sqlite3",
    "CONN_MAX_AGE": None,
    "OPTIONS": {
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        # secure_delete overwrites the answers of someone who withdraws.
        "init_command": f"PRAGMA {_JOURNAL}; PRAGMA secure_delete=ON",
    },
}
DATABASES: dict[str, Any] = {"default": _EMBEDDED}
if _url := os.environ.get("DATABASE_URL"):
    DATABASES["default"] = dj_database_url.parse(_url, conn_max_age=600, conn_health_checks=True)
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

BROKER_FILE = DATA_DIR / "broker.sqlite3"
CELERY_BROKER_URL = os.environ.get("REDIS_URL") or f"sqla+sqlite:///{BROKER_FILE}"
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False

INSTALLED_APPS = [
    "choicelab.dashboard",
    "choicelab.accounts",
    "choicelab.analyses",
    "tasks_app",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "django_htmx",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "choicelab.limits.refuse_large_requests",
    "django.middleware.gzip.GZipMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "choicelab.urls"
WSGI_APPLICATION = "choicelab.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
TIME_ZONE = "UTC"
TEST_RUNNER = "tests.runner.PytestRunner"

STATIC_URL = "/static/"
STATICFILES_DIRS = [
    ("player", str(files("frontend"))),
    *((name, find_task(name).folder / "screens") for name in task_names()),
]
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 0

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "base-uri": [NONE],
        "object-src": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}

LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "studies"
PASSWORD_RESET_TIMEOUT = 24 * 3600
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "UserAttributeSimilarity")
]
# Attempts are counted by account, since no IP address is stored.
AXES_CLIENT_IP_CALLABLE = "choicelab.accounts.signin.no_address"
AXES_LOCKOUT_PARAMETERS = ["username"]
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = 0.25
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True
SILENCED_SYSTEM_CHECKS = ["axes.W006"]

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["choicelab.api.authentication.BearerAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "EXCEPTION_HANDLER": "choicelab.api.errors.handle",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "choicelab",
    "VERSION": "1",
    "COMPONENT_SPLIT_REQUEST": True,
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "filters": {"hide_links": {"()": "choicelab.logs.HideLinks"}},
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {
        "console": {
            "class": "logging.StreamHandler",
            "filters": ["hide_links"],
            "formatter": "plain",
        }
    },
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
    },
}
