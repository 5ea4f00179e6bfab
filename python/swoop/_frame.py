import struct
import zlib
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ._camera import Camera


def _chunk(kind: bytes, content: bytes) -> bytes:
    return struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content))


@dataclass(eq=False)
class Frame:
    """The arrays have their top row first. Those that were not asked for are None."""

    camera: Camera
    color: NDArray[np.uint8] | None = None
    depth: NDArray[np.float32] | None = None
    normal: NDArray[np.float32] | None = None
    id: NDArray[np.uint32] | None = None

    def _repr_png_(self) -> bytes | None:
        """What a notebook shows."""
        if self.color is None:
            return None
        height, width, _ = self.color.shape
        header = _chunk(b"IHDR", struct.pack(">II5B", width, height, 8, 6, 0, 0, 0))
        rows = zlib.compress(b"".join(b"\0" + row.tobytes() for row in self.color))
        return b"\x89PNG\r\n\x1a\n" + header + _chunk(b"IDAT", rows) + _chunk(b"IEND", b"")
