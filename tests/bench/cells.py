"""Times the opening of ten million cells, with and without a section, beside VTK's own reading of their surface.

Usage: python tests/bench/cells.py SWOOP
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from vtkmodules.vtkFiltersCore import vtkAppendFilter
from vtkmodules.vtkFiltersGeneral import vtkDataSetTriangleFilter
from vtkmodules.vtkFiltersGeometry import vtkGeometryFilter
from vtkmodules.vtkImagingCore import vtkRTAnalyticSource
from vtkmodules.vtkIOXML import vtkXMLUnstructuredGridReader, vtkXMLUnstructuredGridWriter

# The filter that makes them of a grid, and half of that grid's side. A cube is five tetrahedra.
KINDS = {"hexahedra": (vtkAppendFilter, 108), "tetrahedra": (vtkDataSetTriangleFilter, 63)}


def write(kind: str, path: Path) -> int:
    """Writes them as VTK does by default, in zlib and base64, and returns their count."""
    make_cells, half = KINDS[kind]
    source, cells, writer = vtkRTAnalyticSource(), make_cells(), vtkXMLUnstructuredGridWriter()
    source.SetWholeExtent(*[-half, half] * 3)
    cells.SetInputConnection(source.GetOutputPort())
    writer.SetInputConnection(cells.GetOutputPort())
    writer.SetCompressionLevel(1)
    writer.SetFileName(str(path))
    writer.Write()
    return int(cells.GetOutput().GetNumberOfCells())


def time_vtk(path: Path) -> float:
    start = time.perf_counter()
    reader, surface = vtkXMLUnstructuredGridReader(), vtkGeometryFilter()
    reader.SetFileName(str(path))
    surface.SetInputConnection(reader.GetOutputPort())
    surface.Update()
    return time.perf_counter() - start


def time_swoop(swoop: str, path: Path, *flags: str) -> float:
    start = time.perf_counter()
    subprocess.run([swoop, path, "--no-config", "--resolution=1920,1080", f"--output={path}.png", *flags], check=True)
    return time.perf_counter() - start


def main(swoop: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "cells.vtu")
        for kind in KINDS:
            print(f"{write(kind, path):,} {kind}, {path.stat().st_size >> 20} MiB")
            print(f"  VTK, to a surface          {time_vtk(path):5.2f} s")
            print(f"  swoop, to a PNG            {time_swoop(swoop, path):5.2f} s")
            print(f"  the same, with a section   {time_swoop(swoop, path, '--section=1,1,1,0'):5.2f} s", flush=True)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
