from __future__ import annotations

import json
import operator
import os
import threading
import warnings
import weakref
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from ctypes import sizeof
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import Arrays, address, checked
from ._camera import Camera
from ._frame import Frame
from ._library import Error, FrameStruct, library

_OUTPUTS: dict[str, tuple[Any, tuple[int, ...]]] = {
    "color": (np.uint8, (4,)),
    "depth": (np.float32, ()),
    "normal": (np.float32, (3,)),
    "id": (np.uint32, ()),
}
_LARGEST_SIDE = 16384


def _texts(value: object) -> list[str]:
    """Numbers make one value. Texts, as for `hide` and `filter`, repeat the option."""
    if isinstance(value, (str, os.PathLike)):
        return [os.fsdecode(value)]
    items = np.ravel(np.asarray(value)).tolist()
    return items if all(isinstance(item, str) for item in items) else [",".join(map(str, items))]


def _destroy(handle: int, process: int) -> None:
    if os.getpid() == process:
        library.swoop_destroy(handle)


class _Context:
    """One of libswoop's, for one thread at a time in the process that made it."""

    def __init__(self, threads: int) -> None:
        self.handle = library.swoop_create(threads)
        if not self.handle:
            raise MemoryError
        self.process = os.getpid()
        self.lock = threading.Lock()
        weakref.finalize(self, _destroy, self.handle, self.process)

    def call(self, name: str, *arguments: object) -> Any:
        result = getattr(library, f"swoop_{name}")(self.handle, *arguments)
        if not result:
            raise Error(library.swoop_error(self.handle).decode(errors="replace"))
        return result

    @contextmanager
    def using(self, options: Mapping[str, object]) -> Iterator[None]:
        names = {name.replace("_", "-").encode(): value for name, value in options.items() if value is not None}
        with self.lock:
            try:
                for name, value in names.items():
                    for text in _texts(value):
                        self.call("set", name, os.fsencode(text))
                yield
            finally:
                for name in names:
                    library.swoop_set(self.handle, name, None)


@dataclass
class _Source:
    content: Arrays | bytes | None  # None for the file `name`
    name: bytes = b""
    matrix: NDArray[Any] | None = None
    hidden: bool = False
    figures: dict[str, Any] = field(default_factory=dict)

    def add_to(self, context: _Context) -> int:
        if isinstance(self.content, Arrays):
            return int(context.call("add_mesh", self.content.struct()))
        if self.content is None:
            return int(context.call("add_file", self.name))
        return int(context.call("open_memory", self.content, len(self.content), self.name))


class Model:
    """What `open` and `from_arrays` return. Threads take turns at one, and other processes open it again."""

    def __init__(self, sources: list[_Source], threads: int, options: Mapping[str, object]) -> None:
        self._sources, self._threads, self._options = sources, threads, dict(options)
        self._own = self._open()

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, (self._sources, self._threads, self._options)

    def _open(self) -> _Context:
        context = _Context(self._threads)
        with context.using(self._options):
            for source in self._sources:
                number = source.add_to(context)
                if source.matrix is not None:
                    context.call("place_model", number, address(source.matrix))
                if source.hidden:
                    context.call("hide_model", number, True)
        index = 0
        while text := library.swoop_warning(context.handle, index):
            warnings.warn(text.decode(errors="replace"), stacklevel=4)
            index += 1
        return context

    @property
    def _context(self) -> _Context:
        # A fork may have come in the middle of another thread's frame.
        if self._own.process != os.getpid():
            self._own = self._open()
        return self._own

    def _figures(self) -> dict[str, Any]:
        source, context = self._sources[0], self._context
        with context.using(self._options):
            if not source.figures and isinstance(source.content, Arrays):
                source.figures = json.loads(context.call("inspect_mesh", source.content.struct()))
            elif not source.figures and not isinstance(source.content, Arrays):
                size = len(source.content or b"")
                source.figures = json.loads(context.call("inspect_file", source.name, source.content, size))
        return source.figures

    @property
    def info(self) -> dict[str, Any]:
        """As `swoop --info`, of the model that was opened first."""
        return dict(self._figures()["info"])

    @property
    def parts(self) -> list[dict[str, Any]]:
        """As `swoop --list-parts`, likewise."""
        return list(self._figures()["parts"])

    def add(self, path: str | os.PathLike[str]) -> int:
        """Puts another file in the same space, and returns its number. The first model is number 1."""
        source, context = _Source(None, os.fsencode(os.path.abspath(path))), self._context
        with context.using(self._options):
            number = source.add_to(context)
            self._sources.append(source)
        return number

    def place(self, number: int, matrix: ArrayLike) -> None:
        """Moves a model by a 4 x 4 matrix, from where its file has it."""
        placement, context = checked("matrix", matrix, np.float64, (4, 4)), self._context
        with context.lock:
            context.call("place_model", number, address(placement))
            self._sources[number - 1].matrix = placement

    def hide(self, number: int, hidden: bool = True) -> None:
        context = self._context
        with context.lock:
            context.call("hide_model", number, hidden)
            self._sources[number - 1].hidden = hidden

    def render(
        self,
        width: int,
        height: int,
        *,
        camera: Camera | None = None,
        outputs: Collection[str] = ("color",),
        **options: object,
    ) -> Frame:
        """Draws one picture. Other keywords are the program's flags, with _ for -, and last for this call."""
        if not all(1 <= operator.index(side) <= _LARGEST_SIDE for side in (width, height)):
            raise ValueError(f"a picture has 1 to {_LARGEST_SIDE} pixels a side, not {width} by {height}")
        wanted = [outputs] if isinstance(outputs, str) else outputs
        if unknown := [name for name in wanted if name not in _OUTPUTS]:
            raise ValueError(f"outputs are among {', '.join(_OUTPUTS)}, not {unknown[0]!r}")
        if camera is not None and not isinstance(camera, Camera):
            raise TypeError(f"camera must be a swoop.Camera, not {type(camera).__name__}")
        arrays = {name: np.empty((height, width, *_OUTPUTS[name][1]), _OUTPUTS[name][0]) for name in wanted}
        color, depth, normal, ids = (address(arrays.get(name)) for name in _OUTPUTS)
        frame, context = FrameStruct(sizeof(FrameStruct), width, height, color, 0, depth, normal, ids), self._context
        with context.using(self._options | (camera.options() if camera else {}) | options):
            context.call("render_frame", frame)
        return Frame(Camera(np.reshape(frame.pose, (4, 4)), np.reshape(frame.intrinsics, (3, 3))), **arrays)


def open(source: str | os.PathLike[str] | bytes, *, name: str = "model", threads: int = 0, **options: object) -> Model:
    """Opens a file, or its bytes, for which `name` stands in messages and in finding textures.

    `threads` is 0 for every core. Other keywords are the program's flags, and last as long as the model.
    """
    if isinstance(source, (bytes, bytearray, memoryview)):
        return Model([_Source(bytes(source), os.fsencode(name))], threads, options)
    return Model([_Source(None, os.fsencode(os.path.abspath(source)))], threads, options)


def from_arrays(
    vertices: ArrayLike,
    faces: ArrayLike | None = None,
    *,
    colors: ArrayLike | None = None,
    normals: ArrayLike | None = None,
    fields: Mapping[str, ArrayLike] | None = None,
    threads: int = 0,
    **options: object,
) -> Model:
    """Triangles, or without `faces` a cloud. Colours are bytes, or floats up to 1.

    A field has a value or a vector for each vertex, or else for each face.
    """
    return Model([_Source(Arrays(vertices, faces, colors, normals, fields or {}))], threads, options)
