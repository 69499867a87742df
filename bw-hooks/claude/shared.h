#ifndef BW_CLAUDE_SHARED_H
#define BW_CLAUDE_SHARED_H

#include "install/install.h"

/** The plugin's hooks in the project's committed settings.json, each calling the bw that is on PATH. */
extern const struct registration claude_shared;

/** Whether the installed copy of @p plugin is the packaged one, which carries its own programs. */
bool claude_plugin_has_programs(scope *s, const struct host *host, const char *plugin);

#endif
