"""The report in a browser: at full size, in part, and with several models and seeds."""

import re

import pandas as pd
import pytest
from browser import opened
from playwright.sync_api import expect
from report.made_up import DIRECTIONS, MODELS, PLAN, report, scored

from stylesteer.report.claims import published
from stylesteer.report.targets import TARGETS

pytestmark = pytest.mark.slow
TOXIC = "toxicity: toxic → neutral"
# Effects of every size, so that some are near the line between two verdicts.
HITS = {name: 0.33 + 0.006 * place for place, name in enumerate(PLAN.methods)}
HITS |= {"prompt": 0.4, "zero-source": 0.6, "zero-target": 0.6, "ape": 0.2}
HITS |= dict.fromkeys(["sneuron", "sneuron-normed"], 0.7)


@pytest.fixture(scope="module")
def full(tmp_path_factory):
    records = scored(PLAN.methods, 64, HITS, empty=["prompt-driver", "pnma"])
    return report(tmp_path_factory.mktemp("full"), records, ["claims", "controls", "table5"])


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def test_the_top_of_a_full_report_and_its_links(full):
    with opened(full) as page:
        top = page.locator("#scope").inner_text()
        for fact in ("Lai et al.", "Trotta et al.", MODELS[0], "768 test sentences in 12 "):
            assert fact in top
        verdicts = texts(page, ".claims b")
        assert verdicts == [*["holds"] * 4, "contradicted", *["undecided"] * (len(published()) - 5)]
        used = {*verdicts, *texts(page, ".effect .result b")}
        assert used == set(", ".join(texts(page, "#verdicts dt")).split(", "))
        assert "100% of the outputs of prompt-driver are empty" in texts(page, ".claims small")[0]

        for link in page.locator(".claims a").all():
            link.click()
            expect(page.locator("tr:target")).to_be_in_viewport()
            assert page.locator("tr:target td").first.inner_text() + "." == link.inner_text()

        tabled = page.locator(".effect", has=page.get_by_text("table", exact=True)).all()
        assert len(tabled) == 6
        for row in tabled:
            row.get_by_text("table", exact=True).click()
            method, verdict = row.locator("b").all_text_contents()
            cell = texts(page, ":target tr:last-child td")[texts(page, ":target th").index(method)]
            mark = {"higher": "↑", "lower": "↓", "undecided": ""}.get(verdict)
            figures = row.locator(".result").inner_text().removeprefix(verdict).strip()
            assert cell == (verdict if mark is None else figures.replace(" ", f"{mark} ", 1))

        page.get_by_label("The outputs of adapter+vector").click()
        expect(page.locator("#count")).to_have_text("64 of 64 outputs")
        expect(page.locator("#method")).to_be_in_viewport()
        assert set(texts(page, "#sentences small:first-child")) == {"adapter+vector"}
        page.select_option("#show", "misses")
        misses = texts(page, "#sentences small:last-child")
        assert 0 < len(misses) < 64 and all(each.startswith("faithful 0: ") for each in misses)
        page.select_option("#show", "did not move")
        unmoved = [each for each in misses if "did not move" in each]
        assert texts(page, "#sentences small:last-child") == unmoved != []
        assert "faithful 0: did not move" in page.locator("#target-table5").text_content()


def test_menus_and_outputs_agree_after_back_and_reload_and_toxic_text_stays_folded(full):
    elsewhere = full.with_name("elsewhere.html")
    elsewhere.write_text("<p>Another page")

    def returns(page):
        page.reload()
        yield
        page.goto(elsewhere.as_uri())
        page.go_back()
        yield

    with opened(full) as page:
        page.select_option("#method", "ape")
        page.select_option("#direction", index=1)
        for _ in returns(page):
            expect(page.locator("#method")).to_have_value("ape")
            assert page.locator("#direction").input_value() == texts(page, "#fold summary")[0]
            assert texts(page, "#sentences span")[0] == f"ape rewrote {DIRECTIONS[1][1]} text 0"

        page.select_option("#direction", TOXIC)
        page.locator("#fold summary").click()
        expect(page.locator("#sentences h3").first).to_have_text("toxic text 0")
        for _ in returns(page):
            expect(page.locator("#direction")).to_have_value(TOXIC)
            assert "toxic text" not in page.locator("body").inner_text()
            assert not texts(page, "#sentences h3")
            page.locator("#fold summary").click()


