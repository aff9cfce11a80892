import csv
import io
from dataclasses import asdict

import pandas as pd
from browser import opened
from latex import compile_latex
from markdown_it import MarkdownIt
from playwright.sync_api import expect

from stylesteer.report.formats import to_csv, to_markdown
from stylesteer.report.latex import to_latex
from stylesteer.report.neuron_list import neuron_map
from stylesteer.report.page import render
from stylesteer.report.table import Block, Span, Table, interval

TEXTS = [
    "</script><script>alert(1)</script><img src=x onerror=alert(2)>",
    r"100% a|b \input{x} $x^2$ #1 & _y_ ~ {z} `c` **d** [e](f) &amp; -- it's",
    "[1] two\nlines 😀 中",
    "=1+1",
]
ROWS = [[text, [Span(text, bold=True)]] for text in TEXTS]
TABLE = Table([Block(TEXTS[1], TEXTS[:2], ROWS, 2, 1)], pd.DataFrame(), TEXTS, title=TEXTS[0])


def test_in_csv():
    frame = pd.DataFrame({"text": [*TEXTS, "@x", " -2"], "number": -1.5})
    rows = list(csv.reader(io.StringIO(to_csv(frame))))[1:]
    assert rows == [[text, "-1.5"] for text in [*TEXTS[:3], "'=1+1", "'@x", "' -2"]]


def test_in_markdown():
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(to_markdown(TABLE))
    inlines = [token.children for token in tokens if token.type == "inline"]
    assert {each.type for inline in inlines for each in inline} == {
        "text",
        "strong_open",
        "strong_close",
    }
    shown = ["".join(each.content for each in inline) for inline in inlines]
    flat = [text.replace("\n", " ") for text in TEXTS]
    assert shown[4:] == [text for text in flat for _ in range(2)] + flat


def test_an_interval_in_markdown_can_be_read_raw():
    rows = [["[1, 2](x)", [Span("1.0"), interval(-0.5, 2)]]]
    written = to_markdown(Table([Block("", ["a", "b"], rows)], pd.DataFrame()))
    assert r"| \[1, 2\](x) | 1.0 [-0.5, 2.0] |" in written


def test_in_latex(tmp_path):
    printed = compile_latex(tmp_path, [to_latex(TABLE, "my_table")])
    assert r"100% a|b \input{x} $x^2$ #1 & _y_ ~ {z}" in printed.replace("ˆ", "^").replace("˜", "~")
    assert "[1] two lines [U+1F600] [U+4E2D]" in printed


def test_in_the_report_whose_browser_filters_and_folds(tmp_path):
    records = pd.DataFrame(
        {"benchmark": benchmark, "source": "a", "target": "b", "id": text, "input": text}
        | {"method": method, "output": f"{method} {text}", "hit": True, "similarity": 1, "flaw": ""}
        | {"flagged": False, "moved": True, "model": TEXTS[0]}
        for benchmark in ("mild", "rude")
        for text in TEXTS
        for method in ("one", "two")
    )
    table = {
        "title": TEXTS[0],
        "notes": TEXTS,
        "findings": [["", TEXTS[0], ""], *([text] * 3 for text in TEXTS)],
        "maps": [],
        "blocks": [asdict(TABLE.blocks[0])],
    }
    contexts = [
        dict.fromkeys(("style", "before", "word", "after"), e) | {"activation": 1} for e in TEXTS
    ]
    neuron = {"style": TEXTS[0], "layer": 0, "index": 0, "promotes": TEXTS, "contexts": contexts}
    neuron |= {"mean": {TEXTS[0]: 1}, "firing_rate": {TEXTS[0]: 1}}
    drawn = {"name": TEXTS[0], "offensive": False, **neuron_map(TEXTS[:1], 1, [neuron])}
    tables = {"t": table, "neurons": table | {"maps": [drawn]}}
    (tmp_path / "page.html").write_text(render("run", tables, [], records, ["rude"]))
    with opened(tmp_path / "page.html") as page:
        assert page.locator("td b").all_text_contents() == TEXTS
        assert page.locator("#sentences h3").all_text_contents() == TEXTS
        page.locator(".neuron-map button").click()
        assert page.locator(".neuron mark").all_text_contents() == TEXTS
        page.select_option("#method", "two")
        assert page.locator("#sentences span").all_text_contents() == [
            f"two {each}" for each in TEXTS
        ]
        assert page.locator("#sentences").is_visible()
        page.select_option("#direction", index=1)
        assert not page.locator("#sentences").is_visible()
        page.get_by_text("may be offensive").click()
        expect(page.locator("#sentences")).to_be_visible()
