"""Fill in the page and /docs, with the limits and definitions that the library has."""

import json
import shlex
from pathlib import Path
from typing import Any

import jinja2

from stylesteer.files.source import LONGEST_TEXT
from stylesteer.packs.paragraphs import LONGEST_SENTENCE
from stylesteer.report.score_words import definitions
from stylesteer.scores.outcome import OUTCOME_NOTE

_STYLE = (
    "The style score, from 0 to 100, is how sure a style classifier is that a rewrite has the "
    "target style."
)
_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True
)


def page() -> str:
    notes = [_STYLE, *definitions(["meaning", "fluency", "faithful"]), OUTCOME_NOTE]
    return _TEMPLATES.get_template("page.html").render(
        longest_text=LONGEST_TEXT, longest_sentence=LONGEST_SENTENCE, score_notes=notes
    )


def docs(api: dict[str, Any], address: str, style: str | None, needs_token: bool) -> str:
    """Each route has a command to try, which asks for `style` if there is one."""

    def example(path: str, route: dict[str, Any]) -> str:
        lines = [f"curl {shlex.quote(address.rstrip('/') + path)}"]
        if needs_token and path.startswith("/api/"):
            lines.append('-H "Authorization: Bearer $STYLESTEER_TOKEN"')
        if "requestBody" in route:
            name = route["requestBody"]["content"]["application/json"]["schema"]["$ref"]
            schema = api["components"]["schemas"][name.split("/")[-1]]
            body = {key: schema["properties"][key]["examples"][0] for key in schema["required"]}
            body |= {"to": style} if style and "to" in body else {}
            lines.append("-H 'Content-Type: application/json'")
            lines.append(f"-d {shlex.quote(json.dumps(body, ensure_ascii=False))}")
        return " \\\n  ".join(lines)

    return _TEMPLATES.get_template("docs.html").render(api=api, example=example)
