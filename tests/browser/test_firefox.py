import pytest
from marionette_driver import By
from marionette_driver.keys import Keys

from tests.firefox import FIREFOX, firefox
from tests.serving import wait_until

pytestmark = pytest.mark.skipif(not FIREFOX, reason="needs Firefox")

TEXT = "return document.querySelector(arguments[0])?.textContent ?? ''"
PICTURES = "return [...document.querySelectorAll('.dl-plot + canvas')].map(c => c.toDataURL())"
ADD_BOX = "return document.body.appendChild(document.createElement('textarea'))"


def test_the_lab_draws_and_plays_and_its_copied_link_reopens_the_step(server, tmp_path):
    with firefox(tmp_path) as browser:

        def find(selector):
            return browser.find_element(By.CSS_SELECTOR, selector)

        def text(selector):
            return browser.execute_script(TEXT, [selector])

        def sees(selector, words):
            wait_until(lambda: words in text(selector), f"{selector} says {words}")

        browser.navigate(f"{server.url}/?optimizer=nesterov&step=300000")
        sees(".dl-stage output", "step 300,000 of 300,000")
        assert text(".dl-headline")
        find(".dl-plot .main-svg")
        at_the_end = browser.execute_script(PICTURES)
        find(".dl-transport input[type=range]").send_keys(Keys.HOME)
        sees(".dl-stage output", "step 0 of")
        wait_until(lambda: browser.execute_script(PICTURES) != at_the_end, "the paths are redrawn")
        find(".dl-play").click()
        wait_until(lambda: "step 0 of" not in text(".dl-stage output"), "it plays")
        find(".dl-transport input[type=range]").send_keys(Keys.END)
        find(".dl-transport summary").click()

        find("[aria-label='Go to step']").send_keys("54321", Keys.ENTER)
        sees(".dl-stage output", "step 54,321 of")
        find(".dl-copy").click()
        box = browser.execute_script(ADD_BOX)  # pasted as a person would, with no permission
        command = (
            Keys.META if browser.session_capabilities["platformName"] == "mac" else Keys.CONTROL
        )
        box.send_keys(command, "v")
        link = box.get_property("value")
        assert link.startswith(server.url)
        assert "optimizer=nesterov" in link

        browser.navigate("about:blank")
        browser.navigate(link)
        sees(".dl-stage output", "step 54,321 of 300,000")
