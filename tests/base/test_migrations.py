import pandas as pd

from stylesteer.base.storage import read_frame, read_header, read_json, write_frame, write_json
from stylesteer.rewriting.method import Method

ONE_ROW = pd.DataFrame({"id": ["a"]})


def test_scores_gain_the_columns_that_they_lack_and_keep_their_own(tmp_path):
    write_frame(tmp_path / "old", "scores", ONE_ROW, {})
    write_frame(tmp_path / "new", "scores", ONE_ROW.assign(seed=7, meaning=0.5), {})
    old, new = (read_frame(tmp_path / name, "scores")[0].iloc[0] for name in ("old", "new"))
    assert old["seed"] == 0 and old[["meaning", "faithful"]].isna().all()
    assert (new["seed"], new["meaning"]) == (7, 0.5)


def test_continuations_that_were_not_checked_for_flaws_do_not_pass_for_checked(tmp_path):
    write_frame(tmp_path / "old", "continuation scores", ONE_ROW, {})
    row = read_frame(tmp_path / "old", "continuation scores")[0].iloc[0]
    assert row["against"] == "" and pd.isna(row["flaw"])


def test_a_method_of_version_1_is_read_as_one_of_today(tmp_path):
    old = {"mask": {"selector": "ape"}, "vector": None, "examples": 0}
    methods = {"one": old, "several": {"mask": None, "choose": {"rounds": [[old]]}}}
    write_frame(tmp_path / "old", "outputs", ONE_ROW, {"settings": {"methods": methods}})
    found = read_header(tmp_path / "old", "outputs")["settings"]["methods"]
    today = {"mask": {"ranking": "ape"}}
    assert found == {"one": today, "several": {"choose": {"rounds": [[today]]}}}
    assert Method.model_validate(found["several"]).all_components[0].ranking.name == "ape"


def test_judges_that_do_not_say_are_opposite_by_the_names_of_their_styles(tmp_path):
    opinions, manners = {"negative": 1, "positive": 1}, {"casual": 1, "formal": 1}
    judges = {"a": {"ceilings": opinions}, "b": {"ceilings": manners}}
    judges["c"] = {"ceilings": opinions, "opposite": False}
    write_json(tmp_path / "old", "judges", {"judges": judges})
    found = read_json(tmp_path / "old", "judges")["judges"]
    assert [each["opposite"] for each in found.values()] == [True, False, False]


def test_a_finding_of_one_string_becomes_a_claim(tmp_path):
    table = {"findings": ["It works.", ["Holds", "It works.", "+1"]]}
    write_frame(tmp_path / "old", "table summary", ONE_ROW, {"table": table})
    found = read_header(tmp_path / "old", "table summary")["table"]["findings"]
    assert found == [["", "It works.", ""], ["Holds", "It works.", "+1"]]


def test_a_published_table_loses_its_digest_of_code(tmp_path):
    write_json(tmp_path / "old", "published table", {"spec": {"name": "a", "code": "0f"}})
    assert read_json(tmp_path / "old", "published table") == {"spec": {"name": "a"}}
