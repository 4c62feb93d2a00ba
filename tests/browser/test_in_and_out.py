"""Paste, upload, links, saved scenes and exports."""

import io

import openpyxl
from playwright.sync_api import expect

from core.scenes.catalogue import first_scene
from core.scenes.tally import CoinScene
from tests.browser.harness import Server


def dialog(tab):
    return tab.page.get_by_role("dialog")


def test_paste_shows_a_preview_first_and_can_be_undone(tab):
    tab.open("coin").click("Data")
    tab.type("Paste or type", "H T X H")
    expect(dialog(tab).get_by_role("alert")).to_contain_text("“X”")
    tab.type("Paste or type", "表裏表")
    expect(dialog(tab)).to_contain_text("3 values, 0 gaps, 1 sequence. Heads is “表”.")
    tab.sees("10 flips")
    tab.click("Use these data")
    tab.sees("3 flips: 2 表, 1 裏")
    tab.click("Undo")
    tab.sees("10 flips")


def test_upload_a_spreadsheets_csv_and_choose_its_columns(tab):
    table = "Rivers\r\nYear;Höhe;Flow\r\n2001;1,5;10\r\n2002;;12\r\n2003;2,25;30\r\n2004;1,75;31\r\n"
    tab.open("hmm").click("Data")
    tab.view("Real numbers")
    tab.upload("rivers.csv", table.encode("utf-16"))
    dialog(tab).get_by_role("combobox").click()
    with tab.answered():
        tab.page.get_by_role("option", name="Höhe").click()
    tab.choose("Time column", "Year")
    expect(dialog(tab)).to_contain_text("3 values, 1 gap, 1 sequence")
    tab.click("Use these data")
    assert tab.figure("Timeline")["layout"]["xaxis"]["ticktext"] == ["2001", "2002", "2003", "2004"]
    with tab.inside("Export"):
        assert tab.download("Observations").decode("utf-8-sig").split()[3].endswith("2.25")


def test_upload_a_workbook_of_totals(tab):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in [("Face", "Count"), (1, 5), (2, 7), (3, 9), ("Total", 21)]:
        book.active.append(row)
    book.save(file)
    tab.open("dice").click("Data")
    tab.upload("die.xlsx", file.getvalue())
    expect(dialog(tab)).to_contain_text("Totals of 21, in no order. The die has 3 faces.")
    tab.click("Use these data")
    tab.sees("Dir(7, 9, 11)")


def test_a_shared_link_and_a_reload_show_the_same_numbers(new_tab):
    lecturer, student = new_tab().open("em"), new_tab()
    lecturer.click("New start")
    with lecturer.answered():
        lecturer.step(4)
    shown = lecturer.stage.inner_text()
    lecturer.click("Share")
    expect(dialog(lecturer).get_by_alt_text("QR code")).to_be_visible()
    link = dialog(lecturer).locator("code").inner_text()
    assert student.open(link).stage.inner_text() == shown
    assert lecturer.open(lecturer.page.url).stage.inner_text() == shown


def test_a_restarted_server_loses_nothing(new_tab):
    with Server() as first:
        tab = new_tab(first.url).open("coin")
        tab.click("×100", "Heads")
    expect(tab.page.locator(".stApp")).not_to_have_attribute("data-test-connection-state", "CONNECTED")
    with Server(port=first.port):
        expect(tab.page.locator(".stApp")).to_have_attribute("data-test-connection-state", "CONNECTED")
        tab.click("Tails")
        tab.sees("112 flips")
        # The page was knocking at a closed door in between.
        tab.faults[:] = [
            fault for fault in tab.faults if "CONNECTION_REFUSED" not in fault and "Client Error" not in fault
        ]
        tab.page.close()


def test_save_and_open(new_tab):
    first, second = new_tab().open("dice"), new_tab().open("coin")
    first.click("×100")
    file = first.download("Save")
    second.click("Open")
    second.upload("dice.json", file[:200])
    expect(second.page.get_by_role("alert")).to_contain_text("damaged")
    second.upload("dice.json", file)
    second.sees("120 rolls")
    assert second.stage.inner_text() == first.stage.inner_text()
    second.click("Undo")
    second.sees("20 rolls")


def test_a_damaged_link_changes_nothing(tab):
    tab.open(f"{tab.url}/coin?scene=eJwtUNFq")
    expect(tab.page.get_by_role("alert")).to_contain_text("This link")
    tab.sees("10 flips: 7 heads")


def test_exports_and_the_slide_playing_from_disk(new_tab, tmp_path):
    tab = new_tab().open("em")
    tab.click("Export")
    assert tab.download("Timeline as PNG").startswith(b"\x89PNG")
    assert b"never falls" in tab.download("Log-likelihood as SVG")
    assert b"Q after" in tab.download("EM trace")
    assert tab.download("Gamma").count(b"\n") == 301
    (tmp_path / "em.html").write_bytes(tab.download("HTML"))
    offline = new_tab(offline=True)
    offline.page.goto((tmp_path / "em.html").as_uri())
    offline.button("Play").click()
    offline.sees("EM converged after")
    assert offline.stage.locator(".heatmaplayer image").count() == 3


def test_hostile_labels_stay_text_on_the_page_and_in_the_slide(new_tab, tmp_path):
    labels = ("</script><img src=x onerror=alert(1)>", "**a** $b$ :red[c] www.x.org :smile:")
    tab = new_tab().open("coin", first_scene(CoinScene).but(labels=labels))
    tab.sees(*labels)
    for key, label in zip(("Heads", "Tails"), labels, strict=True):
        assert tab.page.locator(f".st-key-{key} button").inner_text().replace("\u2060", "") == label
    assert tab.page.locator(".st-key-actions :is(a, .katex), .st-key-body img").count() == 0
    tab.click("Export")
    (tmp_path / "coin.html").write_bytes(tab.download("HTML"))
    tab.page.goto((tmp_path / "coin.html").as_uri())
    tab.sees(*labels)
    assert tab.page.locator("img").count() == 0
