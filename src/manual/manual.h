// The installed files that repeat the option table or the reader table. The build writes them.
#pragma once

#include <stdio.h>

void manual_write_man_page(FILE *file);

void manual_write_bash_completion(FILE *file);
void manual_write_zsh_completion(FILE *file);
void manual_write_fish_completion(FILE *file);

void manual_write_desktop_entry(FILE *file);
void manual_write_thumbnailer(FILE *file);
