/* Finding the real program and becoming it, as the shell would have. */
#include "watch.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *program_find(const char *name, const char *self)
{
	static char file[PATH_MAX];
	struct stat ours = { 0 }, st;

	if (strchr(name, '/'))
		return name;
	stat(self, &ours);
	for (const char *dir = getenv("PATH"); dir; dir = strchr(dir, ':'), dir += dir != NULL) {
		int len = (int)strcspn(dir, ":");

		if (snprintf(file, sizeof(file), "%.*s/%s", len ? len : 1, len ? dir : ".", name) <
		            (int)sizeof(file) &&
		    stat(file, &st) == 0 && S_ISREG(st.st_mode) && access(file, X_OK) == 0 &&
		    (st.st_dev != ours.st_dev || st.st_ino != ours.st_ino))
			return file;
	}
	return NULL;
}

void program_become(const char *file, char **argv, const char *shell)
{
	size_t count = 0;

	if (file && getenv("_"))
		setenv("_", file, 1);
	errno = ENOENT;
	if (file)
		execv(file, argv);
	while (argv[count])
		count++;
	char **longer = errno == ENOEXEC ? (char **)calloc(count + 2, sizeof(*longer)) : NULL;

	if (longer) {
		memcpy((void *)(longer + 1), (void *)argv, count * sizeof(*argv));
		longer[0] = (char *)shell;
		longer[1] = (char *)file;
		execv(shell, longer);
	}
	int cause = errno;

	fprintf(stderr, "%s: %s\n", argv[0], file ? strerror(cause) : "command not found");
	_exit(cause == ENOENT ? 127 : 126);
}
