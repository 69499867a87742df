/* The files from which tools learn what to check, and the part of each that matters. */
#include "base/canonical.h"
#include "base/js.h"
#include "base/path.h"
#include "runners/runners.h"

#include <fnmatch.h>

/* Gives the part of @p text with these keys, or NULL if the text cannot be read as such a file. */
typedef const char *part_fn(scope *s, const char *text, const char *keys);
static part_fn json_part, toml_part, ini_part, script_part, xml_part;

#define CARGO_MEMBERS "workspace.members workspace.default-members workspace.exclude"

/* Names and keys are patterns, separated by spaces. With no reader, the whole file matters. */
static const struct settings_file {
	const char *kinds, *names;
	part_fn *part;
	const char *keys;
} files[] = {
	{ "test", "package.json", json_part, "jest mocha ava tap vitest" },
	{ "lint", "package.json", json_part, "eslintConfig eslintIgnore stylelint xo standard" },
	{ "test", "deno.json deno.jsonc", json_part, "test exclude" },
	{ "lint", "deno.json deno.jsonc", json_part, "lint exclude" },
	{ "typecheck", "deno.json deno.jsonc", json_part, "compilerOptions exclude" },
	{ "test", "jest.config.json .mocharc.json .mocharc.jsonc", json_part },
	{ "test",
	  "jest.config.* jest.*.config.* vitest.config.* vitest.*.config.* vitest.workspace.* .mocharc.* "
	  "playwright.config.* cypress.config.* ava.config.* karma.conf.* .taprc .borp.yaml .borp.yml" },
	{ "test", "vite.config.*", script_part, "test" },
	{ "test", "bunfig.toml", toml_part, "test.*" },
	{ "typecheck", "tsconfig.json tsconfig.*.json jsconfig.json pyrightconfig.json", json_part },
	{ "lint", ".eslintrc.json .oxlintrc.json .stylelintrc.json", json_part },
	{ "lint", "biome.json biome.jsonc", json_part, "linter files overrides extends" },
	{ "lint",
	  "eslint.config.* .eslintrc .eslintrc.* .eslintignore eslint-suppressions.json .stylelintrc* "
	  "stylelint.config.* .stylelintignore" },

	{ "test", "conftest.py" },
	{ "test", "pytest.ini .pytest.ini", ini_part, "pytest.*" },
	{ "test", "pytest.toml .pytest.toml", toml_part, "pytest.*" },
	{ "test", "pyproject.toml", toml_part, "tool.pytest.*" },
	{ "lint", "pyproject.toml", toml_part, "tool.ruff.* tool.pylint.* tool.flake8.*" },
	{ "typecheck", "pyproject.toml", toml_part,
	  "tool.mypy.* tool.pyright.* tool.basedpyright.* tool.ty.* tool.pyrefly.*" },
	{ "test", "setup.cfg tox.ini", ini_part, "pytest.* tool:pytest.* testenv*.commands tox.env*list" },
	{ "lint", "setup.cfg tox.ini .flake8", ini_part, "flake8.* pylint.* pycodestyle.*" },
	{ "typecheck", "setup.cfg mypy.ini .mypy.ini", ini_part, "mypy*" },
	{ "lint", "ruff.toml .ruff.toml clippy.toml .clippy.toml staticcheck.conf", toml_part, "*" },
	{ "lint", "pylintrc .pylintrc", ini_part, "*" },

	{ "test", "Cargo.toml", toml_part,
	  "lib.*test lib.harness bin.test test.test test.harness test.required-features "
	  "package.autotests " CARGO_MEMBERS },
	{ "lint", "Cargo.toml", toml_part, "lints.* workspace.lints.* " CARGO_MEMBERS },
	{ "typecheck", "Cargo.toml", toml_part, CARGO_MEMBERS },
	{ "test", ".cargo/config.toml .cargo/config", toml_part,
	  "alias.* target.*.runner *.rustflags env.*" },
	{ "lint", ".cargo/config.toml .cargo/config", toml_part, "alias.* *.rustflags" },
	{ "test", ".config/nextest.toml", toml_part, "*" },
	{ "lint",
	  ".golangci.* .shellcheckrc .clang-tidy .swiftlint.yml .rubocop.yml .rubocop_todo.yml .standard.yml "
	  "phpcs.xml phpcs.xml.dist .phpcs.xml" },

	{ "test", "pom.xml", xml_part,
	  "skipTests skipITs maven.test.skip maven.test.failure.ignore testFailureIgnore excludedGroups "
	  "groups "
	  "excludes includes" },
	{ "test", "build.gradle build.gradle.kts", script_part, "test <Test> (Test) (\"test\") ('test')" },
	{ "test", ".mvn/maven.config CTestCustom.cmake *.runsettings .rspec phpunit.xml phpunit.xml.dist "
	          "phpunit.dist.xml .proverc" },
	{ "test", "CMakePresets.json", json_part, "testPresets" },
	{ "typecheck", "phpstan.neon phpstan.neon.dist phpstan.dist.neon phpstan-baseline.neon" },
};

