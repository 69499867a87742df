#include "project/test_paths.h"

#include "base/path.h"
#include "base/test_patterns.h"

bool path_is_test(const char *path)
{
	char patterns[] = USUAL_TESTS, *rest = patterns;

	for (const char *pattern; (pattern = strsep(&rest, " "));)
		if (path_matches(path, pattern))
			return true;
	return false;
}