@pytest.mark.parametrize("width", [390, 1280])
def test_row_labels_stay_in_view_and_leave_room_for_the_figures(full, width):
    with opened(full, width) as page:
        found = page.evaluate("""() => [...document.querySelectorAll(".scroll")].map((box) => {
            box.closest("details").open = true;
            box.scrollLeft = box.scrollWidth;
            const label = box.querySelector("td").getBoundingClientRect();
            const frame = box.getBoundingClientRect();
            return [box.scrollLeft, label.left - frame.left, label.width / frame.width];
        })""")
        scrolled = [(left, share) for moved, left, share in found if moved]
        assert scrolled and all(abs(left) < 1 and share < 0.4 for left, share in scrolled)
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_a_side_that_wrote_nothing_gets_no_mark_in_any_format(full):
    table = pd.read_csv(full.parent / "tables/controls.csv").query("method == 'pnma'")
    assert set(table["accuracy_verdict"]) == {"no verdict"} and table["accuracy_p"].isna().all()
    for end in ("md", "tex"):
        text = (full.parent / f"tables/controls.{end}").read_text().replace("\\%", "%")
        assert "No verdict where 100% of the outputs of pnma are empty: all directions." in text
    rows = re.findall(r"^pnma & .*", text, re.M)
    assert rows and not any("textbf" in row for row in rows)


def test_a_partial_report_of_an_offensive_benchmark_with_no_meaning_score(tmp_path):
    toxic = [each for each in DIRECTIONS if each[0] == "toxicity"]
    records = scored(TARGETS["table4"].methods, 3, directions=toxic)
    records[["meaning", "faithful"]] = float("nan")
    with opened(report(tmp_path, records, ["table4"]), 390) as page:
        assert "6 test sentences in 2 directions" in page.locator("#scope").inner_text()
        assert "no results" in texts(page, "#scope li")[1] and not texts(page, "#findings")
        links = page.evaluate("[...document.links].map((link) => link.hash)")
        assert all(page.locator(each).count() for each in links if "?" not in each)
        page.get_by_label("The table of sneuron").click()
        assert texts(page, ":target summary") == ["Joint score"]
        expect(page.locator(":target table")).to_be_visible()
        page.get_by_label("The outputs of sneuron").click()
        expect(page.locator("#method")).to_have_value("sneuron")
        assert "toxic text" not in page.locator("body").inner_text()


def test_a_report_of_two_models_and_three_seeds(tmp_path):
    methods = {*TARGETS["scaling"].methods, *TARGETS["table2"].methods} - {"random"}
    parts = []
    for model, empty in zip(MODELS, (["prompt-driver"], []), strict=True):
        shared = {"count": 16, "directions": DIRECTIONS[:2], "model": model}
        parts.append(scored(sorted(methods), hits={"vector": 1}, empty=empty, **shared))
        parts += [scored(["random"], seed=seed, **shared) for seed in range(3)]
    with opened(report(tmp_path, pd.concat(parts), ["table10", "scaling"])) as page:
        top = page.locator("#scope").inner_text()
        assert all(fact in top for fact in (*MODELS, "32 test sentences", "3 seeds"))
        for section in ("#effects", "#outputs"):
            assert [model in texts(page, section)[0] for model in MODELS] == [True, False]
        assert not page.get_by_label("The table of sneuron", exact=True).count()  # another model's

        columns, small, large = (
            texts(page, f"#block-scaling-0 tr:nth-child({n}) > *") for n in (1, 2, 3)
        )
        driver = columns.index("sneuron-driver")
        assert small[driver] == "no verdict" != large[driver]
        assert "are empty: sneuron-driver on small-135M." in texts(page, "#target-scaling")[0]
        for method in ("random", "vector"):
            row = page.locator(".effect", has=page.get_by_text(method, exact=True))
            verdict, figures = row.locator(".result").inner_text().split(" ", 1)
            cell = small[columns.index(method)]
            assert (cell.replace("↑", ""), "↑" in cell) == (figures, verdict == "higher")
        page.select_option("#method", "random")
        expect(page.locator("#count")).to_have_text("16 of 16 outputs")
