import pytest

from stylesteer.base.errors import UserError
from stylesteer.files.reading import Options, read_rows
from stylesteer.files.structures import check_rewritable, check_sentences

STRUCTURED = {
    "srt": "1\n00:00:01,200 --> 00:00:03,900\nplease don't\nunplug the box\n",
    "vtt": "WEBVTT\n\n00:01.000 --> 00:03.000\nhey folks\n",
    "sbv": "0:00:01.000,0:00:03.500\nhey folks\n",
    "ass": "[Script Info]\nTitle: hey\n",
    "po": '#: app.py:12\nmsgid "oops, not found"\nmsgstr ""\n',
    "yaml": '# English\nerrors:\n  not_found: "oops"\n  wait: gonna take a sec\n',
    "yml": "not_found: oops, can't find it\ntoo_slow: gonna take a sec\n",
    "toml": '[errors]\nwait = "gonna take a sec"\n',
    "ini": "; English\n[Errors]\nWait=gonna take a sec\n",
    "properties": "errors.wait=gonna take a sec\nerrors.gone=oops, it's gone\n",
    "strings": '/* Shown while loading */\n"wait" = "gonna take a sec";\n',
    "xml": '<resources>\n  <string name="a">hang on</string>\n</resources>\n',
    "xliff": '<?xml version="1.0"?>\n<xliff><source>hang on</source></xliff>\n',
    "rst": "Setup\n=====\n\njust peek at :ref:`first-steps` if ur stuck.\n",
    "rest": "Setup\n~~~~~\n\n.. note:: gonna take a sec\n",
    "adoc": "= Setup\n\nhang on\n\n== Next\n\ngonna take a sec\n",
    "org": "#+TITLE: Setup\n* hang on\n",
    "tex": "\\section{Setup}\ngonna take a sec\n",
    "rtf": "{\\rtf1\\ansi gonna take a sec\\par}",
    "ipynb": '{\n "cells": [],\n "nbformat": 4\n}\n',
    "py": '"""Says hi."""\n\nimport sys\n\nprint("hey there")\n',
    "js": 'const a = "hey there";\nif (a) {\n  alert(a);\n}\n',
    "go": 'package main\n\nimport "fmt"\n',
    "java": "package com.acme;\n",
    "cfg": 'greeting = "hey there"\nport = 80\n',
    "sh": "#!/bin/sh\necho hey there\n",
    "php": "<!DOCTYPE html>\n<p>hey there\n",
    "psv": "id,name,text\n1,Dan,hey there\n",
    "mbox": "From: a@example.org\nContent-Transfer-Encoding: quoted-printable\n\ncaf=C3=A9 is=\n",
}
ORDINARY = [
    "dan: hey there\nsam: gonna be late\ndan: ok\n",
    "dan_99: hey there\nsam_b: gonna be late\ndan_99: ok\nsam_b: thx\ndan_99: np\n",
    "[10:31] dan: hey\n[10:32:05] sam: 10:00 --> 11:00 works\n",
    "From: dan@example.org\nSubject: hi\nContent-Type: text/plain\n\nhey there,\nthx\n",
    "Setup\n=====\n\njust run it.\n\n* one thing\n* another\n",
    "todo:\n- buy milk\nnotes:\n  call dan about it\n",
    "try this:\n\n```\n\\begin{a}\nx_y = 1;\nfoo(x);\nbar(x);\n```\n",
    "we set size = 5 and it broke.\nlimit = 3 didn't help either.\nany idea?\n",
    "import duties went up.\nfrom now on we import less.\n",
    "package arrived.\nit was broken\n",
    "package arrived\nit was broken (again)\n",
    "using gmail\ncan't log in\n",
    "import taxes\nare way too high\n",
    "hey team\nprice = too high\nquality = meh\n",
    "hey,there\nok,bye\n",
    "{name}, ur order is late\n<b>sorry</b> about that\n",
    "<dan> hey there\n<sam> gonna be late\n",
    "[draft]\nhey there\n",
    "The supplier shall:\n(a) deliver the goods;\n(b) send an invoice (by post);\n(c) be nice.\n",
    ".. and then he left\n... or so i heard\n",
]


def read(path, text, check=check_rewritable):
    path.write_bytes(text.encode())
    return [row.text for row in read_rows(path, Options(check_text=check))]


@pytest.mark.parametrize("suffix", STRUCTURED)
def test_a_structure_is_known_by_its_suffix_or_else_its_content(tmp_path, suffix):
    with pytest.raises(UserError, match=rf"\.{suffix} files are not supported.*--format"):
        read(tmp_path / f"a.{suffix}", "hey there")
    for text in (STRUCTURED[suffix], "\ufeff" + STRUCTURED[suffix].replace("\n", "\r\n")):
        with pytest.raises(UserError, match=r"a\.txt looks like .*--format"):
            read(tmp_path / "a.txt", text)
    with pytest.raises(UserError, match=r"Put its sentences in a \.txt file"):
        read(tmp_path / f"a.{suffix}", STRUCTURED[suffix], check_sentences)


@pytest.mark.parametrize("text", ORDINARY)
def test_ordinary_text_is_read(tmp_path, text):
    assert read(tmp_path / "a.txt", text) == text.splitlines()


@pytest.mark.parametrize("name", ["notes", "NOTES.TXT", "notes.2026", "To Dr. Lee", "mail.eml"])
def test_names_of_plain_text(tmp_path, name):
    assert read(tmp_path / name, "hey there") == ["hey there"]


def test_examples_may_have_any_suffix(tmp_path):
    assert read(tmp_path / "train.src", "hey there", check_sentences) == ["hey there"]
