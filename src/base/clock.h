#pragma once

// Seconds since an arbitrary moment. Never runs backwards.
double clock_seconds(void);
