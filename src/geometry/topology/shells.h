// Whether a mesh is closed, and which way it faces: what back-face culling needs to know.
//
// Every mesh is asked this as it opens, so the answer comes from sums that finding the normals makes on the
// way. They cannot say which edges are at fault. mesh_edges.h lists those, at the cost of a pass of its own.
#pragma once

#include <stddef.h>
#include <stdint.h>

// One triangle's term in the balance of a position, from the hashes of its next and previous corners. If each
// edge that leaves the position has a twin that comes back, every neighbour is once next and once previous,
// and the terms cancel. Otherwise they do so only by a chance of 1 in 2^32.
static inline uint32_t edge_balance(uint32_t next, uint32_t previous) { return next - previous; }

// `parents` joins the components of a closed mesh into shells, as in union_find.h. `volumes` has each
// component's signed volume at any common scale, and is overwritten. Returns ClusterMesh.closed_winding.
int shells_find_winding(uint32_t *parents, double *volumes, size_t count);
