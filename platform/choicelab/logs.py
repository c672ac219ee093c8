"""Keeps the secret part of personal and sign-in links out of the logs."""

import logging
import re

_SECRET = re.compile(r"(/p/|/signin/\d+/)[\w-]+")


class HideLinks(logging.Filter):
    def filter(self, record: logging.LogRecord) -> bool:
        record.msg, record.args = _SECRET.sub(r"\1…", record.getMessage()), ()
        return True
