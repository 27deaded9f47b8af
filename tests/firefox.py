"""An installed Firefox, driven by Marionette. Playwright drives only its own patched build."""

import shutil
from contextlib import contextmanager

from marionette_driver.marionette import Marionette

from tests.serving import PATIENCE_SECONDS, free_port

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")


@contextmanager
def firefox(folder):
    """Headless, with a new profile and its log in `folder`."""
    browser = Marionette(
        bin=FIREFOX,
        port=free_port(),
        headless=True,
        workspace=str(folder),
        gecko_log=str(folder / "firefox.log"),
        startup_timeout=PATIENCE_SECONDS,
    )
    try:
        browser.start_session()
        browser.timeout.implicit = PATIENCE_SECONDS
        browser.set_window_rect(width=1366, height=900)
        yield browser
    finally:
        browser.cleanup()
