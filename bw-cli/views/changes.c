#include "views/changes.h"

#include "command.h"
#include "views/parts.h"

#include <unistd.h>

enum { COUNTS_WIDTH = 11 };

/* Returns how many columns it took. */
static int put_counts(const json_t *item)
{
	const char *added = str_fmt(command_scope, "+%lld", number_at(item, "added"));
	const char *removed = str_fmt(command_scope, " -%lld", number_at(item, "removed"));

	put(number_at(item, "added") ? GOOD : FAINT, "%s", added);
	put(number_at(item, "removed") ? BAD : FAINT, "%s", removed);
	return (int)(strlen(added) + strlen(removed));
}

static void say_file(const json_t *file, bool with_worktree)
{
	int used = (int)strlen("binary");

	put(FAINT, "  %-9s", text_at(file, "status"));
	if (true_at(file, "binary"))
		put(FAINT, "binary");
	else
		used = put_counts(file);
	put(PLAIN, "%*s ", used < COUNTS_WIDTH ? COUNTS_WIDTH - used : 0, "");
	if (member(file, "oldPath"))
		put(PLAIN, "%s -> ", text_at(file, "oldPath"));
	put(PLAIN, "%s", text_at(file, "path"));
	if (with_worktree && *text_at(file, "worktree"))
		put(FAINT, "  in worktree %s", text_at(file, "worktree"));
	if (member(file, "unclear"))
		put(WARN, "  (author unclear: %s)", text_at(file, "unclear"));
	end_line();
}

void view_files(const json_t *files, size_t most)
{
	EACH_JSON(file, files)
		if (file_at < most)
			say_file(file, false);
	if (json_array_size(files) > most)
		say(FAINT, "  and %zu more", json_array_size(files) - most);
}

static void say_total(const json_t *sum, long long files)
{
	put(PLAIN, "%lld file%s, ", files, plural(files));
	put_counts(sum);
	end_line();
}

static void say_author(const json_t *author)
{
	if (!member(author, "id"))
		put(STRONG, "The session itself");
	else
		put(STRONG, "Subagent %s%s%.*s", text_at(author, "type"), member(author, "type") ? " " : "",
		    SHORT(text_at(author, "id")));
	put(PLAIN, ": ");
	say_total(author, number_at(author, "files"));
}

void view_changes(const json_t *changes)
{
	const json_t *files = member(changes, "files"), *authors = member(changes, "agents");

	if (member(changes, "session")) {
		put(STRONG, "Session %.*s", SHORT(text_at(changes, "session")));
		put(PLAIN, " (%s): ", text_at(changes, "host"));
		if (json_array_size(files))
			say_total(changes, (long long)json_array_size(files));
		else
			say(PLAIN, "no changes");
	}
	EACH_JSON(author, authors) {
		end_line();
		if (json_array_size(authors) > 1 || member(author, "id"))
			say_author(author);
		EACH_JSON(file, files)
			if (text_is(file, "agent", text_at(author, "id")))
				say_file(file, true);
	}
	if (json_array_size(member(changes, "others")))
		heading("Changed while no call of this session was running");
	EACH_JSON(file, member(changes, "others"))
		say_file(file, true);
	EACH_JSON(remark, member(changes, "notes"))
		say_lines(WARN, 0, json_string_value(remark));
}

void view_patch(const char *patch)
{
	bool in_header = true;

	if (!isatty(STDOUT_FILENO)) {
		fputs(patch, stdout);
		return;
	}
	while (*patch) {
		size_t len = strcspn(patch, "\n");
		const char *line = str_fmt(command_scope, "%.*s\n", (int)len, patch);

		/* Inside a hunk, no line starts with a letter. */
		in_header = *line == 'd' || (in_header && *line != '@');
		say_output(in_header      ? STRONG
		           : *line == '@' ? TYPED
		           : *line == '+' ? GOOD
		           : *line == '-' ? BAD
		                          : PLAIN,
		           0, line);
		patch += len + (patch[len] != '\0');
	}
}
