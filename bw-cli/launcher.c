#include "launcher.h"

#include "base/file.h"
#include "base/path.h"
#include "base/platform.h"

/* Both are from packages/launcher.sh. */
#define LAUNCHER_START "#!/bin/sh\n# bw's launcher."
#define LAUNCHED "/better-workflows/bin/bw"

enum { LONGEST_LAUNCHER = 1 << 16 };

bool starts_this_program(scope *s, const char *path)
{
	const char *self = platform_program(s);
	buf text;

	if (!self || !path)
		return false;
	return str_eq(path_real(s, path), self) ||
	       (str_ends(self, LAUNCHED) && file_read(&text, s, path, LONGEST_LAUNCHER) == 0 &&
	        str_starts(buf_text(&text), LAUNCHER_START));
}
