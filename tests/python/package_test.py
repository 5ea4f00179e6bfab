"""The package, against figures that can be worked out by hand. PYTHONPATH says which copy."""

import importlib.util
import multiprocessing
import os
import pickle
import signal
import tempfile
import unittest
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import numpy as np
import swoop

TILTED = np.array([[-9, -9, -4.5], [9, -9, 4.5], [0, 18, 0]])  # in the plane z = x / 2
OBJ = b"o left\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\no right\nv 2 0 0\nv 3 0 0\nv 2 1 0\nf 4 5 6\n"
ALL = ("color", "depth", "normal", "id")
FRONT = swoop.Camera.look_at((1.5, 0.5, 8), (1.5, 0.5, 0))


def count_covered(model):
    return int(np.count_nonzero(model.render(64, 48, outputs=("id",)).id))


def unproject(frame):
    rows, columns = np.nonzero(frame.id)
    rays = np.linalg.inv(frame.camera.intrinsics) @ [columns, rows, np.ones_like(rows)]
    return (frame.camera.pose[:3, :3] @ (rays * frame.depth[rows, columns])).T + frame.camera.pose[:3, 3]


class Deadly(str):
    """A flag's value that kills the first worker to receive it."""

    def __reduce__(self):
        return kill_once, (str(self), os.getpid())


def kill_once(marker, parent):
    if os.getpid() == parent:
        return Deadly(marker)
    if not os.path.exists(marker):
        Path(marker).touch()
        os.kill(os.getpid(), signal.SIGKILL)
    return "unlit"


