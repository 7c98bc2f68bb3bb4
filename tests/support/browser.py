"""Headless Chromium, for tests and benchmarks of the reports."""

import os
import shutil

NAMES = "chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"
MISSING = "no Chromium: put it on PATH, or set CLAUSEWALK_CHROMIUM to its file"


def find_chromium():
    setting = os.environ.get("CLAUSEWALK_CHROMIUM")
    return next(filter(None, map(shutil.which, [setting] if setting else NAMES)), None)
