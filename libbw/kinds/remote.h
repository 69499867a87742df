/* From a remote's name to the repository that it stands for. */
#ifndef BW_KINDS_REMOTE_H
#define BW_KINDS_REMOTE_H

#include "git/repo.h"

/** Where a push to @p remote goes; none if there is no such remote. */
strs remote_push_urls(scope *s, const git_config *config, const char *dir, const char *remote);
/** One spelling for all the URLs of a repository, such as "example.com/acme/app". */
const char *remote_identity(scope *s, const char *dir, const char *url);

#endif
