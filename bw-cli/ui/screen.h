/* The terminal: taking it over, waiting on it, and giving it back however the program ends. */
#ifndef CLI_UI_SCREEN_H
#define CLI_UI_SCREEN_H

#include <stdbool.h>

/* A key is a Unicode code point, or one of curses' KEY_ codes as SPECIAL(code). */
#define SPECIAL(code) (-(code))
enum { NO_KEY = 0, ESCAPE = 27 };

/* Returns an exit code. @farewell runs when the program ends, perhaps in a signal handler. */
int screen_open(void (*farewell)(void));

/* Sleep until a key, a resize, the end of a child or @seconds. False if the terminal is gone. */
bool screen_wait(double seconds);

/* The next key that was typed, or NO_KEY. */
int screen_key(void);

#endif
