import itertools

import pytest

from ledger import Campaign
from tests.support.browsers import program
from tests.support.server import Server
from tests.support.table import Table

NUMBERS = itertools.count()
# Chromium draws its address bar as web pages, which cost as much as ours in each new context. It heeds only the last
# such list, so this repeats those of Playwright's that keep it steady and off the network.
UNWANTED = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI,SpareRendererForSitePerProcess,"
    "AimEnabled,AvoidCorsURLLoaderRestartOnRedirect,AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,"
    "HttpsFirstBalancedModeAutoEnable,HttpsUpgrades,LensOverlay,MediaRouter,NetworkTimeServiceQuerying,"
    "OptimizationHints,PaintHolding,PreconnectToSearch,SuppressFullscreenFromUnfocusedView,ThirdPartyStoragePartitioning"
)


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("served")


@pytest.fixture(scope="session")
def server(folder):
    """One server for many tests, each of which puts a campaign of its own in the folder."""
    with Server("serve", "--dir", folder) as running:
        yield running


@pytest.fixture
def served(folder):
    with Campaign.create(folder / f"game{next(NUMBERS)}.db", seed=1) as campaign:
        yield Table(campaign).given("add Ida --st 20", "add Doc --st 9 --medic-skill 50")


@pytest.fixture
def api(server, served):
    return server.client(served.campaign.path.stem)


@pytest.fixture(scope="session")
def browser():
    found = program("chromium", "chromium-browser", "google-chrome")
    from playwright.sync_api import expect, sync_playwright  # which the run under wine does without

    expect.set_options(timeout=60_000)  # an outlook is slow on a busy machine, and only a failure waits this long
    with sync_playwright() as playwright:
        options = ["--disable-background-networking", f"--disable-features={UNWANTED}"]
        yield playwright.chromium.launch(executable_path=found, args=options)
