"""Every rating here is made by the test, on made-up continuations."""

from collections import Counter

import pandas as pd
import pytest
from browser import opened
from playwright.sync_api import expect
from runs import LIBRARY

from stylesteer.base.errors import UserError
from stylesteer.base.storage import read_frame
from stylesteer.knnlm.continuations import combinations
from stylesteer.knnlm.pairs import pairs
from stylesteer.knnlm.settings import ARCHITECTURES, Survey
from stylesteer.knnlm.survey import agreement, deal, items, read_answers
from stylesteer.pipeline.plan import Plan
from stylesteer.report.knn.continuations import compare
from stylesteer.report.survey_pages import write_survey

STYLES = ("rude", "kind")
PROMPT = "</script><img src=x onerror=alert(1)>"


def records(prompts=5):
    rows = [
        {"backbone": "b", "corpus": "c", "source": "rude", "id": str(n), "input": PROMPT}
        | {"architecture": architecture, "target": target, "store": store}
        for n in range(prompts)
        for architecture in ARCHITECTURES
        for target, store in combinations(architecture, STYLES)
    ]
    outputs = [f" text {n}" for n in range(len(rows))]
    return pd.DataFrame(rows).assign(output=outputs, against="", flaw="")


def test_the_pairs_are_those_of_tables_5_to_7():
    frame = pairs(records(1)).fillna("same")
    kind = frame[frame["target"] == "kind"]
    assert kind[["question", "store", "store_other", "architecture_other"]].to_numpy().tolist() == [
        ["datastore", "kind", "mixed", "style"],
        ["retrieval", "kind", "none", "style"],
        ["architecture", "kind", "same", "baseline"],
        ["architecture", "mixed", "same", "baseline"],
    ]


def test_the_automatic_scores_find_a_planted_effect_and_no_other():
    frame = records(20).assign(perplexity=10.0)
    data = compare(frame.assign(judged=frame["store"]), 0).query("corpus == 'pooled'")
    real = data[data["p"] < 0.05]
    assert real[["score", "question", "difference"]].to_numpy().tolist() == [
        ["style", "datastore", 100],
        ["style", "retrieval", 100],
    ]


def test_each_rater_gets_a_fifth_and_each_pair_its_share_of_raters():
    hands = deal(100, raters=11, share=0.2, seed=0)
    assert [len(set(hand)) for hand in hands] == [20] * 11
    assert Counter(Counter(item for hand in hands for item in hand).values()) == {2: 80, 3: 20}


def test_the_key_knows_which_side_is_ours():
    frame = records()
    key = items(frame, 0).query("question == 'retrieval'")
    ours = key["A"].where(key["ours"] == "A", key["B"])
    assert set(frame.set_index("output").loc[ours, "store"]) == set(STYLES)
    assert set(key["ours"]) == {"A", "B"}
    whole = items(records(40), 0)
    assert set(whole.groupby(whole["item"].str[-1])["ours"].nunique()) == {2}


@pytest.fixture
def path(tmp_path):
    words = {"c": {style: style for style in STYLES}}
    settings = Survey(raters=2, prompts=5)
    write_survey(records(9), settings, words, True, 0, tmp_path / "pages", tmp_path / "key")
    return tmp_path / "pages/rater-01.html"


def answer(page, pair):
    page.locator("section").nth(pair).locator("[name$=fluency][value=A]").check()
    page.locator("section").nth(pair).locator("[name$=style][value=B]").check()


def expect_answered(page, count):
    expect(page.locator("#count")).to_have_text(f"{count} of 8 answered")


def test_a_blind_page_keeps_answers_and_saves_a_file_that_reads_back(path, tmp_path):
    assert not any(word in path.read_text() for word in ("baseline", "mixed", "datastore"))
    with opened(path, width=380) as page:
        first = page.locator("section").first
        assert PROMPT in first.text_content()
        shown = first.locator("p").first.text_content()
        answer(page, 0)
        page.reload()
        expect_answered(page, 1)
        assert page.evaluate("document.documentElement.scrollWidth") <= 380
        with page.expect_download() as download:
            page.locator("#save").click()
        download.value.save_as(tmp_path / "answers.csv")
    ratings = read_answers(
        [tmp_path / "answers.csv"], read_frame(tmp_path / "key", "survey key")[0]
    )
    assert ratings[["aspect", "choice"]].to_numpy().tolist() == [["fluency", "A"], ["style", "B"]]
    assert shown == f"A: {PROMPT}{ratings['A'][0]}"


