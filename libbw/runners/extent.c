/* Which of a command's words leave tests or files out. The tables are in options.c. */
#include "base/path.h"
#include "runners/options.h"
#include "runners/runners.h"

#include <fnmatch.h>

enum meaning { UNKNOWN, HARMLESS, NARROWS, WIDENS };

struct known_option {
	enum meaning meaning;
	const char *name; /* The first of its spellings. */
	char takes;       /* '=', '#' or '?' as in options.h, or 0. */
};

struct words {
	scope *s;
	const struct tool_options *tool;
	struct extent *extent;
	bool only_known; /* Words that the tool's row does not list are harmless. */
	const char *const *next, *const *end;
	strs paths;
	bool whole_folder;
};

static bool spells(const char *spelling, size_t size, const char *name, size_t len)
{
	if (spelling[size - 1] == '*')
		return len >= size - 1 && memcmp(spelling, name, size - 1) == 0;
	return len == size && memcmp(spelling, name, len) == 0;
}

static bool find_in(struct known_option *out, scope *s, const char *list, const char *name, size_t len)
{
	for (const char *entry = list; entry && *entry;) {
		const char *end = entry + strcspn(entry, " ");

		for (const char *at = entry; at < end; at += strcspn(at, "| ") + 1) {
			size_t size = strcspn(at, "|=#? ");

			if (!spells(at, size, name, len))
				continue;
			out->takes = strchr("=#?", end[-1]) ? end[-1] : 0;
			out->name = at[size - 1] == '*' ? str_part(s, name, len)
			                                : str_part(s, entry, strcspn(entry, "|=#? "));
			return true;
		}
		entry = end + (*end == ' ');
	}
	return false;
}

static struct known_option find_option(const struct words *w, const char *name, size_t len)
{
	const struct {
		const char *list;
		enum meaning meaning;
	} lists[] = {
		{ w->tool->narrows, NARROWS },
		{ w->tool->widens, WIDENS },
		{ w->tool->harmless, HARMLESS },
		{ w->tool->hands_on ? options_of_every_runner : NULL, HARMLESS },
		{ options_of_every_tool, HARMLESS },
	};
	struct known_option option = { UNKNOWN };

	EACH_ROW(row, lists) {
		if (find_in(&option, w->s, row->list, name, len)) {
			option.meaning = row->meaning;
			break;
		}
	}
	return option;
}

/* A line that is only read may still say `-j $(nproc)`. */
static bool is_amount(const char *word)
{
	return (*word >= '0' && *word <= '9' && !word[strspn(word, "0123456789.%C")]) || *word == '$' ||
	       str_among(word, "auto logical true false");
}

/* Whether the row lists the option with this very value, as in `-p=no:cacheprovider`. */
static bool is_harmless_with(const struct words *w, const char *spelt)
{
	strs patterns = strs_split(w->s, w->tool->harmless_values, " ");

	return FIND(pattern, patterns, fnmatch(pattern, spelt, 0) == 0);
}

static void add_option(struct words *w, struct known_option option, const char *value)
{
	if (!value && w->next < w->end &&
	    (option.takes == '=' || (option.takes == '#' && is_amount(*w->next)) ||
	     (option.takes == '?' && **w->next != '-')))
		value = *w->next++;
	const char *spelt = value ? str_fmt(w->s, "%s=%s", option.name, value) : option.name;

	if (option.meaning == HARMLESS || is_harmless_with(w, spelt))
		return;
	if (option.meaning == WIDENS && str_eq(value, "false"))
		return;
	strs_add_once(w->s, option.meaning == WIDENS ? &w->extent->widening : &w->extent->narrowing, spelt);
}

/* `-xvs`, `-j4` and `-qkname`. False, with nothing added, if one of the letters is not known. */
static bool read_letters(struct words *w, const char *word)
{
	for (int adding = 0; adding < 2; adding++) {
		for (const char *at = word + 1; *at; at++) {
			struct known_option option = find_option(w, (char[]){ '-', *at }, 2);
			bool has_value =
			        at[1] && (option.takes == '=' || (option.takes && is_amount(at + 1)));

			if (!option.meaning)
				return false;
			option.takes = at[1] ? 0 : option.takes;
			if (adding)
				add_option(w, option, has_value ? at + 1 : NULL);
			if (has_value)
				break;
		}
	}
	return true;
}

