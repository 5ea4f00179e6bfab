// By the divergence theorem, a closed surface encloses the sum of area * (normal . point) / 3 over its faces,
// wherever the origin is. The sum is negative if the normals point inward.
#include "geometry/topology/shells.h"

#include "geometry/common/union_find.h"

int shells_find_winding(uint32_t *parents, double *volumes, size_t count) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t shell = union_find_root(parents, i);
        if (shell != i) volumes[shell] += volumes[i];
    }
    size_t shells = 0, outward = 0, inward = 0;
    for (size_t i = 0; i < count; i++) {
        if (parents[i] != i) continue;
        shells++;
        outward += volumes[i] > 0;
        inward += volumes[i] < 0;
    }
    return (outward == shells) - (inward == shells);
}