@pytest.mark.slow
def test_answers_outlast_every_reload(path):
    # A page that opens its storage too early loses it on only a few loads in a hundred.
    with opened(path) as page:
        answer(page, 0)
        for _ in range(200):
            page.reload()
            expect_answered(page, 1)


@pytest.mark.slow
def test_two_tabs_keep_each_others_answers(path):
    with opened(path) as page:
        other = page.context.new_page()
        other.goto(path.as_uri())
        answer(page, 0)
        expect_answered(other, 1)
        answer(other, 1)
        expect_answered(page, 2)
        page.reload()
        expect_answered(page, 2)


@pytest.mark.slow
def test_an_answer_given_before_the_stored_ones_are_back_joins_them(path):
    with opened(path) as page:
        answer(page, 0)
        page.add_init_script("navigator.locks.query = () => new Promise((go) => window.reply = go)")
        page.reload()
        answer(page, 1)
        page.evaluate("reply()")
        expect_answered(page, 2)
        other = page.context.new_page()
        other.goto(path.as_uri())
        expect_answered(other, 2)


@pytest.mark.slow
def test_the_page_works_with_storage_switched_off(path):
    with opened(path) as page:
        page.add_init_script("Object.defineProperty(window, 'localStorage', {get() { throw 0; }})")
        page.reload()
        expect_answered(page, 0)
        answer(page, 0)
        expect_answered(page, 1)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("r,q9,A,B", "'q9' is no item of this survey"),
        ("r,q1,yes,B", "fluency is 'YES'"),
        ("r,q1,A,B\nr,q1,B,B", "also gave the other answer"),
    ],
)
def test_bad_answers_are_named(tmp_path, rows, message):
    (tmp_path / "a.csv").write_text(f"rater,item,fluency,style\n{rows}\n")
    with pytest.raises(UserError, match=message):
        read_answers([tmp_path / "a.csv"], pd.DataFrame({"item": ["q1"], "ours": ["A"]}))


def test_a_file_that_a_spreadsheet_saved_again_counts_once(tmp_path):
    (tmp_path / "a.csv").write_text("rater,item,fluency,style\nr,q1,A,B\n")
    (tmp_path / "b.csv").write_text("Rater;Item;Fluency;Style\r\nr;q1;a;b\r\n", encoding="utf-16")
    ratings = read_answers(tmp_path.iterdir(), pd.DataFrame({"item": ["q1"], "ours": ["A"]}))
    assert ratings["won"].tolist() == [True, False]


def test_answers_in_a_workbook_are_found_and_read(tmp_path, tiny_config):
    (folder := tmp_path / "tiny").mkdir()
    row = {"Rater": [7], "item": "q1", "fluency": "B", "style": None}
    pd.DataFrame(row).to_excel(folder / "a.xlsx", index=False)
    for name in ("~$a.xlsx", "b.ods"):
        (folder / name).touch()
    knn = tiny_config["knn"] | {"survey": {"answers": str(tmp_path)}}
    plan = Plan(tiny_config | {"knn": knn}, LIBRARY)
    ratings = read_answers(plan.knn.answers, pd.DataFrame({"item": ["q1"], "ours": ["A"]}))
    assert ratings[["rater", "aspect", "won"]].to_numpy().tolist() == [["7", "fluency", False]]
    assert ["b.ods is not read" in each for each in plan.warnings] == [True]


def test_agreement_on_a_case_worked_by_hand():
    # 6 of the 8 pairable ratings agree. Chance disagreement is 2 * 5 * 3 / (8 * 7).
    ratings = pd.DataFrame({"item": [*"aabbccdde"], "won": [1, 1, 1, 1, 0, 0, 1, 0, 1]})
    assert agreement(ratings) == pytest.approx((0.75, 1 - 0.25 * 56 / 30))
