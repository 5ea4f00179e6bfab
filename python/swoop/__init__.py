"""Draws 3D models into NumPy arrays, on the CPU and without a display."""

from ._camera import Camera
from ._dataset import Outcome, render_files
from ._frame import Frame
from ._library import Error, library
from ._model import Model, from_arrays, open

__all__ = ["Camera", "Error", "Frame", "Model", "Outcome", "from_arrays", "open", "render_files"]
__version__: str = library.swoop_version().decode()
