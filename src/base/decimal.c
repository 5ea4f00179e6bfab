#include "base/decimal.h"

#include <locale.h>
#include <stdlib.h>

double decimal_parse(const char *text, char **end) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    if (!plain) return strtod(text, end);
    double value = strtod_l(text, end, plain);
    freelocale(plain);
    return value;
}
