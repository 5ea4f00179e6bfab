"""Seeded scenes for the benchmark, as glTF: masked leaves, and clear boxes."""

import itertools
import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

LEAVES = 60_000
BOXES_ACROSS = 24
# A square's corners as two triangles, in its own two axes.
SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 0], [1, 1], [0, 1]], float)


def leaves() -> NDArray[np.float64]:
    random = np.random.default_rng(1)
    corners = random.uniform(-1, 1, (LEAVES, 1, 3)) * [10, 2, 10]
    return corners + SQUARE @ random.normal(0, 0.25, (LEAVES, 2, 3))


def boxes() -> NDArray[np.float64]:
    front = np.column_stack([SQUARE, np.ones(6)])
    back = np.column_stack([SQUARE[::-1], np.zeros(6)])
    box = np.concatenate([np.roll(side, axis, 1) for side in (front, back) for axis in range(3)])
    places = np.array(list(itertools.product(range(BOXES_ACROSS), repeat=3)), float)
    return places[:, None] + 0.5 * box


def write(name: str, folder: Path) -> Path:
    """Writes `forest` or `glass` into the folder."""
    positions = (leaves() if name == "forest" else boxes()).reshape(-1, 3).astype("<f4")
    count = len(positions)
    uvs = np.tile(SQUARE, (count // 6, 1)).astype("<f4")
    (folder / "vertices.bin").write_bytes(positions.tobytes() + uvs.tobytes())
    y, x = np.mgrid[-1:1:128j, -1:1:128j]
    leaf = np.full((128, 128, 4), [70, 150, 50, 0], np.uint8)
    leaf[..., 3] = 255 * (np.abs(x) < 0.6 * (1 - y * y))
    Image.fromarray(leaf).save(folder / "leaf.png")
    materials: dict[str, dict[str, Any]] = {
        "forest": {"alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}},
        "glass": {"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [0.3, 0.6, 0.9, 0.1]}},
    }
    bounds = {"min": positions.min(0).tolist(), "max": positions.max(0).tolist()}
    floats = {"bufferView": 0, "componentType": 5126, "count": count}
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
        "materials": [materials[name]],
        "textures": [{"source": 0}],
        "images": [{"uri": "leaf.png"}],
        "accessors": [floats | bounds | {"type": "VEC3"}, floats | {"type": "VEC2", "byteOffset": 12 * count}],
        "bufferViews": [{"buffer": 0, "byteLength": 20 * count}],
        "buffers": [{"uri": "vertices.bin", "byteLength": 20 * count}],
    }
    path = folder / f"{name}.gltf"
    path.write_text(json.dumps(document))
    return path