static bool matches_any(scope *s, const char *text, const char *patterns)
{
	strs each = strs_split(s, patterns, " ");

	return FIND(pattern, each, fnmatch(pattern, text, 0) == 0);
}

/* Without a byte order mark or carriage returns, which editors add and take away. */
static const char *plain_text(scope *s, const char *text)
{
	buf plain = { 0 };

	for (text = str_or(str_after(text, "\xef\xbb\xbf"), text); *text; text++)
		if (*text != '\r')
			buf_char(s, &plain, *text);
	return buf_text(&plain);
}

/* The end of the quoted string at @p text. One that is not closed ends with its line. */
static const char *past_string(const char *text)
{
	const char triple[] = { *text, *text, *text, 0 };

	if (str_starts(text, triple)) {
		const char *end = strstr(text + 3, triple);

		return end ? end + 3 : text + strlen(text);
	}
	for (text++; *text && *text != '\n' && *text != *triple; text++)
		text += *text == '\\' && *triple == '"' && text[1];
	return text + (*text == *triple);
}

/* Copies code without its blanks, comments and last commas, up to the first of @p stops outside brackets. */
static const char *copy_code(scope *s, buf *out, const char *text, const char *comment, const char *stops)
{
	for (size_t depth = 0; *text && (depth || !strchr(stops, *text));) {
		const char *end = text + 1;

		if (str_starts(text, comment)) {
			end = text + strcspn(text, "\n");
		} else if (*comment == '/' && str_starts(text, "/*")) {
			end = strstr(text + 2, "*/");
			end = end ? end + 2 : text + strlen(text);
		} else if (*text == '"' || *text == '\'') {
			end = past_string(text);
			buf_add(s, out, text, (size_t)(end - text));
		} else if (!strchr(" \t\n", *text)) {
			bool closes = strchr("]})", *text);

			depth += strchr("[{(", *text) ? 1 : 0;
			depth -= closes && depth;
			out->len -= closes && out->len && LAST(*out) == ',';
			buf_char(s, out, *text);
		}
		text = end;
	}
	return text;
}

static const char *json_part(scope *s, const char *text, const char *keys)
{
	buf code = { 0 };

	copy_code(s, &code, text, "//", "");
	json_t *all = js_parse_foreign(s, buf_text(&code), code.len), *part = keys ? js_object(s, "") : all;

	if (!json_is_object(all))
		return NULL;
	if (keys)
		js_take(s, part, all, keys);
	json_object_del(part, "$schema");
	return json_object_size(part) ? canonical(s, part) : "";
}

/* Gathers `section.key=value` lines. */
struct entries {
	scope *s;
	strs keys, kept;
	const char *section;
};

static void add_entry(struct entries *e, const char *key, const char *value)
{
	const char *name = *e->section ? str_fmt(e->s, "%s.%s", e->section, key) : key;

	/* With a dot after it, `tool.pytest = { ... }` is found as its table would be. */
	if (FIND(pattern, e->keys,
	         fnmatch(pattern, name, 0) == 0 || fnmatch(pattern, str_fmt(e->s, "%s.", name), 0) == 0))
		PUSH(e->s, e->kept, str_fmt(e->s, "%s=%s", name, value));
}

static const char *section_named(scope *s, const char *heading)
{
	heading += strspn(heading, "[");
	return str_clip(s, str_part(s, heading, strcspn(heading, "]")), 200);
}

static const char *toml_part(scope *s, const char *text, const char *keys)
{
	struct entries e = { s, strs_split(s, keys, " "), .section = "" };

	while (*text) {
		buf key = { 0 }, value = { 0 };

		text = copy_code(s, &key, text, "#", "=\n");
		if (*text == '=') {
			text = copy_code(s, &value, text + 1, "#", "\n");
			add_entry(&e, buf_text(&key), buf_text(&value));
		} else if (str_starts(key.at, "[")) {
			e.section = section_named(s, key.at);
		}
		text += *text == '\n';
	}
	return strs_join(s, &e.kept, "\n");
}

static const char *ini_part(scope *s, const char *text, const char *keys)
{
	struct entries e = { s, strs_split(s, keys, " "), .section = "" };
	strs lines = strs_split(s, text, "\n");

	for (size_t i = 0; i < lines.len;) {
		const char *line = str_trim(s, lines.at[i++]);
		size_t len = strcspn(line, "=:");

		if (*line == '[')
			e.section = section_named(s, line);
		if (strchr("[#;", *line))
			continue;
		strs words = strs_split(s, line + len + (line[len] != 0), " \t");

		/* A value goes on over the indented lines below it. */
		for (; i < lines.len && strchr(" \t#;", *lines.at[i]); i++) {
			strs more = strs_split(s, lines.at[i], " \t");

			if (more.len && !strchr("#;", *more.at[0]))
				strs_add_all(s, &words, more.at);
		}
		add_entry(&e, str_trim(s, str_part(s, line, len)), strs_join(s, &words, " "));
	}
	return strs_join(s, &e.kept, "\n");
}

/* The blocks that follow one of the words, as in `test: { ... }` and `tasks.withType<Test> { ... }`. */
static const char *script_part(scope *s, const char *text, const char *keys)
{
	strs words = strs_split(s, keys, " ");
	buf kept = { 0 };

	for (const char *at = text; *at;) {
		const char *word = FIND(each, words, str_starts(at, each));
		bool inside_word = word && *word == 't' && at > text && at[-1] >= 'a' && at[-1] <= 'z';

		at += word ? strlen(word) : 1;
		if (!word || inside_word || *(at += strspn(at, ": \t\n")) != '{')
			continue;
		at = copy_code(s, &kept, at + 1, "//", "}");
		kept.len -= kept.len && LAST(kept) == ',';
		buf_char(s, &kept, '\n');
	}
	return buf_text(&kept);
}

static const char *xml_part(scope *s, const char *text, const char *keys)
{
	buf kept = { 0 };

	while ((text = strchr(text, '<'))) {
		size_t len = strcspn(++text, "<>");

		if (!str_among_n(text, len, keys))
			continue;
		const char *end = strstr(text, str_fmt(s, "</%.*s>", (int)len, text));

		if (!end)
			return NULL;
		for (; text < end; text++)
			if (!strchr(" \t\n", *text))
				buf_char(s, &kept, *text);
		buf_char(s, &kept, '\n');
	}
	return buf_text(&kept);
}

const char *runner_settings(scope *s, const char *kind, const char *path, const char *text)
{
	const char *name = path_base(path);
	const char *with_folder = path_join(s, path_base(path_parent(s, path)), name);

	EACH_ROW(file, files) {
		if (!str_among(kind, file->kinds) ||
		    !(matches_any(s, name, file->names) || str_among(with_folder, file->names)))
			continue;
		if (!text)
			return "";
		text = plain_text(s, text);
		/* A file that we cannot read may say anything. */
		return str_or(file->part ? file->part(s, text, file->keys) : NULL, text);
	}
	return NULL;
}
