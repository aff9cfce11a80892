"""Keep the resolved config beside the results."""

from stylesteer.base.storage import write_text


def save_config(text: str, out: str) -> None:
    write_text(out, text)
