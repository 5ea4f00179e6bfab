#include "formats/common/unit.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static const struct {
    double metres;
    const char *names[6]; // the symbol comes first
} units[] = {
    {1e-6, {"µm", "um", "micron", "micrometre", "micrometer"}},
    {0.001, {"mm", "millimetre", "millimeter", "millimetres", "millimeters"}},
    {0.01, {"cm", "centimetre", "centimeter", "centimetres", "centimeters"}},
    {0.1, {"dm", "decimetre", "decimeter", "decimetres", "decimeters"}},
    {1, {"m", "metre", "meter", "metres", "meters"}},
    {1000, {"km", "kilometre", "kilometer", "kilometres", "kilometers"}},
    {0.0254, {"in", "inch", "inches"}},
    {0.3048, {"ft", "foot", "feet", "international foot"}},
    {1200.0 / 3937, {"ft", "US survey foot", "US survey feet", "ftUS", "us-ft", "Foot_US"}},
    {0.9144, {"yd", "yard", "yards"}},
    {1609.344, {"mi", "mile", "miles"}},
};

const char *unit_symbol(double metres) {
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (fabs(metres / units[i].metres - 1) < 1e-4) return units[i].names[0];
    return NULL;
}

double unit_metres(const char *name) {
    for (size_t i = 0; i < COUNT_OF(units); i++)
        for (size_t k = 0; k < COUNT_OF(units[i].names) && units[i].names[k]; k++)
            if (strcasecmp(name, units[i].names[k]) == 0) return units[i].metres;
    return 0;
}
