"""Chromium and Firefox behind the few calls that the checks of layout need."""

import base64
import os
import shutil
from contextlib import contextmanager
from html import escape
from unittest.mock import patch

import pytest
from marionette_driver.marionette import Marionette
from playwright.sync_api import sync_playwright

HEIGHT = 700
_OFFLINE = {"network.dns.disabled": True, "network.proxy.type": 0}


def program(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(
        f"There is no {names[0]} on PATH"
    )


@contextmanager
def launched_chromium():
    path = program("chromium", "chromium-browser")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


class Chromium:
    def __init__(self, browser):
        self.page = browser.new_page()

    def open(self, path, width):
        self.page.set_viewport_size({"width": width, "height": HEIGHT})
        self.page.goto(path.as_uri())

    def run(self, script):
        return self.page.evaluate(f"() => {{ {script} }}")

    def pdf(self):
        return self.page.pdf(prefer_css_page_size=True)


class Firefox:
    """Its window cannot be as narrow as a phone, so a narrow page is put in a frame."""

    def __init__(self, driver, folder):
        self.driver, self.frame = driver, folder / "frame.html"

    @classmethod
    @contextmanager
    def launched(cls, folder):
        path = program("firefox-esr", "firefox")
        with patch.dict(os.environ, MOZ_DISABLE_NONLOCAL_CONNECTIONS="1"):
            driver = Marionette(
                bin=path, port=0, headless=True, prefs=_OFFLINE, gecko_log=str(folder / "log")
            )
        try:
            driver.start_session()
            yield cls(driver, folder)
        finally:
            driver.cleanup()

    def open(self, path, width):
        self.driver.switch_to_frame()
        if width >= 600:
            self.driver.set_window_rect(width=width, height=HEIGHT)
            self.driver.navigate(path.as_uri())
            return
        self.frame.write_text(
            f'<iframe src="{escape(path.as_uri())}" width="{width}" height="{HEIGHT}"></iframe>'
        )
        self.driver.navigate(self.frame.as_uri())
        self.driver.switch_to_frame(0)

    def run(self, script):
        return self.driver.execute_script(script, sandbox=None)

    def pdf(self):
        a4 = {"page": {"width": 21, "height": 29.7}, "shrinkToFit": False}
        return base64.b64decode(self.driver.client.request("WebDriver:Print", a4).result["value"])