class Package(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def test_depths_and_normals_hold_through_any_intrinsics(self):
        model = swoop.from_arrays(TILTED, [[0, 1, 2]])
        pose = swoop.Camera.look_at((1, 2, 9), (0, 0, 0)).pose
        for engine in ("raster", "span", "ray"):
            intrinsics = [[150, 0, 20.25], [0, 110, 70], [0, 0, 1]]
            frame = model.render(120, 90, camera=swoop.Camera(pose, intrinsics), outputs=ALL, engine=engine)
            np.testing.assert_allclose(frame.camera.intrinsics, intrinsics)
            np.testing.assert_allclose(frame.camera.pose, pose, atol=1e-12)
            points = unproject(frame)
            self.assertGreater(len(points), 3000)
            np.testing.assert_allclose(points[:, 2], points[:, 0] / 2, atol=1e-3)
            np.testing.assert_allclose(frame.normal[frame.id > 0] - np.array([-1, 0, 2]) / 5**0.5, 0, atol=5e-3)

    def test_ids_are_those_of_the_parts_and_options_last_for_one_call(self):
        model = swoop.open(OBJ, name="two.obj")
        self.assertEqual([(part["id"], part["name"]) for part in model.parts], [(1, "left"), (2, "right")])
        self.assertEqual((model.info["bounds"], model.info["area"]), ([0, 0, 0, 3, 1, 0], 1))
        self.assertEqual(set(model.render(64, 48, outputs=ALL, hide=["left"]).id.flat), {0, 2})
        frame = model.render(64, 48, camera=FRONT, outputs=ALL)
        np.testing.assert_array_equal(frame.id[frame.id > 0], 1 + (unproject(frame)[:, 0] > 1.5))
        self.assertEqual(set(frame.id.flat), {0, 1, 2})
        self.assertTrue(frame._repr_png_().startswith(b"\x89PNG"))

    def test_models_are_added_moved_and_hidden(self):
        (self.folder / "a.obj").write_bytes(OBJ)
        model = swoop.open(self.folder / "a.obj")
        second = model.add(self.folder / "a.obj")
        model.place(second, [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 1], [0, 0, 0, 1]])
        self.assertAlmostEqual(model.render(64, 48, camera=FRONT, outputs=ALL).depth.min(), 7, 4)
        model.hide(second)
        for copy in (model, pickle.loads(pickle.dumps(model))):
            self.assertAlmostEqual(copy.render(64, 48, camera=FRONT, outputs=ALL).depth.min(), 8, 4)

    def test_colours_and_fields(self):
        model = swoop.from_arrays(TILTED, [[0, 1, 2]], colors=[[1.0, 0, 0]] * 3, fields={"heat": [5]})
        self.assertEqual(list(model.render(9, 9, camera=FRONT, shading="unlit").color[4, 4]), [255, 0, 0, 255])
        look = {"shading": "unlit", "coloring_array": "heat", "colormap_file": "gray"}
        dark, light = (model.render(9, 9, camera=FRONT, coloring_range=ends, **look) for ends in [(5, 9), (0, 5)])
        self.assertGreater(int(light.color[4, 4, 1]) - int(dark.color[4, 4, 1]), 150)
        self.assertEqual(model.info["fields"][0]["on"], "cells")

    def test_mistakes_are_named(self):
        model = swoop.open(OBJ)
        for kind, words, mistake in [
            (ValueError, r"shape \(n, 3\)", lambda: swoop.from_arrays([[1, 2]])),
            (TypeError, "integers", lambda: swoop.from_arrays(TILTED, [[0.0, 1, 2]])),
            (ValueError, "between 0", lambda: swoop.from_arrays(TILTED, [[-1, 1, 2]])),
            (swoop.Error, "uses vertex 3", lambda: swoop.from_arrays(TILTED, [[3, 1, 2]])),
            (swoop.Error, "nowhere.stl", lambda: swoop.open("nowhere.stl")),
            (swoop.Error, "did you mean shading", lambda: model.render(9, 9, shadin="pbr")),
            (swoop.Error, "rotation", lambda: model.render(9, 9, camera=swoop.Camera(np.diag([1, 1, -1, 1])))),
            (ValueError, "not 'colour'", lambda: model.render(9, 9, outputs=("colour",))),
        ]:
            self.assertRaisesRegex(kind, words, mistake)

    def test_threads_and_workers_draw_the_same(self):
        model = swoop.open(OBJ)
        expected = count_covered(model)
        self.assertGreater(expected, 50)
        pools = [ProcessPoolExecutor(2, multiprocessing.get_context(way)) for way in ("fork", "spawn")]
        for pool in [*pools, ThreadPoolExecutor(4)]:
            with pool:
                self.assertEqual(list(pool.map(count_covered, [model] * 8)), [expected] * 8)
        if (child := os.fork()) == 0:
            os._exit(count_covered(model) != expected)
        self.assertEqual(os.waitpid(child, 0)[1], 0)

    def check_dataset(self, executor, **options):
        files = [self.folder / "in" / name for name in ("a/m.obj", "b/m.obj", "b/bad.obj", "c.obj")]
        for file in files:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(b"f 1 2 3\n" if "bad" in file.name else OBJ)
        outcomes = swoop.render_files(files, self.folder / "out", 32, 24, executor=executor, views=3, **options)
        self.assertEqual([type(outcome.error) for outcome in outcomes], [type(None)] * 2 + [swoop.Error, type(None)])
        made = sorted(str(path.relative_to(self.folder)) for path in (self.folder / "out").rglob("*.*"))
        self.assertEqual(made, ["out/a/m.obj.npz", "out/b/m.obj.npz", "out/c.obj.npz"])
        for name in made:
            with np.load(self.folder / name) as views:
                self.assertEqual((views["color"].shape, views["pose"].shape), ((3, 24, 32, 4), (3, 4, 4)))

    def test_a_bad_file_stops_no_other(self):
        with ThreadPoolExecutor(2) as executor:
            self.check_dataset(executor)

    @unittest.skipUnless(importlib.util.find_spec("distributed"), "Dask is not installed")
    def test_nor_does_a_killed_worker_on_dask(self):
        from distributed import Client

        with Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as client:
            self.check_dataset(client.get_executor(), shading=Deadly(self.folder / "killed"))
        self.assertTrue((self.folder / "killed").exists())


if __name__ == "__main__":
    unittest.main()
