"""Finds the browser for the tests. Run as a module, it exits with 1 if there is none."""

import os
import shutil
import sys

from playwright.sync_api import Error, sync_playwright


def launch(playwright):
    """CHOICELAB_CHROMIUM, or Chromium on the PATH, or else Playwright's own."""
    # The shell builds no browser window around each page, which halves the work.
    installed = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    return playwright.chromium.launch(
        executable_path=os.environ.get("CHOICELAB_CHROMIUM") or installed
    )


if __name__ == "__main__":
    with sync_playwright() as playwright:
        try:
            launch(playwright).close()
        except Error:
            sys.exit(1)
