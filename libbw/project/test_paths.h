/* Which of a project's files are its tests. */
#ifndef BW_PROJECT_TEST_PATHS_H
#define BW_PROJECT_TEST_PATHS_H

#include <stdbool.h>

/** Whether the relative @p path looks like a test, or like a helper or a fixture of one. */
bool path_is_test(const char *path);

#endif
