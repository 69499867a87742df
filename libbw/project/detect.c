/* The checks that `bw init` finds in a project. For each kind it takes the first that CI runs, else the
 * first. */
#include "project/detect.h"
#include "base/file.h"
#include "base/path.h"
#include "project/commands.h"

#include <fnmatch.h>

enum { LARGEST_FILE = 1 << 20 };

struct candidate {
	const char *kind, *run, *where;
	bool in_ci;
};

struct project {
	scope *s;
	const char *root;
	strs names;
	commands ci;
	VEC(struct candidate) candidates;
};

/* What scripts and targets are called. A name in `if_in_ci` is taken only if CI runs it. */
static const struct target {
	const char *kind, *names, *if_in_ci;
} targets[] = {
	{ "test", "test tests", "test:ci test-ci ci:test test:all test-all" },
	{ "lint", "lint lint:check lint-check lint:ci check:lint test:lint" },
	{ "typecheck", "typecheck type-check check-types check:types types test:types", "tsc" },
	{ "build", "build" },
};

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

/* A file whose name matches and that holds `needle`, if there is one, means that `run` works. */
static const struct {
	const char *file, *needle, *kind, *run;
	bool only_in_ci;
} signs[] = {
	{ "Cargo.toml", NULL, "test", "cargo test --workspace --all-features", true },
	{ "Cargo.toml", "[workspace]", "test", "cargo test --workspace" },
	{ "Cargo.toml", NULL, "test", "cargo test --all-features", true },
	{ "Cargo.toml", NULL, "test", "cargo test" },
	{ "Cargo.toml", NULL, "test", "cargo nextest run", true },
	{ "Cargo.toml", NULL, "lint", "cargo clippy", true },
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
	{ "tox.ini", "pytest", "test", "pytest" },
	{ "tox.ini", "[testenv", "test", "tox" },
	{ "manage.py", NULL, "test", "python3 manage.py test" },
	{ "pyproject.toml", "[tool.ruff", "lint", "ruff check ." },
	{ "*ruff.toml", NULL, "lint", "ruff check ." },
	{ "mypy.ini", NULL, "typecheck", "mypy ." },
	{ "pyproject.toml", "[tool.mypy", "typecheck", "mypy ." },
	{ "mvnw", NULL, "test", "./mvnw verify", true },
	{ "mvnw", NULL, "test", "./mvnw test" },
	{ "pom.xml", NULL, "test", "mvn verify", true },
	{ "pom.xml", NULL, "test", "mvn test" },
	{ "gradlew", NULL, "test", "./gradlew test" },
	{ "build.gradle*", NULL, "test", "gradle test" },
	{ "*.sln*", NULL, "test", "dotnet test" },
	{ "*.csproj", "Test.Sdk", "test", "dotnet test" },
	{ "Package.swift", "testTarget", "test", "swift test" },
	{ ".rspec", NULL, "test", "bundle exec rspec" },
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

static bool ci_runs(const struct project *p, const char *run)
{
	/* CI gives tox one environment at a time. Alone, it needs every Python that the project supports. */
	return !str_eq(run, "tox") && commands_include(p->s, &p->ci, run);
}

static void found(struct project *p, const char *kind, const char *run, const char *where, bool only_in_ci)
{
	bool in_ci = ci_runs(p, run);

	if (in_ci || !only_in_ci)
		PUSH(p->s, p->candidates, (struct candidate){ kind, run, where, in_ci });
}

static strs names_for(scope *s, const struct target *target, const char *more)
{
	return strs_split(s, str_fmt(s, "%s %s %s", target->names, more, str_or(target->if_in_ci, "")), " ");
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
		strs names = names_for(p->s, target, "");

		EACH(name, names) {
			const char *script = js_str(scripts, *name);
			/* `bun test` is bun's own runner, not the script. */
			bool bare = str_eq(*name, "test") && !str_eq(manager, "bun");

			if (script && *script && !strstr(script, "no test specified"))
				found(p, target->kind,
				      str_fmt(p->s, "%s %s%s", manager, bare ? "" : "run ", *name),
				      "package.json", str_among(*name, target->if_in_ci));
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
		strs names = names_for(p->s, target, make_test ? "check" : "");

		EACH(name, names)
			if (defines(p->s, text, forms, *name))
				found(p, target->kind, str_fmt(p->s, "%s %s", run, *name), file_name,
				      str_among(*name, target->if_in_ci));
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
		      path_clean(p->s, path_join(p->s, folder, *name)), false);
		return;
	}
}

/* The folder for a build, which must not be one of the project's sources. */
static const char *build_folder(const struct project *p)
{
	strs inside = dir_list(p->s, path_join(p->s, p->root, "build"));
	bool usable = !strs_has(&p->names, "build") || strs_has(&inside, "CMakeCache.txt") ||
	              strs_has(&inside, "meson-info") ||
	              (!inside.len && path_is_dir(path_join(p->s, p->root, "build")));

	return usable ? "build" : "build-tests";
}

