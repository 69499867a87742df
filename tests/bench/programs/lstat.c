/* The least that looking at a tree can cost: one lstat for each NUL-terminated path on stdin. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

int main(void)
{
	char *path = NULL;
	size_t room = 0;
	struct stat st;
	int missing = 0;

	while (getdelim(&path, &room, '\0', stdin) > 0)
		missing |= lstat(path, &st) < 0;
	free(path);
	return missing;
}
