#include "scene/colouring.h"

#include <strings.h>

const char *const quantity_names[QUANTITY_FIELD] = {"x", "y", "z", "file", "part"};

Quantity quantity_named(const char *name) {
    Quantity quantity = 0;
    while (quantity < QUANTITY_FIELD && strcasecmp(name, quantity_names[quantity]) != 0) quantity++;
    return quantity;
}
