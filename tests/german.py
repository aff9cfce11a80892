"""A small German corpus. The sentences are model-written."""

_THINGS = ["den Bericht", "das Paket", "die Rechnung", "den Schlüssel", "das Buch", "die Karte"]
_TIMES = ["heute", "morgen früh", "am Montag", "nächste Woche", "bis Freitag", "nach der Pause"]
STYLES = {
    style: [f"{asks} mir bitte {when} {thing} bringen?" for thing in _THINGS for when in _TIMES]
    for style, asks in {"informal": "Kannst du", "formal": "Können Sie"}.items()
}


def benchmark(folder, styles=STYLES, **keys):
    """An entry for these sentences, which are written under `folder`."""
    files = {style: str(folder / f"{style}.txt") for style in styles}
    for style, texts in styles.items():
        (folder / f"{style}.txt").write_text("\n".join(texts), encoding="utf-8")
    sizes = {"validation": 2, "test": 3}
    return {"name": "anrede", "styles": [*styles], "sources": [{"files": files}], **sizes, **keys}