static void read_option(struct words *w, const char *word)
{
	/* To Go's programs, `--run` is `-run`. */
	const char *name = word + (w->tool->go_style && word[1] == '-');
	size_t len = strcspn(name, "=");
	struct known_option option = find_option(w, name, len);

	if (option.meaning)
		add_option(w, option, name[len] ? name + len + 1 : NULL);
	else if ((word[1] == '-' || !word[1] || w->tool->go_style || !read_letters(w, word)) &&
	         !w->only_known)
		strs_add_once(w->s, &w->extent->narrowing, word);
}

static void read_operand(struct words *w, const char *word)
{
	struct known_option plain;
	bool below = w->tool->go_style && (str_ends(word, "/...") || str_eq(word, "..."));

	if (w->only_known || !*word || find_in(&plain, w->s, w->tool->operands, word, strcspn(word, "=")))
		return;
	const char *path = path_clean(w->s, below ? str_part(w->s, word, strlen(word) - 3) : word);

	if (below)
		strs_add_once(w->s, &w->extent->widening, "./...");
	if (!str_eq(path, "."))
		strs_add_once(w->s, &w->paths, path);
	else if (below || !w->tool->go_style)
		w->whole_folder = true;
}

static void read_words(struct words w, strs words)
{
	size_t before = w.extent->narrowing.len;

	w.next = words.at;
	w.end = words.len ? words.at + words.len : words.at;
	while (w.next != w.end) {
		const char *word = *w.next++;

		if (*word != '-')
			read_operand(&w, word);
		else if (!str_among(word, "-- --watch=false"))
			read_option(&w, word);
	}
	/* Beside `.` a path adds nothing, unless it is the value of an option that we do not know. */
	if (!w.whole_folder || w.extent->narrowing.len > before)
		EACH_OF(path, w.paths)
			strs_add_once(w.s, &w.extent->narrowing, path);
}

/* As a shell would split it, as far as quotes go. */
static strs split_value(scope *s, const char *text)
{
	strs words = { 0 };

	while (*(text += strspn(text, " \t\r\n"))) {
		buf word = { 0 };

		for (char quote = 0; *text && (quote || !strchr(" \t\r\n", *text)); text++) {
			if (quote ? *text == quote : *text == '"' || *text == '\'')
				quote = quote ? 0 : *text;
			else
				buf_char(s, &word, *text);
		}
		PUSH(s, words, buf_text(&word));
	}
	return words;
}

static const struct tool_options *options_of(const char *tool)
{
	const struct tool_options *row = tool_options;

	while (row->tools && !str_among(tool, row->tools))
		row++;
	return row;
}

static const struct selecting_variable *find_variable(const char *name, size_t len)
{
	for (const struct selecting_variable *row = selecting_variables; row->names; row++)
		if (str_among_n(name, len, row->names))
			return row;
	return NULL;
}

bool runner_reads_variable(const char *name, size_t len)
{
	return find_variable(name, len);
}

struct extent runner_extent(scope *s, const char *tool, strs args, strs variables)
{
	const struct tool_options *row = options_of(tool ? path_base(tool) : NULL);
	struct extent extent = { 0 };

	read_words((struct words){ s, row, &extent }, args);
	EACH(word, variables) {
		size_t len = strcspn(*word, "=");
		const struct selecting_variable *variable = find_variable(*word, len);

		if (!variable || !(*word)[len] || !(*word)[len + 1])
			continue;
		/* A script may start any runner. */
		if (row->tools && !row->hands_on && !row->starts_others &&
		    !str_among(path_base(tool), variable->readers))
			continue;
		if (variable->options_of)
			read_words((struct words){ s, options_of(variable->options_of), &extent,
			                           variable->only_known },
			           split_value(s, *word + len + 1));
		else
			strs_add_once(s, &extent.narrowing, *word);
	}
	strs_sort(&extent.narrowing);
	strs_sort(&extent.widening);
	return extent;
}
