"""Play a lesson, or a script of your own, in the app. Space goes on, and Esc takes over."""

from argparse import ArgumentParser, Namespace

from . import open_app
from .record import add_script_arguments
lazy from ..scripting.script import load_script


def add_arguments(parser: ArgumentParser) -> None:
    add_script_arguments(parser)


def run(arguments: Namespace) -> int:
    script, app = load_script(arguments.script), open_app.default_app()
    app.studio.allowed = arguments.allow
    app.on_ready_do = lambda: app.studio.teach(script)
    return open_app.show(app)
