// Units of length.
#pragma once

// A literal for Scene.unit, or NULL if it is none of the usual ones. The US survey foot counts as a foot.
const char *unit_symbol(double metres);
// Of a symbol or an English name, in any letter case; 0 if it is not known.
double unit_metres(const char *name);
