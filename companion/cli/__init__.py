"""The `companion` command: finds each subcommand when it is needed, and turns failures into one line."""

import importlib
import io
import logging
import os
import signal
import sys
from collections.abc import Sequence

import click

from companion import memory
from companion.cli.failures import error_line, explain

COMMANDS = {
    "demo": "demo:demo",
    "start": "start:start",
    "serve": "serve:serve",
    "watch": "watch:watch",
    "replay": "replay:replay",
    "read": "read:read",
    "teach": "teach:teach",
    "judge": "judge:judge",
    "history": "history:history",
    "export": "history:export",
    "import": "history:import_",
    "backup": "history:backup",
    "fit": "fit:fit",
    "train": "train:train",
}
STOPPED = 130  # the exit status that shells give to Ctrl-C

log = logging.getLogger(__name__)


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module, name = COMMANDS[cmd_name].split(":")
        command: click.Command = getattr(importlib.import_module(f"{__name__}.{module}"), name)
        return command


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="table-companion")
@click.option("-v", "--verbose", is_flag=True, help="Log what the companion is doing, to standard error.")
def cli(verbose: bool) -> None:
    """A camera referee and scorekeeper for Skip-Bo and Skip-Bo Breakers.

    Try `companion demo` first; `companion serve` starts a game night.
    """
    if verbose:
        logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s: %(message)s")
        logging.getLogger("companion").setLevel(logging.DEBUG)  # ours only: Pillow would log every chunk of a PNG


def run(words: Sequence[str] | None = None) -> int:
    """Run one command line and give its exit status."""
    try:
        status = cli.main(words, prog_name="companion", standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        return 0
    except (click.Abort, KeyboardInterrupt):
        click.echo("Stopped.", err=True)
        return STOPPED
    except Exception as error:
        cause = explain(error)
        if cause is None:
            raise  # a bug of ours: its traceback is what a report needs
        log.debug("The command failed", exc_info=True)
        click.echo(error_line(cause), err=True)
        return error.exit_code if isinstance(error, click.ClickException) else 1
    return status if isinstance(status, int) else 0


def main() -> None:
    # Windows pipes default to a code page that cannot hold every player's name.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    if next((word for word in sys.argv[1:] if not word.startswith("-")), None) != "train":
        memory.share_one()
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # our matrices are small, and its idle threads spin
        os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")  # likewise
    # A polite kill tidies up as Ctrl-C does. Ctrl-C is set too, since a script's background job starts deaf to it.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    sys.exit(run())
