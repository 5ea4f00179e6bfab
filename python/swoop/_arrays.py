"""A caller's arrays, checked and in the types that libswoop takes."""

from collections.abc import Mapping
from ctypes import sizeof
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._library import FieldStruct, MeshStruct


def checked(name: str, values: ArrayLike, dtype: DTypeLike, shape: tuple[int | None, ...]) -> NDArray[Any]:
    """Returns a copy. None in the shape is any length."""
    array = np.asarray(values)
    is_integer = np.dtype(dtype).kind == "u"
    if array.dtype.kind not in ("iu" if is_integer else "iuf"):
        raise TypeError(f"{name} must hold {'integers' if is_integer else 'numbers'}, not {array.dtype}")
    if array.ndim != len(shape) or any(want not in (None, have) for want, have in zip(shape, array.shape)):
        raise ValueError(f"{name} must have the shape {str(shape).replace('None', 'n')}, not {array.shape}")
    copy: NDArray[Any] = np.array(array, dtype, order="C")
    if is_integer and not np.array_equal(copy, array):
        raise ValueError(f"{name} must lie between 0 and {256**copy.itemsize - 1}")
    return copy


def address(array: NDArray[Any] | None) -> int | None:
    return None if array is None else int(array.ctypes.data)


def _colors(colors: ArrayLike, count: int) -> NDArray[Any]:
    array = np.asarray(colors)
    if array.dtype.kind == "f":
        if not np.all((array >= 0) & (array <= 1)):
            raise ValueError("colors that are floats must lie between 0 and 1")
        array = np.rint(array * 255).astype(np.uint8)
    return checked("colors", array, np.uint8, (count, 3))


class Arrays:
    def __init__(
        self,
        vertices: ArrayLike,
        faces: ArrayLike | None,
        colors: ArrayLike | None,
        normals: ArrayLike | None,
        fields: Mapping[str, ArrayLike],
    ) -> None:
        self.vertices = checked("vertices", vertices, np.float32, (None, 3))
        count = len(self.vertices)
        self.faces = None if faces is None else checked("faces", faces, np.uint32, (None, 3))
        self.colors = None if colors is None else _colors(colors, count)
        self.normals = None if normals is None else checked("normals", normals, np.float32, (count, 3))
        self.fields: dict[str, NDArray[Any]] = {}
        for name, values in fields.items():
            field = checked(f"the field {name}", values, np.float64, (None, None) if np.ndim(values) > 1 else (None,))
            if len(field) not in (count, count if self.faces is None else len(self.faces)):
                raise ValueError(f"the field {name} must have a value for each vertex or face, not {len(field)}")
            self.fields[name] = field

    def struct(self) -> MeshStruct:
        """It points into these arrays."""
        fields = [
            FieldStruct(name.encode(), address(values), values[:1].size, len(values) != len(self.vertices))
            for name, values in self.fields.items()
        ]
        return MeshStruct(
            sizeof(MeshStruct),
            len(self.vertices),
            address(self.vertices),
            address(self.normals),
            address(self.colors),
            0 if self.faces is None else len(self.faces),
            address(self.faces),
            len(fields),
            (FieldStruct * len(fields))(*fields),
        )
