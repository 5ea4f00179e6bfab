"""Files that VTK writes, in every form, must give the figures that VTK finds in them.

Usage: python vtk_test.py SWOOP
"""

import itertools
import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
from vtkmodules import vtkCommonDataModel as data
from vtkmodules import vtkIOParallelXML as parallel
from vtkmodules import vtkIOXML as xml
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkIdList, vtkPoints
from vtkmodules.vtkFiltersCore import vtkAppendFilter, vtkMassProperties, vtkTriangleFilter
from vtkmodules.vtkFiltersGeneral import vtkImageDataToPointSet
from vtkmodules.vtkFiltersGeometry import vtkDataSetSurfaceFilter
from vtkmodules.vtkFiltersSources import vtkCellTypeSource, vtkSphereSource
from vtkmodules.vtkImagingCore import vtkRTAnalyticSource
from vtkmodules.vtkIOLegacy import vtkDataSetWriter

SWOOP = sys.argv.pop(1)


def run(algorithm, source=None):
    if source is not None:
        algorithm.SetInputData(source)
    algorithm.Update()
    return algorithm.GetOutput()


def with_fields(dataset):
    points = np.array([dataset.GetPoint(i) for i in range(dataset.GetNumberOfPoints())])
    cells = np.arange(dataset.GetNumberOfCells(), dtype=np.int16) - 3
    for owner, name, values in [
        (dataset.GetPointData(), "heat flow", points @ [1.0, 2.0, 3.0]),
        (dataset.GetPointData(), "shift", points.astype(np.float32)),
        (dataset.GetCellData(), "rank", cells),
    ]:
        array = numpy_to_vtk(values, deep=True)
        array.SetName(name)
        owner.AddArray(array)
    return dataset


def block_of(cell_type):
    source = vtkCellTypeSource()
    source.SetCellType(cell_type)
    source.SetBlocksDimensions(3, 2, 2)
    return with_fields(run(source))


def reference_cell(cell_type):
    cell = data.vtkGenericCell()
    cell.SetCellType(cell_type)
    count = cell.GetNumberOfPoints()
    points = vtkPoints()
    points.SetData(numpy_to_vtk(np.reshape(cell.GetParametricCoords(), (count, 3)) * [1, 2, 3], deep=True))
    grid = data.vtkUnstructuredGrid()
    grid.SetPoints(points)
    grid.InsertNextCell(cell_type, count, range(count))
    return with_fields(grid)


def polyhedra():
    cubes = block_of(data.VTK_HEXAHEDRON)
    grid = data.vtkUnstructuredGrid()
    grid.SetPoints(cubes.GetPoints())
    for i in range(cubes.GetNumberOfCells()):
        stream = vtkIdList()
        stream.InsertNextId(6)
        for side in range(6):
            face = cubes.GetCell(i).GetFace(side)
            for number in [4, *map(face.GetPointId, range(4))]:
                stream.InsertNextId(number)
        grid.InsertNextCell(data.VTK_POLYHEDRON, stream)
    return with_fields(grid)


def datasets():
    image = data.vtkImageData()
    image.SetExtent(2, 6, -1, 2, 0, 5)
    image.SetSpacing(0.5, 2, 1)
    image.SetOrigin(10, 20, 30)
    boxes = data.vtkRectilinearGrid()
    boxes.SetDimensions(3, 2, 4)
    boxes.SetXCoordinates(numpy_to_vtk(np.array([0.0, 1, 5]), deep=True))
    boxes.SetYCoordinates(numpy_to_vtk(np.array([-2.0, 1]), deep=True))
    boxes.SetZCoordinates(numpy_to_vtk(np.array([0.0, 1, 2, 4]), deep=True))
    return {
        "vts": with_fields(run(vtkImageDataToPointSet(), image)),
        "vti": with_fields(image),
        "vtr": with_fields(boxes),
        "vtp": with_fields(run(vtkSphereSource())),
        "vtu": block_of(data.VTK_WEDGE),
    }


