#include "base/patch.h"

#include "base/str.h"

#include <string.h>

static const char *const headers[] = { "*** Add File:", "*** Update File:", "*** Delete File:",
	                               "*** Move to:" };

const char *patch_path(size_t *len, const char *patch)
{
	for (const char *line = patch; *line; line += strcspn(line, "\n")) {
		/* The program accepts a header that is indented. */
		line += strspn(line, " \t\r\n");
		EACH_ROW(header, headers) {
			const char *path = str_after(line, *header);

			if (!path)
				continue;
			path += strspn(path, " \t");
			*len = strcspn(path, "\n");
			while (*len && strchr(" \t\r", path[*len - 1]))
				--*len;
			if (*len)
				return path;
		}
	}
	*len = 0;
	return NULL;
}
