"""A real browser on a local page."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright


@contextmanager
def launched():
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("Chromium is not installed")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=chromium) as browser,
    ):
        yield browser


@contextmanager
def visited(browser, path, width=1280, height=900):
    """Fails if the page raises an error, shows a dialog or asks for anything but itself, or its
    own server where `path` is a URL."""
    url = path if isinstance(path, str) else path.as_uri()
    own = "/".join(url.split("/")[:3]) + "/"
    viewport = {"width": width, "height": height}
    with browser.new_context(offline=url.startswith("file:"), viewport=viewport) as context:
        page, problems, local = context.new_page(), [], (own, "data:", "blob:")
        page.on("pageerror", problems.append)
        page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda each: each.url.startswith(local) or problems.append(each.url))
        page.goto(url)
        yield page
    assert not problems


@contextmanager
def opened(path, width=1280):
    with launched() as browser, visited(browser, path, width) as page:
        yield page