class AgainstVtk(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write_and_read(self, writer, name):
        writer.SetFileName(str(self.folder / name))
        self.assertTrue(writer.Write())
        done = subprocess.run([SWOOP, "--no-config", "--info", self.folder / name], capture_output=True, check=False)
        self.assertEqual((done.returncode, done.stderr), (0, b""))
        return json.loads(done.stdout)

    def check_shape(self, info, whole):
        mass = vtkMassProperties()
        mass.SetInputData(run(vtkTriangleFilter(), run(vtkDataSetSurfaceFilter(), whole)))
        self.assertEqual(info["cells"], whole.GetNumberOfCells())
        np.testing.assert_allclose(info["area"], mass.GetSurfaceArea(), rtol=1e-5)
        np.testing.assert_allclose(info["bounds"], np.reshape(whole.GetBounds(), (3, 2)).T.ravel(), atol=1e-5)

    def check(self, writer, name, dataset, whole=None):
        writer.SetInputData(dataset)
        info = self.write_and_read(writer, name)
        whole = dataset if whole is None else whole
        self.check_shape(info, whole)
        found = {field["name"]: field for field in info["fields"]}
        for owner, field in [(whole.GetPointData(), "heat flow"), (whole.GetCellData(), "rank")]:
            values = vtk_to_numpy(owner.GetArray(field))
            np.testing.assert_allclose([found[field]["min"], found[field]["max"]], [values.min(), values.max()], 1e-5)
        self.assertEqual(found["shift"]["components"], 3)

    def test_every_encoding_of_xml(self):
        for (kind, dataset), mode, compressor, header, order in itertools.product(
            datasets().items(), ["ascii", "binary", "base64", "raw"], range(4), [32, 64], [0, 1]
        ):
            with self.subTest(kind=kind, mode=mode, compressor=compressor, header=header, order=order):
                writer = xml.vtkXMLDataSetWriter()
                writer.SetDataMode({"ascii": 0, "binary": 1}.get(mode, 2))
                writer.SetEncodeAppendedData(mode == "base64")
                writer.SetCompressorType(compressor)
                writer.SetHeaderType(header)
                writer.SetByteOrder(order)
                writer.SetBlockSize(64)
                self.check(writer, f"a.{kind}", dataset)

    def check_legacy(self, dataset):
        for file_type, version in itertools.product([1, 2], [42, 51]):
            with self.subTest(file_type=file_type, version=version):
                writer = vtkDataSetWriter()
                writer.SetFileType(file_type)
                writer.SetFileVersion(version)
                self.check(writer, "a.vtk", dataset)

    def test_every_encoding_of_the_legacy_format(self):
        for kind, dataset in datasets().items():
            with self.subTest(kind=kind):
                self.check_legacy(dataset)

    def test_neighbouring_cells_hide_the_faces_between_them(self):
        for cell_type in [5, 9, 10, 12, 13, 14, 22, 23, 24, 25, 26, 27, 29, 37]:
            with self.subTest(cell_type=cell_type):
                self.check(xml.vtkXMLDataSetWriter(), "a.vtu", block_of(cell_type))

    def test_nodes_are_in_the_order_of_the_reference_cells(self):
        for cell_type in [8, 11, 15, 16, 22, 23, 24, 25, 26, 28, 29, 30, 31, 32, 33, 34]:
            with self.subTest(cell_type=cell_type):
                self.check(xml.vtkXMLDataSetWriter(), "a.vtu", reference_cell(cell_type))

    def test_polyhedra(self):
        self.check(xml.vtkXMLDataSetWriter(), "a.vtu", polyhedra())
        self.check_legacy(polyhedra())

    def test_pieces_join_without_their_ghosts_or_the_faces_between_them(self):
        source = vtkRTAnalyticSource()
        source.SetWholeExtent(0, 6, 0, 4, 0, 9)
        image, points, cells = source, vtkImageDataToPointSet(), vtkAppendFilter()
        points.SetInputConnection(source.GetOutputPort())
        cells.SetInputConnection(source.GetOutputPort())
        forms = [
            ("pvti", image, parallel.vtkXMLPImageDataWriter),
            ("pvts", points, parallel.vtkXMLPStructuredGridWriter),
            ("pvtu", cells, parallel.vtkXMLPUnstructuredGridWriter),
            ("pvtp", vtkSphereSource(), parallel.vtkXMLPPolyDataWriter),
        ]
        for (kind, producer, make_writer), ghosts in itertools.product(forms, [0, 1]):
            with self.subTest(kind=kind, ghosts=ghosts):
                writer = make_writer()
                writer.SetInputConnection(producer.GetOutputPort())
                writer.SetNumberOfPieces(3)
                writer.SetEndPiece(2)
                writer.SetGhostLevel(ghosts)
                info = self.write_and_read(writer, f"a.{kind}")
                producer.UpdatePiece(0, 1, 0)
                self.check_shape(info, producer.GetOutput())

    def test_blocks(self):
        blocks, joined = data.vtkMultiBlockDataSet(), vtkAppendFilter()
        for i, dataset in enumerate([block_of(data.VTK_TETRA), datasets()["vti"]]):
            blocks.SetBlock(i, dataset)
            joined.AddInputData(dataset)
        self.check(xml.vtkXMLMultiBlockDataWriter(), "a.vtm", blocks, run(joined))


if __name__ == "__main__":
    unittest.main()
