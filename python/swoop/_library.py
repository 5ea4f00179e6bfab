"""swoop.h for ctypes, which lets go of the GIL during every call."""

from ctypes import CDLL, POINTER, Structure, c_bool, c_char_p, c_double, c_int, c_size_t, c_uint32, c_void_p
from pathlib import Path
from typing import Any


class Error(Exception):
    """What libswoop refused, and why."""


class FieldStruct(Structure):
    _fields_ = [("name", c_char_p), ("values", c_void_p), ("components", c_int), ("on_triangles", c_bool)]


class MeshStruct(Structure):
    _fields_ = [
        ("struct_size", c_size_t),
        ("vertex_count", c_size_t),
        ("positions", c_void_p),
        ("normals", c_void_p),
        ("colors", c_void_p),
        ("triangle_count", c_size_t),
        ("indices", c_void_p),
        ("field_count", c_size_t),
        ("fields", POINTER(FieldStruct)),
    ]


class FrameStruct(Structure):
    _fields_ = [
        ("struct_size", c_size_t),
        ("width", c_int),
        ("height", c_int),
        ("rgba", c_void_p),
        ("stride", c_size_t),
        ("depth", c_void_p),
        ("normals", c_void_p),
        ("ids", c_void_p),
        ("pose", c_double * 16),
        ("intrinsics", c_double * 9),
    ]


# The result, and then the arguments.
_SIGNATURES: dict[str, list[Any]] = {
    "version": [c_char_p],
    "create": [c_void_p, c_int],
    "destroy": [None, c_void_p],
    "error": [c_char_p, c_void_p],
    "warning": [c_char_p, c_void_p, c_size_t],
    "set": [c_bool, c_void_p, c_char_p, c_char_p],
    "open_memory": [c_bool, c_void_p, c_char_p, c_size_t, c_char_p],
    "add_file": [c_uint32, c_void_p, c_char_p],
    "add_mesh": [c_uint32, c_void_p, POINTER(MeshStruct)],
    "place_model": [c_bool, c_void_p, c_uint32, c_void_p],
    "hide_model": [c_bool, c_void_p, c_uint32, c_bool],
    "inspect_file": [c_char_p, c_void_p, c_char_p, c_char_p, c_size_t],
    "inspect_mesh": [c_char_p, c_void_p, POINTER(MeshStruct)],
    "render_frame": [c_bool, c_void_p, POINTER(FrameStruct)],
}

_here = Path(__file__).resolve().parent
library = CDLL(str(_here / (_here / "library.txt").read_text().strip()))
for _name, (_result, *_arguments) in _SIGNATURES.items():
    _function = getattr(library, f"swoop_{_name}")
    _function.restype, _function.argtypes = _result, _arguments
