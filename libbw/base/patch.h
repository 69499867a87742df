/* Patches in the format of `apply_patch`, which agents use both as a tool and as a command. */
#ifndef BW_BASE_PATCH_H
#define BW_BASE_PATCH_H

#include <stddef.h>

/** As bw_text_patch_path(). */
const char *patch_path(size_t *len, const char *patch);

#endif
