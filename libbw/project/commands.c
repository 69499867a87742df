#include "project/commands.h"

#include "base/file.h"
#include "base/path.h"
#include "project/scripts.h"

enum { MOST_COMMANDS = 4096, LARGEST_CI_FILE = 256 << 10 };

#define CI_FILES                                                                                             \
	".github/workflows/*.y*ml .forgejo/workflows/*.y*ml .gitlab-ci.yml .travis.yml "                     \
	".circleci/config.yml "                                                                              \
	"azure-pipelines.yml bitbucket-pipelines.yml .cirrus.yml"

struct walk {
	scope *s;
	commands found;
	int texts;
};

static void add_commands(struct walk *w, const char *dir, const char *text, int depth)
{
	struct sh_line line = sh_read(w->s, text, strlen(text), (struct sh_place){ .dir = dir }, 0,
	                              (struct sh_bounds){ 0 });

	w->texts++;
	EACH(command, line.commands) {
		sh_words words = command->node->words;

		while (words.len &&
		       (strchr(words.at->text, '=') ||
		        str_among(words.at->text, "env cross-env npx sudo time xvfb-run sh bash")))
			words = words_from(words, 1);
		if (!words.len)
			continue;
		PUSH(w->s, w->found, words_texts(w->s, words));
		scripts started =
		        depth ? project_scripts(w->s, &files_on_disk, command->place.dir, words, false)
		              : (scripts){ 0 };

		EACH(script, started)
			if (w->texts < MOST_COMMANDS)
				add_commands(w, script->dir, script->text, depth - 1);
	}
}

commands project_commands_behind(scope *s, const char *root, const char *run, int depth)
{
	struct walk w = { s };

	add_commands(&w, root, run, depth);
	return w.found;
}

/* A line of YAML as the shell would get it, if it is a command at all. */
static const char *command_in_yaml(scope *s, const char *line)
{
	line += strspn(line, " \t-");
	for (const char *const *key = LIST("run:", "script:", "command:"); *key; key++)
		line = str_or(str_after(line, *key), line);
	char *text = str_trim(s, line);
	size_t len = strlen(text);

	/* The shell's reader would stop at GitHub's `${{ matrix.os }}`. */
	for (char *from = text, *to; (from = strstr(from, "${{")) && (to = strstr(from, "}}"));)
		memset(from, '_', (size_t)(to + 2 - from));
	return len > 1 && strchr("\"'", *text) && text[len - 1] == *text ? str_part(s, text + 1, len - 2)
	                                                                 : text;
}

static void add_ci_file(struct walk *w, const char *root, const char *path)
{
	buf text;
	strs lines =
	        strs_split(w->s, file_read(&text, w->s, path, LARGEST_CI_FILE) < 0 ? NULL : text.at, "\r\n");
	size_t first = w->found.len;
	bool generated = false;

	EACH(line, lines)
		add_commands(w, root, command_in_yaml(w->s, *line), 0);
	/* Once CMake has written a Makefile, `make test` is not the project's own target. */
	for (size_t i = first; i < w->found.len; i++) {
		strs *words = &w->found.at[i];

		generated |= str_eq(*words->at, "cmake");
		if (generated && str_among(*words->at, "make ninja") && strs_has(words, "test"))
			*words = strs_split(w->s, "ctest", " ");
	}
}

commands project_ci_commands(scope *s, const char *root)
{
	strs patterns = strs_split(s, CI_FILES, " ");
	struct walk w = { s };

	EACH(pattern, patterns) {
		strs paths = path_glob(s, root, *pattern);

		EACH(path, paths)
			add_ci_file(&w, root, *path);
	}
	return w.found;
}

static bool is_spelling_of(const strs *words, const strs *wanted)
{
	if (!str_eq(path_base(*words->at), path_base(*wanted->at)))
		return false;
	/* The verb `run` is optional for most package managers. */
	for (size_t i = 1; i < wanted->len; i++)
		if (!str_eq(wanted->at[i], "run") && !strs_has(words, wanted->at[i]))
			return false;
	return true;
}

bool commands_include(scope *s, const commands *ci, const char *wanted)
{
	strs words = strs_split(s, wanted, " ");

	EACH(command, *ci)
		if (is_spelling_of(command, &words))
			return true;
	return false;
}

#define REWRITES "rewrites files"
#define ONLY_CHECKS "--check --check-only --diff --dry-run"

static const struct {
	const char *programs; /* NULL for any. */
	const char *words;    /* One of these is given. NULL if none is needed. */
	const char *unless, *fault;
} faults[] = {
	{ NULL, "--fix --write --apply --apply-unsafe --autocorrect --autocorrect-all --auto-correct",
	  ONLY_CHECKS, REWRITES },
	{ "prettier gofmt gofumpt goimports shfmt", "-w", NULL, REWRITES },
	{ "clang-format autopep8 yapf", "-i --in-place", NULL, REWRITES },
	{ "rubocop", "-a -A", NULL, REWRITES },
	{ "jest vitest", "-u --update --updateSnapshot", NULL, REWRITES },
	{ "tsc", "--emitDeclarationOnly", NULL, REWRITES },
	{ "cargo go deno dprint ruff", "fmt format", ONLY_CHECKS, REWRITES },
	{ "black isort rustfmt", NULL, ONLY_CHECKS, REWRITES },
	{ NULL, "--watch --watchAll", NULL, "never ends" },
};

static bool has_any(const strs *words, const char *wanted)
{
	return FIND(word, *words, str_among(word, wanted));
}

static bool names_program(const strs *words, const char *programs)
{
	/* Any word may be the program, behind a wrapper such as `uv run`. */
	return !has_any(words, "install echo") && FIND(word, *words, str_among(path_base(word), programs));
}

const char *commands_unfit(scope *s, const commands *all)
{
	EACH(words, *all)
		EACH_ROW(row, faults)
			if ((!row->programs || names_program(words, row->programs)) &&
			    (!row->words || has_any(words, row->words)) && !has_any(words, row->unless) &&
			    !str_among(*words->at, "echo printf"))
				return str_fmt(s, "%s (%s)", row->fault,
				               str_clip(s, strs_join(s, words, " "), 60));
	return NULL;
}
