/* What `bw init` finds in a project. For each kind, the first command found is the one. */
#include "project/detect.h"
#include "base/file.h"
#include "base/path.h"

#include <fnmatch.h>

enum { LARGEST_FILE = 1 << 20 };

struct project {
	scope *s;
	const char *root;
	strs names;
	json_t *checks;
};

static const struct {
	const char *kind, *names;
} targets[] = { { "test", "test tests" },
	        { "lint", "lint" },
	        { "typecheck", "typecheck type-check" },
	        { "build", "build" } };

/* Task files. Each of `forms` is how a line that defines the target %s starts. */
static const struct {
	const char *files, *run, *forms[4];
} runners[] = {
	{ "justfile Justfile .justfile", "just", { "%s:", "@%s:", "%s ", "@%s " } },
	{ "mise.toml .mise.toml", "mise run", { "[tasks.%s]", "[tasks.\"%s\"]", "%s = " } },
	{ "Taskfile.yml Taskfile.yaml", "task", { "  %s:" } },
	{ "Makefile makefile GNUmakefile", "make", { "%s:", "%s :" } },
	{ "deno.json deno.jsonc", "deno task", { "    \"%s\": \"", "\t\t\"%s\": \"" } },
};

#define CMAKE_TEST "cmake -B build && cmake --build build && ctest --test-dir build"

/* A file whose name matches and that holds `needle`, if there is one, means that `run` works. */
static const struct {
	const char *file, *needle, *kind, *run;
} signs[] = {
	{ "Cargo.toml", NULL, "test", "cargo test" },
	{ "Cargo.toml", NULL, "build", "cargo build" },
	{ "go.mod", NULL, "test", "go test ./..." },
	{ ".golangci.*", NULL, "lint", "golangci-lint run" },
	{ "go.mod", NULL, "lint", "go vet ./..." },
	{ "go.mod", NULL, "build", "go build ./..." },
	{ "pyproject.toml", "pytest", "test", "pytest" },
	{ "pytest.ini", NULL, "test", "pytest" },
	{ "conftest.py", NULL, "test", "pytest" },
	{ "setup.cfg", "pytest", "test", "pytest" },
	{ "requirements*.txt", "pytest", "test", "pytest" },
	{ "Pipfile", "pytest", "test", "pytest" },
	{ "tox.ini", "[testenv", "test", "tox" },
	{ "manage.py", NULL, "test", "python3 manage.py test" },
	{ "pyproject.toml", "[tool.ruff", "lint", "ruff check ." },
	{ "*ruff.toml", NULL, "lint", "ruff check ." },
	{ "mypy.ini", NULL, "typecheck", "mypy ." },
	{ "pyproject.toml", "[tool.mypy", "typecheck", "mypy ." },
	{ "meson.build", NULL, "test", "meson setup build && meson test -C build" },
	{ "CMakeLists.txt", "enable_testing", "test", CMAKE_TEST },
	{ "CMakeLists.txt", "include(CTest)", "test", CMAKE_TEST },
	{ "mvnw", NULL, "test", "./mvnw test" },
	{ "pom.xml", NULL, "test", "mvn test" },
	{ "gradlew", NULL, "test", "./gradlew test" },
	{ "build.gradle*", NULL, "test", "gradle test" },
	{ "*.sln*", NULL, "test", "dotnet test" },
	{ "*.csproj", "Test.Sdk", "test", "dotnet test" },
	{ "Package.swift", "testTarget", "test", "swift test" },
	{ "Gemfile", "rspec", "test", "bundle exec rspec" },
	{ "Rakefile", "Rails.application", "test", "bin/rails test" },
	{ "Rakefile", "TestTask", "test", "bundle exec rake test" },
	{ "composer.json", "\"test\":", "test", "composer test" },
	{ "artisan", NULL, "test", "php artisan test" },
	{ "phpunit.xml*", NULL, "test", "vendor/bin/phpunit" },
	{ "build.sbt", NULL, "test", "sbt test" },
	{ "build.zig", "addTest", "test", "zig build test" },
	{ "mix.exs", NULL, "test", "mix test" },
	{ "deno.json*", NULL, "test", "deno test" },
};

static const struct {
	const char *lock, *prefix;
} node_managers[] = { { "pnpm-lock.yaml", "pnpm" },
	              { "yarn.lock", "yarn" },
	              { "bun.lock", "bun" },
	              { "bun.lockb", "bun" } },
  python_managers[] = { { "uv.lock", "uv run " },
	                { "poetry.lock", "poetry run " },
	                { "pdm.lock", "pdm run " },
	                { "Pipfile.lock", "pipenv run " } };

static void found(struct project *p, const char *kind, const char *run, const char *where)
{
	EACH_JSON(check, p->checks)
		if (js_says(check, "kind", kind))
			return;
	js_add(p->s, p->checks, js_object(p->s, "kind:s run:s foundIn:s", kind, run, where));
}

