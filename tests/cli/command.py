from typer.testing import CliRunner

from stylesteer.cli import app


def stylesteer(*arguments, stdin=None):
    """What the command printed. A `UserError` comes through as it is."""
    result = CliRunner().invoke(app, [*map(str, arguments)], input=stdin, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout
