from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import checked


class Camera:
    """In OpenCV's axes: x right, y down and z forward, with the centre of the top left pixel at (0, 0).

    `pose` is 4 x 4, from the camera to the world. Without `intrinsics`, which are 3 x 3, the vertical
    `view_angle` in degrees gives them for any size of picture.
    """

    def __init__(self, pose: ArrayLike, intrinsics: ArrayLike | None = None, *, view_angle: float = 30) -> None:
        self.pose = checked("pose", pose, np.float64, (4, 4))
        self.intrinsics = None if intrinsics is None else checked("intrinsics", intrinsics, np.float64, (3, 3))
        self.view_angle = view_angle
        if self.intrinsics is not None and not np.allclose(self.intrinsics.flat[[1, 3, 6, 7, 8]], [0, 0, 0, 0, 1]):
            raise ValueError("intrinsics must be [[fx, 0, cx], [0, fy, cy], [0, 0, 1]]")

    @classmethod
    def look_at(cls, eye: ArrayLike, target: ArrayLike, up: ArrayLike = (0, 1, 0), view_angle: float = 30) -> Camera:
        position = checked("eye", eye, np.float64, (3,))
        forward = checked("target", target, np.float64, (3,)) - position
        right = np.cross(forward, checked("up", up, np.float64, (3,)))
        if not np.linalg.norm(right) > 0:
            raise ValueError("the target must differ from the eye, and not lie straight up or down from it")
        axes = [axis / np.linalg.norm(axis) for axis in (right, np.cross(forward, right), forward)]
        return cls(np.vstack([np.column_stack([*axes, position]), [0, 0, 0, 1]]), view_angle=view_angle)

    def options(self) -> dict[str, Any]:
        """The keywords of `Model.render` that choose it."""
        if self.intrinsics is None:
            return {"camera_pose": self.pose, "camera_view_angle": self.view_angle}
        return {"camera_pose": self.pose, "camera_intrinsics": self.intrinsics.flat[[0, 4, 2, 5]]}
