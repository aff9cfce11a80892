from stylesteer.base.progress import progress


def test_a_log_gets_no_estimate_from_the_first_few_rows():
    with progress(100, "Generating", "outputs") as bar:
        bar.update(2)
        assert str(bar) == "Generating: 2/100 outputs\n"
        bar.update(8)
        assert str(bar).endswith(" left\n")
