/* The hosts that bw knows, and which of them are on PATH. */
#include "command.h"
#include "foreground.h"
#include "hosts/host.h"
#include "output.h"

#include <stdlib.h>
#include <string.h>

extern const struct host claude_code_host, codex_host, gemini_host, qwen_host, pi_host;

const struct host *const hosts[] = {
	&claude_code_host, &codex_host, &gemini_host, &qwen_host, &pi_host, NULL
};

char *host_names(void)
{
	char *names = text_format("%s", "");

	for (size_t i = 0; hosts[i]; i++) {
		AUTO(free_text) char *before = names;

		names = text_format("%s%s%s", before, i ? ", " : "", hosts[i]->name);
	}
	return names;
}

const struct host *host_named(const char *name)
{
	const char *names[COUNT(hosts)] = { 0 };

	for (size_t i = 0; hosts[i]; i++) {
		names[i] = hosts[i]->name;
		if (!strcmp(names[i], name))
			return hosts[i];
	}
	AUTO(free_text) char *known = host_names();

	unknown_word("host", name, names);
	note("the hosts are: %s", known);
	return NULL;
}

char *find_program(const char *name)
{
	AUTO(foreground_release) struct foreground shell = { .capture = true };

	shell.argv = (const char *[]){ "/bin/sh", "-c", "command -v \"$0\"", name, NULL };
	return foreground_run(&shell) ? NULL : text_format("%.*s", (int)strcspn(shell.out, "\n"), shell.out);
}

bool host_present(const struct host *host)
{
	AUTO(free_text) char *path = find_program(host->program);

	return path;
}
