#ifndef BW_CURSOR_H
#define BW_CURSOR_H

#include "hook/hook.h"

extern const struct hook_host cursor_hook;

#endif
