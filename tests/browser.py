"""Fixtures for tests in real Chromium."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.conf import settings
from playwright.sync_api import expect, sync_playwright

from tests.programs import need

expect.set_options(timeout=20_000)


def assert_accessible(page):
    violations = Axe().run(page, options={"preload": False}).response["violations"]
    serious = [each for each in violations if each["impact"] in {"serious", "critical"}]
    assert [(each["id"], each["nodes"][0]["html"]) for each in serious] == []


@pytest.fixture(scope="module")
def browser():
    chromium = need("chromium", "chromium-browser", "google-chrome")
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Playwright keeps an event loop in this thread, which Django mistakes for async code.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page_of(browser, live_server, client_of):
    """`page_of(user, **context_options)` is a signed-in tab. A script or CSP error fails the test."""
    contexts, errors = [], []

    def note(message):
        turned_down = any(f"status of {status}" in message.text for status in (403, 409, 422))
        if message.type == "error" and not turned_down:
            errors.append(message.text)

    def open_page(user, **options):
        options = {"viewport": {"width": 1440, "height": 900}, **options}
        context = browser.new_context(base_url=live_server.url, **options)
        contexts.append(context)
        if user:
            session = client_of(user).cookies[settings.SESSION_COOKIE_NAME]
            context.add_cookies([{"name": session.key, "value": session.value, "url": live_server.url}])
        page = context.new_page()
        page.on("console", note)
        page.on("pageerror", lambda error: errors.append(str(error)))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []
