/*
 * The files whose changes need no new run of the checks. A `*` in a pattern also crosses folders, so "*.md"
 * would hide a fixture that is added later. Patterns are therefore tied to the places where prose lives.
 */
#include "base/path.h"
#include "git/repo.h"
#include "project/commands.h"
#include "project/detect.h"
#include "project/test_paths.h"

enum { MOST_SINGLE_FILES = 20 };

#define PROSE ".md .markdown .rst .adoc"
#define PICTURES ".png .jpg .jpeg .gif .svg .webp"
#define DOC_FOLDERS "docs doc Documentation"
#define NOTE_FOLDERS ".github .changeset plans notes adr rfcs"
#define DATA_FOLDERS "fixture fixtures __fixtures__ snapshots golden templates prompts"
#define CAPITALISED "[A-Z]*.md"

/* The settings of programs that make a site or a book of the documentation. */
#define SITE_FILES                                                                                           \
	"book.toml mkdocs.yml mkdocs.yaml docusaurus.config.js docusaurus.config.ts astro.config.mjs "       \
	"astro.config.ts hugo.toml antora.yml .vitepress .vuepress"
/* Programs that check prose, and settings that make a test runner read it. */
#define PROSE_CHECKERS "markdownlint markdownlint-cli2 remark vale mdbook doctest markdown-doctest"
#define PROSE_TESTED                                                                                         \
	"doctest[-_]glob|sphinx\\.ext\\.doctest|[Ss]ybil|mktestdocs|phmdoctest|pytest[-_](markdown|"         \
	"codeblocks|examples)|skeptic|trycmd"
/* A line of code that builds a file into the program, or a string that names prose or its folder. */
#define EMBEDS "include_str!|include_bytes!|doctest!|go:embed|@embedFile|(from|import) ['\"][^'\"]*\\.md"
#define NAMES_PROSE "\\.(md|markdown|rst|adoc)['\"`]|['\"/]docs?['\"]"

struct survey {
	scope *s;
	const char *root;
	strs files;
	strs uses; /* Lines of code that may read prose. */
	bool site;
	strs prose, kept; /* The files that look like prose, by whether they are nothing else. */
	strs *patterns;
};

static int list_files(strs *out, const struct survey *v, const char *const *args)
{
	struct child git = { args, v->root };

	TRY(git_must(v->s, &git));
	*out = strs_fields(v->s, &git.out);
	return 0;
}

/* Adds the lines that match @p pattern, in files of code for which @p wanted holds, to @p lines. */
static int find_lines(strs *lines, const struct survey *v, const char *pattern, bool (*wanted)(const char *))
{
	struct child git = { LIST("grep", "--untracked", "--no-recurse-submodules", "--no-color",
		                  "--no-line-number", "--no-column", "-I", "-z", "-E", "-e", pattern),
		             v->root };

	TRY(git_run(v->s, &git));
	if (git.status > 1) /* 1 is for no match. */
		return fail(v->s, BW_EPROGRAM, "git grep failed: %s", child_complaint(v->s, &git));
	/* Each is a path, a NUL and a line. */
	for (const char *at = buf_text(&git.out), *end = at + git.out.len; at + strlen(at) < end;) {
		const char *line = at + strlen(at) + 1;
		size_t len = strcspn(line, "\n");

		if (wanted(at))
			PUSH(v->s, *lines, str_part(v->s, line, len));
		at = line + len + (line[len] == '\n');
	}
	return 0;
}

static const char *extension(const char *path)
{
	return strrchr(path_base(path), '.');
}

static bool is_code(const char *path)
{
	return !str_among(extension(path), PROSE " .json .lock .html .snap .map");
}

static bool is_test_code(const char *path)
{
	return is_code(path) && path_is_test(path);
}

static bool is_settings(const char *path)
{
	return str_among(path_base(path),
	                 "pyproject.toml setup.cfg tox.ini pytest.ini conftest.py conf.py Cargo.toml");
}

static bool starts_in(const char *path, const char *folders)
{
	return strchr(path, '/') && str_among_n(path, strcspn(path, "/"), folders);
}

static bool passes_through(const char *path, const char *names)
{
	for (size_t len; (len = strcspn(path, "/")); path += len + (path[len] == '/'))
		if (str_among_n(path, len, names))
			return true;
	return false;
}

static bool looks_like_prose(const char *path)
{
	return str_among(extension(path), PROSE) ||
	       (str_among(extension(path), PICTURES) && starts_in(path, DOC_FOLDERS));
}

static bool is_used(const struct survey *v, const char *path)
{
	const char *folder = starts_in(path, DOC_FOLDERS) ? str_part(v->s, path, strcspn(path, "/")) : NULL;

	EACH(line, v->uses) {
		const char *after = folder ? str_after(strstr(*line, folder), folder) : NULL;

		if (strstr(*line, path_base(path)) || (after && strchr("'\"/", *after)))
			return true;
	}
	return false;
}

static bool is_only_prose(const struct survey *v, const char *path)
{
	bool docs = starts_in(path, DOC_FOLDERS);
	bool placed = docs || !strchr(path, '/') || starts_in(path, NOTE_FOLDERS) ||
	              str_among(path_base(path), "README.md CHANGELOG.md");

	/* In the documentation, `spec` and `test_plan.md` are subjects. */
	return placed && !(docs ? v->site : path_is_test(path)) && !passes_through(path, DATA_FOLDERS) &&
	       !is_used(v, path);
}

static void offer(const struct survey *v, const char *pattern)
{
	if (!FIND(path, v->kept, path_matches(path, pattern)))
		strs_add_once(v->s, v->patterns, pattern);
}

/* Pages that do not exist yet, such as a plan that an agent writes, should be covered as well. */
static void offer_usual_places(struct survey *v)
{
	if (!FIND(path, v->files, *path >= 'A' && *path <= 'Z' && strchr(path, '/')))
		offer(v, CAPITALISED);
	for (const char *const *path = LIST("README.md", "CHANGELOG.md", "AGENTS.md"); *path; path++)
		if (!path_matches_any(*path, v->patterns) && is_only_prose(v, *path))
			offer(v, *path);
	if (is_only_prose(v, "docs/page.md"))
		offer(v, "docs/*.md");
}

/* The widest pattern that covers the page and nothing that is kept. */
static void offer_folder(const struct survey *v, const char *path)
{
	if (strchr(path, '/') && !starts_in(path, DOC_FOLDERS " " NOTE_FOLDERS)) {
		offer(v, str_fmt(v->s, "*/%s", path_base(path)));
		return;
	}
	for (const char *end = path; (end = strchr(end, '/')) && !path_matches_any(path, v->patterns); end++)
		offer(v, str_fmt(v->s, "%.*s/*%s", (int)(end - path), path, extension(path)));
}

static bool shows_a_site(const char *path)
{
	return starts_in(path, DOC_FOLDERS) ? passes_through(path, SITE_FILES " conf.py _config.yml")
	                                    : passes_through(path, SITE_FILES) && !path_is_test(path);
}

static void offer_prose(struct survey *v)
{
	size_t nested = 0;

	v->site = v->site || FIND(path, v->files, shows_a_site(path));
	EACH_OF(path, v->files) {
		if (!looks_like_prose(path))
			continue;
		if (!is_only_prose(v, path))
			PUSH(v->s, v->kept, path);
		else if (!strpbrk(path, "*?[\\:")) /* These would not stand for themselves in a pattern. */
			PUSH(v->s, v->prose, path);
	}
	offer_usual_places(v);
	EACH_OF(path, v->prose)
		if (!path_matches_any(path, v->patterns))
			offer_folder(v, path);
	EACH_OF(path, v->prose)
		if (!path_matches_any(path, v->patterns) &&
		    (!strchr(path, '/') || nested++ < MOST_SINGLE_FILES))
			offer(v, path);
}

/* A check that leaves new files behind would never be fresh. */
static int offer_output(const struct survey *v, const strs *words)
{
	const char *folder = str_among(*words->at, "cargo mvn ./mvnw") ? "target" : NULL;
	strs tracked;

	if (str_eq(*words->at, "cmake") && str_eq(words->at[1], "-B"))
		folder = words->at[2];
	if (!folder)
		return 0;
	TRY(list_files(&tracked, v, LIST("ls-files", "-z", "--", folder)));
	struct child git = { LIST("check-ignore", "-q", "--", str_fmt(v->s, "%s/", folder)), v->root };

	TRY(git_run(v->s, &git));
	if (!tracked.len && git.status)
		strs_add_once(v->s, v->patterns, folder);
	return 0;
}

int project_ignorable(strs *out, scope *s, const char *root, const json_t *checks)
{
	struct survey v = { s, root, .patterns = out };
	strs tested = { 0 };

	*out = (strs){ 0 };
	EACH_JSON(check, checks) {
		commands all = project_commands_behind(s, root, js_str(check, "run"), DEEPEST_SCRIPT);

		EACH(words, all)
			if (FIND(word, *words, str_among(path_base(word), PROSE_CHECKERS)))
				PUSH(s, tested, *words->at);
		commands own = project_commands_behind(s, root, js_str(check, "run"), 0);

		EACH(words, own)
			TRY(offer_output(&v, words));
	}
	TRY(find_lines(&tested, &v, PROSE_TESTED, is_settings));
	if (tested.len)
		return 0;
	TRY(list_files(&v.files, &v, LIST("ls-files", "-z", "--cached", "--others", "--exclude-standard")));
	TRY(find_lines(&v.uses, &v, EMBEDS, is_code));
	TRY(find_lines(&v.uses, &v, NAMES_PROSE, is_test_code));
	for (const char *const *run = LIST("npm run docs:build", "npm run build:docs"); *run; run++)
		v.site |= project_commands_behind(s, root, *run, 1).len > 1;
	offer_prose(&v);
	return 0;
}
