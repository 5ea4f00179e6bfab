#pragma once

// strtod(), with a point for the decimal mark whatever locale the program that embeds us has chosen.
double decimal_parse(const char *text, char **end);
