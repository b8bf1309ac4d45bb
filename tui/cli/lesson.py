"""Play a lesson, or a script of your own, in the app. Space goes on, and Esc takes over."""

from argparse import ArgumentParser, Namespace

from ..launch import start
from . import open_app
from .record import add_script_arguments
lazy from ..scripting.hook import Scripting
lazy from ..scripting.script import load_script


def add_arguments(parser: ArgumentParser) -> None:
    add_script_arguments(parser)


def run(arguments: Namespace) -> int:
    script = load_script(arguments.script)
    app = start.default_app()
    scripting = Scripting(app)
    scripting.controller.allowed = arguments.allow
    app.on_ready_do = lambda: scripting.teach(script)
    return open_app.show(app)