/* ctest builds nothing, so alone it would test the programs of an earlier build. */
static void look_at_build_systems(struct project *p)
{
	const char *cmake = str_lower(p->s, text_of(p, "CMakeLists.txt")), *dir = build_folder(p);

	if (strs_has(&p->names, "meson.build"))
		PUSH(p->s, p->candidates,
		     (struct candidate){ "test",
		                         str_fmt(p->s, "meson setup %s && meson test -C %s", dir, dir),
		                         "meson.build", ci_runs(p, "meson") });
	if (strstr(cmake, "enable_testing") || strstr(cmake, "ctest"))
		PUSH(p->s, p->candidates,
		     (struct candidate){ "test",
		                         str_fmt(p->s,
		                                 "cmake -B %s && cmake --build %s && ctest --test-dir %s",
		                                 dir, dir, dir),
		                         "CMakeLists.txt", ci_runs(p, "ctest") });
}

static void look_at_task_files(struct project *p)
{
	EACH_ROW(runner, runners)
		EACH(name, p->names)
			if (str_among(*name, runner->files))
				look_at_task_file(p, *name, runner->run, runner->forms);
}

static void look_at_signs(struct project *p)
{
	EACH_ROW(sign, signs) {
		bool python = str_among_n(sign->run, strcspn(sign->run, " "), "pytest python3 ruff mypy");

		EACH(name, p->names)
			if (fnmatch(sign->file, *name, 0) == 0 &&
			    (!sign->needle || strstr(text_of(p, *name), sign->needle)))
				found(p, sign->kind,
				      str_fmt(p->s, "%s%s", python ? python_prefix(p) : "", sign->run), *name,
				      sign->only_in_ci);
	}
}

static void look_for_shell_tests(struct project *p)
{
	for (const char *const *name =
	             LIST("test.sh", "run-tests.sh", "script/test", "scripts/test", "scripts/test.sh");
	     *name; name++) {
		const char *run = str_fmt(p->s, "./%s", *name);

		if (path_finds_program(p->s, p->root, run) && !path_is_dir(path_join(p->s, p->root, *name)))
			found(p, "test", run, *name, false);
	}
	for (const char *const *folder = LIST("test", "tests"); *folder; folder++)
		if (path_exists(*path_glob(p->s, p->root, str_fmt(p->s, "%s/*.bats", *folder)).at))
			found(p, "test", str_fmt(p->s, "bats %s", *folder), *folder, false);
}

static void gather_candidates(struct project *p)
{
	/* A Makefile beside CMake or Meson is their front, or else the lesser of two builds. */
	const char *make = text_of(p, "Makefile");
	bool second_build =
	        *make && !strstr(make, "cmake") && !strstr(make, "ctest") && !strstr(make, "meson");

	look_at_package(p);
	if (second_build)
		look_at_build_systems(p);
	look_at_task_files(p);
	look_at_signs(p);
	if (!second_build)
		look_at_build_systems(p);
	for (const char *const *folder = LIST("tests", "test", "."); *folder; folder++)
		look_for_python_tests(p, *folder);
	look_for_shell_tests(p);
}

static json_t *describe(const struct project *p, const struct candidate *check)
{
	commands steps = project_commands_behind(p->s, p->root, check->run, 0);
	strs missing = { 0 };

	EACH(words, steps)
		if (!path_finds_program(p->s, p->root, *words->at))
			strs_add_once(p->s, &missing, *words->at);
	return js_object(p->s, "kind:s run:s foundIn:s inCi:b missing:l", check->kind, check->run,
	                 check->where, check->in_ci, &missing);
}

static const struct candidate *choose(const struct project *p, const char *kind, json_t *skipped)
{
	for (int in_ci = 1; in_ci >= 0; in_ci--)
		EACH(check, p->candidates) {
			if (!str_eq(check->kind, kind) || check->in_ci != in_ci)
				continue;
			commands all = project_commands_behind(p->s, p->root, check->run, DEEPEST_SCRIPT);
			/* To write files is a build's job. */
			const char *reason = str_eq(kind, "build") ? NULL : commands_unfit(p->s, &all);

			if (!reason)
				return check;
			js_add(p->s, skipped,
			       js_object(p->s, "kind:s run:s reason:s", kind, check->run, reason));
		}
	return NULL;
}

json_t *project_checks(scope *s, const char *root, json_t *skipped)
{
	struct project p = { s, root, dir_list(s, root), project_ci_commands(s, root) };
	json_t *checks = js_array(s);

	gather_candidates(&p);
	EACH_ROW(target, targets) {
		const struct candidate *check = choose(&p, target->kind, skipped);

		if (check)
			js_add(s, checks, describe(&p, check));
	}
	return checks;
}
