"""What differs between installations: addresses, secrets, database, broker and logs."""

import os
import sqlite3
from typing import Any
from urllib.parse import parse_qs, quote, urlsplit

import dj_database_url

from choicelab.data_folder import data_folder, secret
from choicelab.logs import logging_config
from choicelab.settings import application


def _with_password(variable: str, name: str) -> str:
    """An address that has no password takes the one in the secrets folder, if that is set."""
    url = os.environ.get(variable, "")
    parts = urlsplit(url)
    if not url or parts.password or not os.environ.get("CHOICELAB_SECRETS_DIR"):
        return url
    user, _, host = parts.netloc.rpartition("@")
    return parts._replace(netloc=f"{user}:{quote(secret(name), safe='')}@{host}").geturl()


DATA_DIR = data_folder()
SECRET_KEY = os.environ.get("CHOICELAB_SECRET_KEY") or secret("secret_key")
METRICS_TOKEN = os.environ.get("CHOICELAB_METRICS_TOKEN") or secret("metrics_token")
DEBUG = False

PUBLIC_URL = os.environ.get("CHOICELAB_URL", "").rstrip("/")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *os.environ.get("CHOICELAB_HOSTS", "").split()]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if PUBLIC_URL.startswith("https://"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
    SECURE_REDIRECT_EXEMPT = [r"^(healthz|readyz|metrics)$"]  # Monitors ask behind the proxy.
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = True
# Entering a domain in the browsers' preload list is hard to undo, and is its owner's decision.
SILENCED_SYSTEM_CHECKS = [*application.SILENCED_SYSTEM_CHECKS, "security.W021"]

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
        # Without fullfsync, macOS leaves a commit in the drive's cache. secure_delete overwrites
        # the answers of someone who withdraws.
        "init_command": f"PRAGMA {_JOURNAL}; PRAGMA fullfsync=ON; PRAGMA secure_delete=ON",
    },
}
DATABASES: dict[str, Any] = {"default": _EMBEDDED}
if _url := _with_password("DATABASE_URL", "postgres_password"):
    DATABASES["default"] = dj_database_url.parse(_url, conn_max_age=600, conn_health_checks=True)
    DATABASES["default"]["OPTIONS"] = {
        "application_name": "choicelab",
        # Without time-outs, a machine that vanishes holds a thread, or a person's lock, for hours.
        "connect_timeout": 10,
        "keepalives_idle": 10,
        "keepalives_interval": 5,
        "keepalives_count": 4,
        "tcp_user_timeout": 30_000,
    } | DATABASES["default"].get("OPTIONS", {})
    # Receipts and row locks rely on these, and a server's own defaults may differ.
    if "options" not in parse_qs(urlsplit(_url).query, keep_blank_values=True):
        DATABASES["default"]["OPTIONS"]["options"] = (
            r"-c synchronous_commit=on -c default_transaction_isolation=read\ committed"
        )
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

BROKER_FILE = DATA_DIR / "broker.sqlite3"
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
# A reply never waits for the broker to come back: the sweep sends what could not be sent.
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any] = {"max_retries": 0}
_heartbeats: dict[str, Any]
if CELERY_BROKER_URL := _with_password("REDIS_URL", "redis_password"):
    _timeouts = {"socket_connect_timeout": 2, "socket_timeout": 5}
    CELERY_BROKER_TRANSPORT_OPTIONS |= _timeouts
    _heartbeats = {
        "BACKEND": "django.core.cache.backends.redis.RedisCache",
        "LOCATION": CELERY_BROKER_URL,
        "OPTIONS": _timeouts,
    }
else:
    CELERY_BROKER_URL = f"sqlite:///{BROKER_FILE}"
    CELERY_BROKER_TRANSPORT = "choicelab.serving.broker:Transport"
    _heartbeats = {
        "BACKEND": "django.core.cache.backends.filebased.FileBasedCache",
        "LOCATION": DATA_DIR / "heartbeats",
    }
CACHES = {
    "default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"},
    "heartbeats": _heartbeats,
}

LOGGING = logging_config()
