"""Times the Python package beside pyrender and PyVista: a frame whose colour and depth end in NumPy arrays.

Usage: PYTHONPATH=build/python python tests/bench/libraries.py MESH
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

WIDTH, HEIGHT, VIEW_ANGLE = 1920, 1080, 45
PEER_FRAMES = 24  # swoop draws ten times as many
DEPTH_TOLERANCE, LEAST_AGREEMENT = 0.01, 0.98

Vector = NDArray[np.float64]
# From the eye and the focal point to colours and depths. Where nothing is hit, a depth is not finite or is 0.
Painter = Callable[[Vector, Vector], tuple[Any, Any]]


def open_swoop(path: str, **flags: Any) -> Painter:
    import swoop

    model = swoop.open(path)

    def paint(eye: Vector, focus: Vector) -> tuple[Any, Any]:
        camera = swoop.Camera.look_at(eye, focus, (0, 1, 0), view_angle=VIEW_ANGLE)
        frame = model.render(WIDTH, HEIGHT, camera=camera, outputs=("color", "depth"), **flags)
        return frame.color, frame.depth

    return paint


def open_pyrender(path: str) -> Painter:
    import pyrender
    import trimesh

    mesh = trimesh.load(path, force="mesh")
    scene, renderer = pyrender.Scene(), pyrender.OffscreenRenderer(WIDTH, HEIGHT)
    scene.add(pyrender.Mesh.from_trimesh(mesh))
    lens = scene.add(pyrender.PerspectiveCamera(np.radians(VIEW_ANGLE), mesh.scale / 100, mesh.scale * 10))
    scene.add(pyrender.DirectionalLight(intensity=3), parent_node=lens)

    def paint(eye: Vector, focus: Vector) -> tuple[Any, Any]:
        back = (eye - focus) / np.linalg.norm(eye - focus)
        right = np.cross([0, 1, 0], back)
        right /= np.linalg.norm(right)
        scene.set_pose(lens, np.vstack([np.column_stack([right, np.cross(back, right), back, eye]), [0, 0, 0, 1]]))
        colour, depth = renderer.render(scene)
        return colour, depth

    return paint


def open_pyvista(path: str) -> Painter:
    import pyvista

    plotter = pyvista.Plotter(off_screen=True, window_size=[WIDTH, HEIGHT])
    plotter.add_mesh(pyvista.read(path), color="white")
    plotter.show(auto_close=False)

    def paint(eye: Vector, focus: Vector) -> tuple[Any, Any]:
        plotter.camera_position = [eye, focus, (0, 1, 0)]
        plotter.camera.view_angle = VIEW_ANGLE
        plotter.reset_camera_clipping_range()
        plotter.render()
        return plotter.image, -plotter.get_image_depth(reset_camera_clipping_range=False)

    return paint


# Each with its own default anti-aliasing, unless the name says otherwise.
PAINTERS: dict[str, Callable[[str], Painter]] = {
    "pyrender": open_pyrender,
    "PyVista": open_pyvista,
    "swoop": open_swoop,
    "swoop, not anti-aliased": partial(open_swoop, anti_aliasing="none"),
}


def time_orbit(name: str, path: str, result: str) -> None:
    """Saves the mean milliseconds of one turn, and the depths of its last frame."""
    import swoop

    low, high = np.reshape(swoop.open(path).info["bounds"], (2, 3))
    focus, distance = (low + high) / 2, np.linalg.norm(high - low)
    paint, frames = PAINTERS[name](path), PEER_FRAMES * (10 if name.startswith("swoop") else 1)
    eyes = [focus + distance * np.array([np.sin(a), 0.12, np.cos(a)]) for a in np.linspace(0, 2 * np.pi, frames + 1)]
    paint(eyes[0], focus)
    start = time.perf_counter()
    for eye in eyes[1:]:
        colour, depth = paint(eye, focus)
    milliseconds = 1000 * (time.perf_counter() - start) / frames
    assert colour.shape[:2] == (HEIGHT, WIDTH) and colour.std() > 5, "the picture is blank"
    np.savez(result, milliseconds=milliseconds, depth=np.where(np.isfinite(depth), depth, 0))


def main(path: str) -> int:
    environment = os.environ | {"LIBGL_ALWAYS_SOFTWARE": "1", "PYOPENGL_PLATFORM": "egl", "EGL_PLATFORM": "surfaceless"}
    environment.pop("DISPLAY", None)
    results = {}
    with tempfile.NamedTemporaryFile(suffix=".npz") as file:
        for name in PAINTERS:  # in a process each, since the peers cannot share OpenGL
            subprocess.run([sys.executable, __file__, name, path, file.name], env=environment, check=True)
            results[name] = dict(np.load(file.name))
    ours, all_agree = results["swoop"]["depth"], True
    for name, result in results.items():
        either = (ours > 0) | (result["depth"] > 0)
        agreement = np.isclose(result["depth"], ours, rtol=DEPTH_TOLERANCE)[either].mean()
        all_agree &= bool(agreement >= LEAST_AGREEMENT)
        peers = ("pyrender", "PyVista") if name.startswith("swoop") else ()
        ratios = "".join(f"  {results[peer]['milliseconds'] / result['milliseconds']:.1f}x {peer}" for peer in peers)
        print(f"{name:24} {result['milliseconds']:7.2f} ms  {agreement:.1%} of depths agree{ratios}")
    return 0 if all_agree else 1


if __name__ == "__main__":
    if len(sys.argv) == 4:
        time_orbit(*sys.argv[1:])
    else:
        sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
