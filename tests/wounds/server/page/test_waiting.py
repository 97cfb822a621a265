import sqlite3
from contextlib import closing

from playwright.sync_api import expect

from tests.support.page import answer, notice, type_line


def test_the_page_says_what_a_write_is_waiting_for(served, page):
    with closing(sqlite3.connect(served.campaign.path)) as browser, closing(browser.execute("SELECT * FROM entries")):
        type_line(page, "note Held")
        expect(notice(page)).to_contain_text("The server is waiting for another program to finish reading")
    expect(answer(page)).to_contain_text("Held")
    expect(notice(page)).to_have_text("")
