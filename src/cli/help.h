// What the program says about itself.
#pragma once

#include "settings/options.h"

#include <stdio.h>

void help_print(FILE *file);
void help_print_readers(FILE *file);

typedef struct {
    char text[2560];
} HelpText;

// The option's help, with its choices.
HelpText help_describe(const Option *option);
