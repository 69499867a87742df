#ifndef CLI_HOSTS_CLAUDE_CODE_H
#define CLI_HOSTS_CLAUDE_CODE_H

#include "hosts/host.h"

#define MARKETPLACE "libbw"
/* The agents as profiles route them. Its folder has the same name, among the user's settings. */
#define PROFILE_MARKETPLACE "libbw-profiles"

/* Make the client know that marketplace, at @folder. Reports a failure. */
bool claude_add_profiles(const struct host *host, const char *folder);

#endif