static const char *text_of(const struct project *p, const char *name)
{
	buf text;

	return file_read(&text, p->s, path_join(p->s, p->root, name), LARGEST_FILE) < 0 ? "" : text.at;
}

static void look_at_package(struct project *p)
{
	const char *text = text_of(p, "package.json"), *manager = "npm";
	const json_t *package = js_parse_foreign(p->s, text, strlen(text)),
	             *scripts = js_get(package, "scripts");

	EACH_ROW(row, node_managers)
		if (strs_has(&p->names, row->lock) ||
		    str_starts(js_str(package, "packageManager"), row->prefix))
			manager = row->prefix;
	EACH_ROW(target, targets) {
		strs names = strs_split(p->s, target->names, " ");

		EACH(name, names) {
			const char *script = js_str(scripts, *name);
			/* `bun test` is bun's own runner, not the script. */
			bool bare = str_eq(*name, "test") && !str_eq(manager, "bun");

			if (script && *script && !strstr(script, "no test specified"))
				found(p, target->kind,
				      str_fmt(p->s, "%s %s%s", manager, bare ? "" : "run ", *name),
				      "package.json");
		}
	}
}

static bool defines(scope *s, const char *text, const char *const forms[4], const char *name)
{
	for (size_t i = 0; i < 4 && forms[i]; i++) {
		const char *hole = strstr(forms[i], "%s");
		const char *line = str_fmt(s, "\n%.*s%s%s", (int)(hole - forms[i]), forms[i], name, hole + 2);

		/* `test := x` sets a variable. */
		for (const char *at = text; (at = strstr(at, line));)
			if (at += strlen(line), at[strspn(at, " :")] != '=')
				return true;
	}
	return false;
}

static void look_at_task_file(struct project *p, const char *file_name, const char *run,
                              const char *const forms[4])
{
	const char *text = text_of(p, file_name);

	text = str_fmt(p->s, "\n%s", str_or(str_after(text, "\xef\xbb\xbf"), text));
	EACH_ROW(target, targets) {
		bool make_test = str_eq(run, "make") && str_eq(target->kind, "test");
		strs names = strs_split(p->s, make_test ? "test tests check" : target->names, " ");

		EACH(name, names)
			if (defines(p->s, text, forms, *name))
				found(p, target->kind, str_fmt(p->s, "%s %s", run, *name), file_name);
	}
}

static const char *python_prefix(const struct project *p)
{
	EACH_ROW(row, python_managers)
		if (strs_has(&p->names, row->lock))
			return row->prefix;
	return "";
}

static void look_for_python_tests(struct project *p, const char *folder)
{
	strs files = dir_list(p->s, path_join(p->s, p->root, folder));

	EACH(name, files) {
		if (fnmatch("test_*.py", *name, 0) != 0)
			continue;
		bool unittest = strstr(text_of(p, path_join(p->s, folder, *name)), "unittest.TestCase");
		const char *run =
		        unittest ? str_fmt(p->s, "python3 -m unittest discover %s", folder) : "pytest";

		found(p, "test", str_fmt(p->s, "%s%s", python_prefix(p), run),
		      path_clean(p->s, path_join(p->s, folder, *name)));
		return;
	}
}

json_t *project_checks(scope *s, const char *root)
{
	struct project p = { s, root, dir_list(s, root), js_array(s) };

	look_at_package(&p);
	EACH_ROW(runner, runners)
		EACH(name, p.names)
			if (str_among(*name, runner->files))
				look_at_task_file(&p, *name, runner->run, runner->forms);
	EACH_ROW(sign, signs) {
		bool python = str_among_n(sign->run, strcspn(sign->run, " "), "pytest python3 ruff mypy");

		EACH(name, p.names)
			if (fnmatch(sign->file, *name, 0) == 0 &&
			    (!sign->needle || strstr(text_of(&p, *name), sign->needle)))
				found(&p, sign->kind,
				      str_fmt(s, "%s%s", python ? python_prefix(&p) : "", sign->run), *name);
	}
	for (const char *const *folder = LIST("tests", "test", "."); *folder; folder++)
		look_for_python_tests(&p, *folder);
	return p.checks;
}

const char *project_first_policy(scope *s, const json_t *checks)
{
	bool tests = false;
	strs lines = { 0 };

	EACH_JSON(check, checks) {
		tests |= js_says(check, "kind", "test");
		PUSH(s, lines,
		     str_fmt(s, "\n      { \"kind\": %s, \"run\": %s }", js_dump(s, js_get(check, "kind")),
		             js_dump(s, js_get(check, "run"))));
	}
	return str_fmt(s,
	               "{\n  \"version\": 1,\n  \"completion\": {\n    \"require\": [%s]\n  },\n"
	               "  \"evidence\": {\n    \"kinds\": [%s%s]\n  },\n"
	               "  \"actions\": {\n    \"default\": \"ask\",\n    \"rules\": {}\n  },\n  \"opaque\": "
	               "\"ask\"\n}\n",
	               tests ? "\"test\"" : "", strs_join(s, &lines, ","), lines.len ? "\n    " : "");
}
