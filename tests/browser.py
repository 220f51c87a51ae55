"""Headless Chromium, for tests that look at a page. Nothing is served: pages are files."""

import json
import os
import shutil

import pytest


def start(profile):
    """Returns a Selenium driver, or skips the test. The browser resolves no host, so nothing can leave the machine."""
    webdriver = pytest.importorskip("selenium.webdriver")
    browser, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not browser or not driver:
        pytest.skip("chromium and chromedriver are not both on PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = browser
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update"
    for flag in [*flags.split(), "disable-sync", "window-size=1000,1300", f"user-data-dir={profile}"]:
        options.add_argument(f"--{flag}")
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND")
    options.add_argument("--disable-features=IsolateSandboxedIframes")  # so that the logs cover the frames
    if hasattr(os, "geteuid") and os.geteuid() == 0:  # Chromium does not start as root otherwise
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    return webdriver.Chrome(options, webdriver.ChromeService(driver))


def wait_until(driver, expression):
    from selenium.webdriver.support.wait import WebDriverWait

    return WebDriverWait(driver, 30, 0.05).until(lambda _: driver.execute_script(f"return {expression}"))


def requests(driver):
    """Returns the addresses that were asked for since the last call, but for data that is in the page."""
    events = (json.loads(entry["message"])["message"] for entry in driver.get_log("performance"))
    urls = (event["params"]["request"]["url"] for event in events if event["method"] == "Network.requestWillBeSent")
    return [url for url in urls if not url.startswith(("data:", "chrome:"))]
