// Lets a file that is being written get its name, or be removed, before a signal ends the program.
#pragma once

// Takes over SIGINT, SIGTERM and SIGHUP, which still end the process, but not between the two calls below.
// Only a program may call this: a library leaves signals to its host.
void interrupt_install(void);

// Any thread may call these. What lies between them must not wait for another program.
void interrupt_hold(void);
void interrupt_allow(void);
