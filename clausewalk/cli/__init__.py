"""The `gen` command. It parses, calls the API and prints."""

import gc
import logging
import pkgutil
import sys
from importlib import import_module

import typer

from clausewalk.cli import commands, generate
from clausewalk.plumbing.errors import ClausewalkError, notices

INTERRUPTED = 130


def build_app() -> typer.Typer:
    """Each module in `commands` is a subcommand of its name. They import the API only when they run."""
    app = typer.Typer(
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    app.callback(invoke_without_command=True)(generate.command)
    for module in pkgutil.iter_modules(commands.__path__):
        app.command(module.name)(import_module(f"{commands.__name__}.{module.name}").command)
    return app


def main(arguments: list[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")  # a legacy code page has no τ
    handler = logging.StreamHandler(sys.stderr)
    notices.addHandler(handler)
    try:
        build_app()(arguments, prog_name="gen")
    except ClausewalkError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(error.status)
    except OSError as error:
        problem = f"{error.filename or 'a file'}: {error.strerror or error}"
        print(f"Error: {problem}. Fix that and retry.", file=sys.stderr)
        sys.exit(2)
    except SystemExit as stop:
        if stop.code == INTERRUPTED:
            print("Interrupted. Finished work is kept: run the same command to go on.", file=sys.stderr)
        raise
    finally:
        notices.removeHandler(handler)


def program() -> None:
    """`main` as a process of its own, which spends no time on collecting its imports' long-lived objects."""
    gc.set_threshold(50_000)
    try:
        main()
    finally:
        gc.freeze()
