/* Finding BASH_ENV in config.toml, in the form that `bw install` writes. Any other form is not ours. */
#include "codex.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *value_of(struct hook *hook, const char *line, const char *start)
{
	const char *text = hook_after(line + strspn(line, " \t"), start);
	json_t *value = text ? json_loads(text, JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, NULL) : NULL;

	return value ? hook_keep(hook, value) : NULL;
}

static struct codex_startup read_config(struct hook *hook, const char *path)
{
	struct codex_startup found = { 0 };
	FILE *file = hook_open(path);
	char *line = NULL;
	size_t room = 0;

	while (file && getline(&line, &room, file) > 0) {
		found.is_set |= strstr(line, "BASH_ENV") != NULL;
		if (!found.file)
			found.file = value_of(hook, line, "BASH_ENV =");
		if (!found.chained)
			found.chained = value_of(hook, line, "BW_BASH_ENV =");
	}
	free(line);
	if (file)
		fclose(file);
	return found;
}

struct codex_startup codex_startup(struct hook *hook)
{
	const char *dir = hook->event.cwd, *moved = getenv("CODEX_HOME"), *home = getenv("HOME");

	/* The nearest folder decides, up to the top of the worktree. */
	for (int len = (int)strlen(dir); len > 0; len--) {
		if (dir[len] != '/' && dir[len] != '\0')
			continue;
		struct codex_startup found =
		        read_config(hook, hook_keep(hook, json_sprintf("%.*s/.codex/config.toml", len, dir)));

		if (found.is_set)
			return found;
		if (access(hook_keep(hook, json_sprintf("%.*s/.git", len, dir)), F_OK) == 0)
			break;
	}
	return read_config(hook, hook_keep(hook, moved && *moved ? json_sprintf("%s/config.toml", moved)
	                                                         : json_sprintf("%s/.codex/config.toml",
	                                                                        home ? home : "")));
}
