"""Executing one notebook with papermill, in this Python whatever kernels the user has installed."""

import os
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import papermill
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode

from roast_absa.errors import RoastError


class NotebookFailed(RoastError):
    """A notebook stopped. Its arguments are the name and the message of the error."""

    def __str__(self) -> str:
        return ": ".join(self.args)

    @property
    def lacks_backbone(self) -> bool:
        """Whether the cause is a pretrained model that is neither cached nor reachable."""
        return bool(self.args[0] == "BackboneUnavailable")


def execute_notebook(
    notebook: NotebookNode,
    parameters: Mapping[str, Any] | None = None,
    *,
    environment: Mapping[str, str] | None = None,
    cwd: Path | None = None,
    log: Path | None = None,
    progress: bool = False,
) -> NotebookNode:
    """The executed notebook. `log` receives it as it runs, and with the traceback if it fails.

    `environment` and `cwd` apply to the kernel alone, so threads may call this at once (papermill's own
    `cwd` moves the whole process). With `progress`, the kernel's progress bars go to standard error.
    """
    variables = _inherited() | dict(environment or {})
    if not progress:
        variables["TQDM_DISABLE"] = "1"
    if log:
        log.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="roast-") as folder:
        try:
            executed: NotebookNode = papermill.execute_notebook(
                notebook,
                log and str(log).replace("{", "{{").replace("}", "}}"),  # papermill formats its paths.
                dict(parameters or {}),
                kernel_name="python3",
                language="python",
                progress_bar=False,
                start_timeout=300,
                stderr_file=sys.stderr if progress else None,
                kernel_manager_class=_kernel_manager(Path(folder), cwd or Path(folder), variables),
            )
        except papermill.PapermillExecutionError as error:
            raise NotebookFailed(error.ename, error.evalue) from None
        except DeadKernelError:
            raise NotebookFailed("DeadKernelError", "the kernel died, as when memory runs out") from None
    return executed


def _inherited() -> dict[str, str]:
    """This process's variables, but for those that would make a kernel differ from place to place."""
    variables = dict(os.environ)
    variables.pop("MPLBACKEND", None)  # It would drop the figures.
    if variables.get("MALLOC_TRIM_THRESHOLD_") == "65536":  # Dask's default, which slows training.
        del variables["MALLOC_TRIM_THRESHOLD_"]
    for name in ("ROAST_HOME", "ROAST_DATA"):
        if variables.get(name):
            variables[name] = str(Path(variables[name]).expanduser().resolve())
    return variables | {"PYTHONHASHSEED": "0"}


def _kernel_manager(folder: Path, cwd: Path, variables: dict[str, str]) -> type[AsyncKernelManager]:
    class Manager(AsyncKernelManager):
        """Talks through sockets in `folder`: no port is opened, and none is raced for."""

        def __init__(self, **options: Any) -> None:
            own_python = KernelSpecManager(kernel_dirs=[])
            super().__init__(**options, kernel_spec_manager=own_python, transport="ipc", ip=f"{folder}/k")

        async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
            # Shutting down interrupts the kernel, which would now and then log that as an error.
            options["extra_arguments"] = [*options.get("extra_arguments", []), "--log-level=CRITICAL"]
            await super().start_kernel(**options | {"cwd": str(cwd), "env": variables})

    return Manager
