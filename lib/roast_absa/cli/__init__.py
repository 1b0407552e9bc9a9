"""The `roast` command. Each subcommand is a module here that defines `command`."""

import importlib
import os
import pkgutil
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from roast_absa.errors import RoastError


class _Commands(click.Group):
    """Imports only the subcommand that runs, and turns expected failures into one message."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(__path__) if module.name[0] != "_")

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"{__name__}.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        if not sys.stderr.isatty():  # Progress bars would fill a log.
            os.environ.setdefault("TQDM_DISABLE", "1")
        try:
            with _unwinding_when_stopped():
                return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (RoastError, OSError) as error:
            raise click.ClickException(str(error)) from error


@contextmanager
def _unwinding_when_stopped() -> Iterator[None]:
    """Let `kill` or a closed terminal end a command as Ctrl-C does, so that its scratch files are removed."""
    stops = [stop for stop in signal.Signals if stop.name in ("SIGTERM", "SIGHUP")]
    may_handle = threading.current_thread() is threading.main_thread()
    handled = [stop for stop in stops if may_handle and signal.getsignal(stop) == signal.SIG_DFL]
    for stop in handled:
        signal.signal(stop, lambda number, frame: sys.exit(128 + number))
    try:
        yield
    finally:
        for stop in handled:
            signal.signal(stop, signal.SIG_DFL)


@click.group(cls=_Commands)
@click.version_option(package_name="roast-absa")
def main() -> None:
    """Regenerate the ROAST paper, and extract opinions from your own reviews."""
