"""Drives the page of `worldscan serve` in headless Chromium, which can reach nothing but that server."""

import math
import os
import shutil
from urllib.parse import parse_qsl, urlsplit

from selenium import webdriver
from selenium.common.exceptions import (ElementClickInterceptedException, StaleElementReferenceException,
                                        TimeoutException)
from selenium.webdriver import ActionChains
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select, WebDriverWait

from harness import ProgramTest

PATIENCE_SECONDS = int(os.environ.get("WORLDSCAN_TEST_PATIENCE", 180))
CHROMIUM_OPTIONS = [
    "--headless=new", "--disable-gpu", "--disable-dev-shm-usage", "--no-first-run", "--no-proxy-server",
    "--disable-background-networking", "--disable-component-update", "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-sandbox",  # Chromium's sandbox does not start as root, nor in most containers.
]
PICTURE_IS_WHOLE = """
    const images = [...document.querySelectorAll("img.leaflet-tile")];
    return images.length > 0 && images.every(image => image.complete && image.naturalWidth === 256) &&
        document.querySelectorAll(".leaflet-layer").length === 1 &&
        !document.querySelector(".leaflet-zoom-anim, .leaflet-pan-anim, .flying");"""
COLOUR_AT = """
    const [x, y] = arguments;
    const holds = box => x >= box.left && x < box.right && y >= box.top && y < box.bottom;
    const images = [...document.querySelectorAll("img.leaflet-tile-loaded")];
    const under = images.filter(image => holds(image.getBoundingClientRect()));
    if (under.length !== 1) return null;
    const box = under[0].getBoundingClientRect();
    const pen = new OffscreenCanvas(256, 256).getContext("2d");
    pen.drawImage(under[0], 0, 0);
    const scale = 256 / box.width;
    return [...pen.getImageData((x - box.left) * scale, (y - box.top) * scale, 1, 1).data];"""


def start_chromium():
    program, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not program or not driver:
        raise RuntimeError("these tests need the packages chromium and chromium-driver")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    options.ignore_local_proxy_environment_variables()
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    for option in CHROMIUM_OPTIONS:
        options.add_argument(option)
    return webdriver.Chrome(service=Service(driver), options=options)


def resize(browser, width, height):
    size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)


class PageTest(ProgramTest):
    """Each test fails on an error in the browser's console."""

    @classmethod
    def setUpClass(cls):
        cls.browser = start_chromium()
        cls.addClassCleanup(cls.browser.quit)

    def setUp(self):
        super().setUp()
        resize(self.browser, 1440, 900)

    def tearDown(self):
        self.browser.get("about:blank")
        self.assertEqual(self.console_errors(), [])

    def console_errors(self):
        """Those since the last call."""
        return [line["message"] for line in self.browser.get_log("browser") if line["level"] == "SEVERE"]

    def serve(self, *options, fragment="", world="w.wsdb"):
        self.server = self.start("serve", world, "--port", 0, *options, bufsize=0)
        self.url = self.next_line(self.server.stdout).strip()
        self.open(self.url + fragment)

    def open(self, url):
        """Loads the page afresh, even if only the fragment differs."""
        self.browser.get("about:blank")
        self.browser.get(url)
        self.wait_for_picture()

    def waiter(self):
        passing = [StaleElementReferenceException, ElementClickInterceptedException]
        return WebDriverWait(self.browser, PATIENCE_SECONDS, 0.05, passing)

    def expect(self, read, wanted):
        """Waits until `read` gives `wanted`."""
        try:
            self.waiter().until(lambda _: read() == wanted)
        except TimeoutException:
            self.assertEqual(read(), wanted, self.console_errors())

    def wait_for_picture(self):
        self.expect(lambda: self.browser.execute_script(PICTURE_IS_WHOLE), True)

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        """Of the matching elements that are shown."""
        return self.browser.execute_script(
            "return [...document.querySelectorAll(arguments[0])].filter(found => found.checkVisibility())"
            ".map(found => found.textContent)", selector)

    def expect_texts(self, selector, *wanted):
        self.expect(lambda: self.texts(selector), list(wanted))

    def expect_words(self, selector, words):
        """Waits until a matching element holds the words."""
        self.expect(lambda: next((words for text in self.texts(selector) if words in text), None)
                    or self.texts(selector), words)

    def expect_toast(self, words):
        """Reads it even if it has gone again, as it may have on a slow machine."""
        def read():
            text = self.find("#toast").get_property("textContent")
            return words if words in text else text
        self.expect(read, words)

    def click(self, selector, words=""):
        """Clicks the first matching element that holds the words, once there is one."""
        def attempt():
            for found in self.browser.find_elements(By.CSS_SELECTOR, selector):
                if words in found.get_property("textContent") and found.is_displayed():
                    found.click()
                    return "clicked"
            return f"no {selector} with {words!r}"
        self.expect(attempt, "clicked")

    def choose(self, selector, value):
        Select(self.find(selector)).select_by_value(value)

    def fill(self, selector, *keys):
        self.browser.execute_script("arguments[0].select()", self.find(selector))
        self.find(selector).send_keys(*keys)

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def view(self):
        """What the address holds."""
        return dict(parse_qsl(urlsplit(self.browser.current_url).fragment, keep_blank_values=True))

    def expect_view(self, **wanted):
        self.expect(lambda: {key: self.view().get(key) for key in wanted}, wanted)

    def camera(self):
        """The address names a flight's goal from its start, so this waits for the landing."""
        def landed(_):
            text = self.view().get("camera")
            return not self.browser.find_elements(By.CSS_SELECTOR, "#map.flying") and text
        text = self.waiter().until(landed, "the address has no camera, or the map is still in flight")
        return [float(number) for number in text.split(",")]

    def expect_camera(self, x, y, zoom):
        """To within the two pixels that Leaflet's rounding may cost."""
        def rounded():
            found = self.camera()
            return [x, y, found[2]] if math.dist(found[:2], (x, y)) * 2 ** zoom <= 2 else found
        self.expect(rounded, [x, y, zoom])

    def pixel_of(self, x, y):
        """Where the middle of a tile is in the window, by the camera in the address."""
        middle_x, middle_y, zoom = self.camera()
        box = self.find("#map").rect
        return (round(box["x"] + box["width"] / 2 + (x + 0.5 - middle_x) * 2 ** zoom),
                round(box["y"] + box["height"] / 2 + (y + 0.5 - middle_y) * 2 ** zoom))

    def click_tile(self, x, y):
        actions = ActionChains(self.browser, duration=0)
        actions.w3c_actions.pointer_action.move_to_location(*self.pixel_of(x, y)).click()
        actions.perform()

    def colour_of(self, x, y):
        """Red, green, blue and alpha of the server's picture there; None while it changes."""
        return self.browser.execute_script(COLOUR_AT, *self.pixel_of(x, y))
