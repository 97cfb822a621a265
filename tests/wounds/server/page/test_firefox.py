"""The main path, in Firefox. Playwright drives only its own build of that, so this uses Selenium."""

import time

import pytest
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import Firefox, FirefoxOptions, FirefoxService, Keys
from selenium.webdriver.support.wait import WebDriverWait

from tests.support.browsers import program


@pytest.fixture
def firefox():
    options = FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("-headless")
    with Firefox(options, FirefoxService(program("geckodriver"))) as driver:
        driver.set_window_size(1280, 900)
        yield driver


def test_a_blow_a_death_and_its_rescue(firefox, address, served):
    def find(path):
        def shown(driver):
            return next((it for it in driver.find_elements("xpath", path) if it.is_displayed()), None)

        return WebDriverWait(firefox, 30, ignored_exceptions=[StaleElementReferenceException]).until(shown)

    def click(path):
        time.sleep(0.6)  # or two on one spot are a double click
        find(path).click()

    firefox.get(address)
    click("//article[@aria-label='Ida']/label")
    click("//select[@aria-label='Where']/option[@value='left-arm']")
    find("//input[@aria-label='Weapon']").send_keys("sword")
    find("//input[@aria-label='Damage']").send_keys("9", Keys.ENTER)
    find("//article[contains(., 'Dies in 7m 9s')]")
    click("//button[.='Next turn']")
    find("//article[contains(., 'Dies in 7m 4s')]")
    find("//input[@id='line']").send_keys("wait 1h", Keys.ENTER)
    click("//button[.='Let it happen']")
    find("//article[contains(., '† Died of blood loss')]")
    click("//button[@aria-label='Card of Ida']")
    click("//button[.='Autopsy']")
    click("//button[.='Apply this chance']")
    find("//dialog[contains(., 'Ida no longer dies.')]")
    served.then("Ida", alive=True).given("hit Ida chest 2")
    find("//dialog[contains(., '9/20')]")
