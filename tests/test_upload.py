"""A learner's file goes in, and a line, its predictions and a new file come out."""

from datetime import UTC, datetime
from html import unescape

import openpyxl
import pytest
from playwright.sync_api import expect

from lesson_lib import read_table, scenes
from tests.explorer import says, type_in

BOOK = b"height,weight\n180,75\n174,71\n184,83\n168,63\n178,70\n172,?\n"
AWKWARD = "<img src=x onerror=alert(1)>,Cost ($) per ($),=SUM(A1)\n1,5,3\n2,3,5\n4,4,9\n3,1,7\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "book.csv").write_bytes(BOOK)


def upload(widget, content, name="mine.csv"):
    about = {"name": name, "type": "", "size": len(content), "last_modified": datetime.now(UTC)}
    widget.upload.value = [about | {"content": memoryview(content)}]


def words(widget):
    return unescape(" ".join(getattr(child, "value", "") for child in widget.children))


def test_it_opens_on_the_penguins_and_its_menus_choose_columns():
    widget = scenes.your_data()
    assert widget.line.slopes == pytest.approx([49.6856])
    assert "Left out lines 5, 273" in words(widget) and "not used: species" in words(widget)
    widget.y.value = "flipper_length_mm"
    assert (widget.table.x_names, widget.table.y_name) == (("body_mass_g",), "flipper_length_mm")
    widget.x.value = ["bill_length_mm", "body_mass_g"]
    assert widget.explorer.scene.data.x_names == ("bill_length_mm", "body_mass_g")


def test_an_upload_or_a_path_replaces_all_that_was_chosen(tmp_path):
    widget = scenes.your_data()
    widget.predict_at.value = "200"
    upload(widget, BOOK)
    assert "mine.csv" in words(widget) and "height 172: weight 66.97<" in words(widget)
    assert "200" not in widget.predictions.value
    (tmp_path / "other.csv").write_text("a;b\n1;2,5\n2;4,5\n3;6,5")
    widget.path.value = '"other.csv"'
    assert widget.line.parameters == pytest.approx([0.5, 2])
    (tmp_path / "other.csv").write_text("a,b\n1,3\n2,6\n3,9")
    widget.again.click()
    assert widget.line.slopes == pytest.approx([3])


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "empty"), (b"a,b\n1,2\n2,oops\n3,4\n4,6", "oops"), (b"a,b\n1,2\n1,3\n1,4", '"a"')],
)
def test_a_bad_file_leaves_its_cause_and_nothing_of_the_last_fit(content, cause):
    widget = scenes.your_data("book.csv")
    upload(widget, content)
    assert cause in words(widget) and "66.97" not in words(widget)
    assert widget.line is widget.explorer is None and widget.save.disabled


def test_after_a_failure_the_controls_can_mend_it(tmp_path):
    widget = scenes.your_data(b"a,b,c\n1,2,3\n2,oops,5\n3,4,7\n4,6,9")
    assert widget.line is None
    widget.y.value = "c"
    widget.x.value = ["a"]
    assert widget.line.parameters == pytest.approx([1, 2])

    upload(widget, b"a\tb\n1\t1,234\n2\t2,234\n3\t3,234")
    assert widget.line is None
    widget.decimal.value = "comma"
    assert widget.line.slopes == pytest.approx([1])

    book = openpyxl.Workbook()
    for sheet, slope in (book.active, 2), (book.create_sheet("Later"), 5):
        for row in [("a", "b"), *((a, slope * a) for a in (1, 3, 4))]:
            sheet.append(row)
    book.save("two.xlsx")
    widget.path.value = "two.xlsx"
    widget.sheet.value = "Later"
    assert widget.line.slopes == pytest.approx([5])


def test_typed_values_are_predicted_and_never_misread():
    widget = scenes.your_data("book.csv")
    widget.predict_at.value = "170, 200"
    assert "height 170: weight 64.7<br>" in widget.predictions.value
    assert "weight 98.66  (outside the data: height runs from 168 to 184" in words(widget)
    for unclear in "170,5", "tall", "nan":
        widget.predict_at.value = unclear
        assert "needs a number for: height" in words(widget)


def test_saving_writes_a_new_file_and_never_replaces_one(tmp_path):
    widget = scenes.your_data("book.csv")
    widget.predict_at.value = "170"
    widget.save.click()
    assert read_table("predictions.csv").y[-2:] == pytest.approx([66.967742, 64.704301])
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    widget.predict_at.value = "171"
    for name, cause in [
        ("predictions.csv", "exists already"),
        ("book.csv", "exists already"),
        ("nowhere/new.csv", "no folder"),
        ("", "ends in .csv"),
    ]:
        widget.save_as.value = name
        widget.save.click()
        assert cause in widget.saved.value
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_upload_to_saved_file_in_a_browser_where_names_stay_text(run_in_lab, tmp_path):
    notebook = run_in_lab("from lesson_lib import scenes\nscenes.your_data()")
    cell = notebook.cell(0)
    says(cell, "readout", "flipper_length_mm")
    (tmp_path / "awkward.csv").write_text(AWKWARD)
    with notebook.page.expect_file_chooser() as chooser:
        cell.get_by_role("button", name="Upload").click()
    chooser.value.set_files(tmp_path / "awkward.csv")
    says(cell, "readout", "=SUM(A1) =")
    expect(cell).to_contain_text('x is "<img src=x onerror=alert(1)>", "Cost ($) per ($)"')
    expect(cell.get_by_role("combobox", name="Target (y)")).to_have_value("=SUM(A1)")

    cell.get_by_role("listbox", name="Features (x)").select_option(index=0)
    expect(cell).to_contain_text("Columns not used: Cost ($) per ($).", timeout=30_000)
    type_in(cell, "Predict at", "10")
    expect(cell).to_contain_text("=SUM(A1) 21 (outside the data", timeout=30_000)
    expect(cell.get_by_role("img", name="each residual against its prediction")).to_be_visible()
    assert cell.locator("img[src=x], mjx-container").count() == 0

    # No Enter: a click on the button must still take the name that was just typed.
    cell.get_by_role("textbox", name="Save as").fill(str(tmp_path / "out.csv"))
    cell.get_by_role("button", name="Save predictions").click()
    expect(cell).to_contain_text("Saved the table with 1 prediction", timeout=30_000)
    assert "'=SUM(A1)" in (tmp_path / "out.csv").read_text()

    type_in(cell, "Or a file's path", "missing.csv")
    expect(cell.get_by_role("alert")).to_contain_text('no file "missing.csv"', timeout=30_000)
    assert notebook.problems() == []
