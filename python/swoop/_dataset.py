"""Views of many files, on any executor."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Collection, Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from . import _model
from ._camera import Camera


@dataclass(frozen=True)
class Outcome:
    path: Path
    output: Path  # it exists unless there is an error
    error: BaseException | None


def _render_file(path: Path, output: Path, views: Sequence[Camera] | int, job: dict[str, Any]) -> None:
    model = _model.open(path, threads=job["threads"], **job["options"])
    if isinstance(views, int):
        choices: list[dict[str, Any]] = [{"camera_azimuth_angle": 360 * i / views} for i in range(views)]
    else:
        choices = [{"camera": camera} for camera in views]
    frames = [model.render(*job["size"], outputs=job["outputs"], **choice) for choice in choices]
    arrays: dict[str, Any] = {name: [getattr(frame, name) for frame in frames] for name in job["outputs"]}
    arrays |= {name: [getattr(frame.camera, name) for frame in frames] for name in ("pose", "intrinsics")}
    output.parent.mkdir(parents=True, exist_ok=True)
    # It gets its name only when it is whole, so a worker may die at any moment.
    with tempfile.TemporaryDirectory(prefix=".swoop-", dir=output.parent) as folder:
        np.savez_compressed(Path(folder, "views.npz"), **arrays)
        Path(folder, "views.npz").replace(output)


def render_files(
    paths: Iterable[str | os.PathLike[str]],
    folder: str | os.PathLike[str],
    width: int,
    height: int,
    *,
    executor: Executor,
    views: Sequence[Camera] | int = 8,
    outputs: Collection[str] = ("color",),
    threads: int = 1,
    **options: object,
) -> list[Outcome]:
    """Writes a .npz for each file, with its outputs, `pose` and `intrinsics` stacked by view.

    A number of `views` goes once around the model. Below `folder`, the files keep their paths from the folder that
    they have in common. Those that exist are left alone, so a run can be resumed. One failure stops no other file.
    """
    files = list(dict.fromkeys(Path(os.path.abspath(path)) for path in paths))
    if not files:
        return []
    root = os.path.commonpath([file.parent for file in files])
    job = {"size": (width, height), "outputs": tuple(outputs), "threads": threads, "options": options}
    targets = {file: Path(os.path.abspath(folder), f"{file.relative_to(root)}.npz") for file in files}
    futures = {
        file: executor.submit(_render_file, file, target, views, job)
        for file, target in targets.items()
        if not target.exists()
    }
    return [Outcome(file, targets[file], futures[file].exception() if file in futures else None) for file in files]
