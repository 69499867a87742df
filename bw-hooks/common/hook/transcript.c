/* Searching a host's transcript, which may be far larger than memory should be. */
#include "hook/hook.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A pipe or a device in a transcript's place would never end. */
FILE *hook_open(const char *path)
{
	int fd = path ? open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC) : -1;
	struct stat info;

	if (fd < 0)
		return NULL;
	FILE *file = fstat(fd, &info) == 0 && S_ISREG(info.st_mode) ? fdopen(fd, "r") : NULL;
	if (!file)
		close(fd);
	return file;
}

void hook_scan(const char *path, const char *needle, void (*visit)(const json_t *record, void *arg),
               void *arg)
{
	FILE *file = hook_open(path);
	char buffer[64 << 10], *line = NULL;
	size_t room = 0, needle_len = strlen(needle);
	json_error_t why;

	if (!file)
		return;
	setvbuf(file, buffer, _IOFBF, sizeof(buffer));
	for (ssize_t len; (len = getline(&line, &room, file)) > 0;) {
		if (!memmem(line, (size_t)len, needle, needle_len))
			continue;
		HOOK_AUTO(hook_drop_json) json_t *record = hook_parse(line, (size_t)len, &why);
		if (record)
			visit(record, arg);
	}
	free(line);
	fclose(file);
}

json_t *hook_load(const char *path)
{
	FILE *file = hook_open(path);

	if (!file)
		return NULL;
	json_t *json = json_loadf(file, JSON_ALLOW_NUL, NULL);
	fclose(file);
	return json;
}
