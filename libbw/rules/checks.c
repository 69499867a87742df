/* The commands that count as checks without any policy. A new tool costs one row. */
#include "rules/line.h"
#include "shell/tools.h"

/* Instead of a kind: the kind is in the name of the first operand, or of each. */
#define FIRST_TARGET NULL, false
#define EACH_TARGET NULL, true
#define MAKE "-C --directory -f --file --makefile -I -o -W", "-C --directory"
#define PYTEST "-k -m -p -c -o -n -W -r --rootdir", NULL

static const struct row {
	struct command_spec spec;
	const char *kind;
	bool every;
	const char *needs; /* Options of which one must be given. */
	const char *picks; /* Options that name environments, whose names then give the kinds. */
} rows[] = {
	{ { "npm", "test|t|tst", NPM, "--if-present -v" }, "test" },
	{ { "npm", "run|run-script", NPM, "--if-present -v" }, FIRST_TARGET },
	{ { "pnpm", "t|tst", PNPM, "--if-present" }, "test" },
	{ { "pnpm", "run", PNPM, "--if-present" }, FIRST_TARGET },
	{ { "pnpm", NULL, PNPM, "--if-present" }, FIRST_TARGET },
	{ { "yarn", "workspace * run", YARN }, FIRST_TARGET },
	{ { "yarn", "workspace *", YARN }, FIRST_TARGET },
	{ { "yarn", "workspaces foreach run", YARN }, FIRST_TARGET },
	{ { "yarn", "workspaces run", YARN }, FIRST_TARGET },
	{ { "yarn", "run", YARN }, FIRST_TARGET },
	{ { "yarn", NULL, YARN }, FIRST_TARGET },
	{ { "bun", "run", BUN, "--if-present" }, FIRST_TARGET },
	{ { "bun", NULL, BUN, "--if-present" }, FIRST_TARGET },
	{ { "deno", "test", "-c --config", NULL, "--no-run" }, "test" },
	{ { "deno", "lint", NULL, NULL, "--rules" }, "lint" },
	{ { "deno", "check" }, "typecheck" },
	{ { "deno", "task", "-c --config --cwd", "--cwd" }, FIRST_TARGET },
	{ { "node tsx", NULL, "-r --require --import", NULL, "-v" }, "test", .needs = "--test" },
	{ { "node", NULL, NULL, NULL, "-v" }, FIRST_TARGET, "--run" },
	{ { "vitest", "list|init|bench", "-r --root -c --config -t --project" }, "" },
	{ { "vitest", NULL, "-r --root -c -t", "-r --root", "-v --clearCache" }, "test" },
	{ { "jest", NULL, "-c -t -w", NULL, "-v --listTests --showConfig --clearCache --init" }, "test" },
	{ { "mocha ava bats tap tape uvu", NULL, "-g -r", NULL, "-V --list-reporters --count" }, "test" },
	{ { "borp", NULL, "-p -c -t -i -r -X" }, "test" },
	{ { "jasmine", "init|examples|enumerate|help|version" }, "" },
	{ { "jasmine", NULL, NULL, NULL, "-v" }, "test" },
	{ { "playwright react-scripts", "test" }, "test" },
	{ { "cypress", "run" }, "test" },
	{ { "eslint oxlint stylelint", NULL, "-c -f -o", NULL, "-v --init --print-config --env-info" },
	  "lint" },
	{ { "biome", "check|lint|ci" }, "lint" },
	{ { "tsc vue-tsc tsgo", NULL, "-p --project", "-p --project",
	    "-v --init --showConfig --listFilesOnly --noCheck --all --clean --dry", true },
	  "typecheck" },
	{ { "vite next astro nuxt", "build" }, "build" },
	{ { "nx", "affected|run-many", "--base --head -p --projects --exclude -c", NULL, "--graph" },
	  EACH_TARGET },
	{ { "turbo lerna", "run", "-F --filter --scope", NULL, "--dry" }, EACH_TARGET },
	{ { "nx ng turbo", NULL, "-F --filter", NULL, "--dry" }, FIRST_TARGET },

	{ { "cargo", "test|t", CARGO, "--no-run" }, "test" },
	{ { "cargo", "nextest run|r", CARGO, "--no-run" }, "test" },
	{ { "cargo", "llvm-cov report|clean|show-env|run", CARGO }, "" },
	{ { "cargo", "llvm-cov", CARGO, "--no-run" }, "test" },
	{ { "cargo", "clippy", CARGO, "-V --explain" }, "lint" },
	{ { "cargo", "check|c", CARGO }, "typecheck" },
	{ { "cargo", "build|b", CARGO }, "build" },
	{ { "go", "test", GO, "-list -c -n", true }, "test" },
	{ { "go", "vet", GO, "-n", true }, "lint" },
	{ { "go", "build", GO, "-n", true }, "build" },
	{ { "gotestsum", "tool" }, "" },
	{ { "gotestsum" }, "test" },
	{ { "golangci-lint", "run", "-c --config", NULL, "--issues-exit-code" }, "lint" },
	{ { "staticcheck", NULL, NULL, NULL, "-list-checks -explain", true }, "lint" },

	{ { "pytest py.test", NULL, PYTEST,
	    "-V --collectonly --co --cache-show --fixtures-per-test --fixtures --markers --setup-plan "
	    "--setup-only" },
	  "test" },
	{ { "unittest nose2" }, "test" },
	{ { "manage.py django-admin", "test" }, "test" },
	{ { "tox", "list|l|config|c|devenv|exec|depends|quickstart", "-e -c" }, "" },
	{ { "tox", NULL, "-e -c", NULL, "-l -a --listenvs --notest --showconfig" }, "test", .picks = "-e" },
	{ { "nox", NULL, "-e -s --session --sessions", NULL, "-l --install-only" },
	  "test",
	  .picks = "-e -s --session --sessions" },
	{ { "ruff", "check", "--config", NULL, "--exit-zero -e --show-files --show-settings --fix-only" },
	  "lint" },
	{ { "flake8 pylint", NULL, NULL, NULL, "--exit-zero --list-msgs --generate-rcfile" }, "lint" },
	{ { "mypy pyright basedpyright", NULL, "-p -m", NULL, "-V" }, "typecheck" },
	{ { "ty pyrefly", "check" }, "typecheck" },

	{ { "make gmake", NULL, MAKE,
	    "-n --just-print --recon -q --question -t --touch -i --ignore-errors -v" },
	  EACH_TARGET },
	{ { "meson", "test", "-C --suite -t --setup", "-C" }, "test" },
	{ { "meson", "compile", "-C -j", "-C" }, "build" },
	{ { "ninja", NULL, "-C -f -j -k -t", "-C", "-n -t" }, EACH_TARGET },
	{ { "cmake", NULL, "--build --preset --config -j", "--build", "--list-presets -n", true },
	  "build",
	  .needs = "--build" },
	{ { "ctest", NULL, "--test-dir -R -E -L -C", "--test-dir",
	    "-N --show-only --print-labels --list-presets", true },
	  "test" },
	{ { "bazel bazelisk" }, FIRST_TARGET },
	{ { "shellcheck", NULL, "-s -e -f", NULL, "-V" }, "lint" },
	{ { "mvn mvnw", NULL, MAVEN, "-v -fn --fail-never", true }, EACH_TARGET },
	{ { "gradle gradlew", NULL, GRADLE, "-m -v", true }, EACH_TARGET },
	{ { "dotnet", "test", "--filter -c", NULL, "-t --list-tests -?", true }, "test" },
	{ { "dotnet", "build", NULL, NULL, "-?", true }, "build" },
	{ { "sbt lein cabal stack dune" }, FIRST_TARGET },
	{ { "xcodebuild", NULL, "-scheme -target -configuration", NULL, "-dry-run -list", true },
	  EACH_TARGET },
	{ { "zig", "build test" }, "test" },
	{ { "swift", "test list" }, "" },
	{ { "swift", NULL, "--package-path -c", "--package-path", "-l --list-tests --show-bin-path" },
	  FIRST_TARGET },
	{ { "swiftlint", "version|rules|help|docs" }, "" },
	{ { "swiftlint rubocop standardrb phpcs", NULL, NULL, NULL,
	    "-V --show-cops -L --auto-gen-config -i" },
	  "lint" },
	{ { "prove", NULL, "-I -j -e", NULL, "-D --dry -V" }, "test" },
	{ { "rspec", NULL, "-e -t -f -r -I -o", NULL, "-v --init" }, "test" },
	{ { "rake rails", NULL, "-C -f", "-C", "-n -T --tasks -D -P" }, EACH_TARGET },
	{ { "phpunit pest", NULL, NULL, NULL,
	    "--list-tests --list-groups --list-suites --list-test-files --generate-configuration" },
	  "test" },
	{ { "artisan mix zig flutter dart hatch", "test", NULL, NULL, "--list-tests" }, "test" },
	{ { "phpstan", "analyse|analyze" }, "typecheck" },
	{ { "composer", "run|run-script", "-d --working-dir", "-d --working-dir", "-l" }, FIRST_TARGET },
	{ { "composer", NULL, "-d --working-dir", "-d --working-dir" }, FIRST_TARGET },
	{ { "mise", "run|r", MISE, "-n" }, FIRST_TARGET },
	{ { "mise", NULL, MISE, "-n" }, FIRST_TARGET },
	{ { "just", NULL, "-f --justfile -d --working-directory", "-d --working-directory",
	    "-n -l -s --show --summary --evaluate --dump" },
	  FIRST_TARGET },
	{ { "task", NULL, "-d --dir -t --taskfile", "-d --dir",
	    "-n --dry -l -a --list-all --summary --status" },
	  EACH_TARGET },
};

/*
 * What a script or target of this name does. `programs` limits a name to the tools where it has that sense.
 */
static const struct {
	const char *names, *kinds, *programs;
} targets[] = {
	{ "test tests", "test" },
	{ "check", "test", "make gmake ninja gradle gradlew" },
	{ "all", "build", "make gmake ninja" },
	{ "spec", "test", "rake" },
	{ "package verify install", "build test", "mvn mvnw" },
	{ "build", "build test", "gradle gradlew" },
	{ "compile assemble", "build", "mvn mvnw gradle gradlew" },
	{ "unit integration e2e coverage ALL", "test", "tox nox" },
	{ "flake8 pylint ruff style", "lint", "tox nox" },
	{ "mypy pyright type typing", "typecheck", "tox nox" },
	{ "lint", "lint" },
	{ "typecheck type-check check-types check:types tsc", "typecheck" },
	{ "build", "build" },
};

/* `lint:ci` is a check. `lint:fix` and `build:docs` are not, so only known endings count. */
#define VARIANTS "unit integration e2e ci all full fast run coverage cov race prod production release check"
/* The parts of a test suite can have any name, so here we list the words of scripts that only serve it. */
#define AROUND_TESTS                                                                                         \
	"setup teardown prepare prep pre post init install deps clean cleanup reset seed data fixture "      \
	"fixtures gen generate build compile image env server serve start stop up down watch dev debug "     \
	"inspect ui open update u fix record approve accept bless report list help publish release deploy "  \
	"upload migrate"

#define ONLY_ASKS                                                                                            \
	"--help -h -help --version -version --dry-run --dryRun --list --listTests --list-tests "             \
	"--collect-only --co --showConfig --print-config --no-run"

bool words_only_ask(sh_words words)
{
	EACH(word, words)
		if (str_among_n(word->text, strcspn(word->text, "="), ONLY_ASKS) &&
		    !str_ends(word->text, "=false"))
			return true;
	return false;
}

static const char *kinds_named(const char *program, const char *name, size_t len)
{
	EACH_ROW(target, targets)
		if ((!target->programs || str_among(program, target->programs)) &&
		    str_among_n(name, len, target->names))
			return target->kinds;
	return NULL;
}

/* Whether what follows `test:`, such as `offline` or `e2e:updateSnapshots`, names a part of the tests. */
static bool names_a_part(const char *ending)
{
	if (!*ending)
		return false;
	for (size_t len; *ending; ending += len ? len : 1) {
		len = strspn(ending, "abcdefghijklmnopqrstuvwxyz0123456789");
		if (str_among_n(ending, len, AROUND_TESTS))
			return false;
	}
	return true;
}

static const char *kinds_of_target(const char *program, const char *name)
{
	if (str_among(program, "gradle gradlew") && strrchr(name, ':'))
		name = strrchr(name, ':') + 1;
	size_t stem = strcspn(name, ":-");
	const char *kinds = kinds_named(program, name, strlen(name));

	if (kinds || !name[stem])
		return kinds;
	if (str_among(name + stem + 1, VARIANTS))
		return kinds_named(program, name, stem);
	return str_among_n(name, stem, "test tests") && names_a_part(name + stem + 1) ? "test" : NULL;
}

static bool skips_tests(const char *program, const struct args *args)
{
	if (!str_among(program, "mvn mvnw gradle gradlew"))
		return false;
	EACH(option, args->options) {
		const char *value = str_or(word_text(option->value), "");

		if (str_among(option->name, "-x --exclude-task") &&
		    (str_ends(value, "test") || str_ends(value, "check")))
			return true;
		if (str_among(option->name, "-D --define") && !str_ends(value, "=false") &&
		    str_among_n(value, strcspn(value, "="),
		                "skipTests maven.test.skip maven.test.failure.ignore"))
			return true;
	}
	return false;
}

struct match {
	scope *s;
	struct step *step;
	const struct policy *policy;
	const struct row *row;
	struct args args;
	const char *dir;
	bool skips_tests;
};

static void add(struct match *m, const char *kind, const struct sh_word *target)
{
	struct check check = { kind, m->step->program, .dir = m->dir,
		               .inexact = policy_check(m->policy, kind)->exact };

	if (m->skips_tests && str_eq(kind, "test"))
		return;
	EACH(earlier, m->step->checks) {
		if (!str_eq(earlier->kind, kind))
			continue;
		/* The policy's words matched first, and only the catalogue knows what `-C` does to them. */
		earlier->dir = earlier->cwds.len ? earlier->dir : check.dir;
		return;
	}
	EACH(word, words_from(m->step->words, 1)) {
		/* The name in `yarn workspace NAME test` narrows, as an argument would. So does `test:unit`.
		 */
		bool verb = word->text == m->args.verb && !str_ends(m->row->spec.verb, "*");
		bool whole = target && word->text == target->text &&
		             kinds_named(m->step->program, word->text, strlen(word->text));

		if (!verb && !whole && !str_eq(word->text, "--"))
			PUSH(m->s, check.args, word->text);
	}
	PUSH(m->s, m->step->checks, check);
}

static void add_targets(struct match *m)
{
	EACH(operand, m->args.operands) {
		strs kinds = strs_split(m->s, kinds_of_target(m->step->program, operand->text), " ");

		EACH(kind, kinds)
			add(m, *kind, operand);
		if (!m->row->every)
			return;
	}
}

/* As `py312-django5`, `3.12` and `tests-3.12`. */
static bool names_an_interpreter(const char *name)
{
	name = str_or(str_after(name, "pypy"),
	              str_or(str_after(name, "py"), str_or(str_after(name, "tests-"), name)));
	return strchr("0123456789-", *name);
}

static void add_environments(struct match *m)
{
	EACH(option, m->args.options) {
		strs names = strs_split(
		        m->s, str_among(option->name, m->row->picks) ? word_text(option->value) : NULL, ",");

		EACH(name, names) {
			const char *kind = names_an_interpreter(*name)
			                           ? "test"
			                           : kinds_of_target(m->step->program, *name);

			if (kind)
				add(m, kind, NULL);
		}
	}
}

/* `cmake --build` with a target builds only that; the target `test` runs the tests. */
static const char *kind_of_row(const struct match *m)
{
	if (!str_eq(m->step->program, "cmake") || !args_flag(&m->args, "-t --target"))
		return m->row->kind;
	const struct sh_word *target = args_value(&m->args, "-t --target");
	const char *name = target ? target->text : m->args.operands.len ? m->args.operands.at->text : "";

	return str_among(name, "test check") ? "test" : str_among(name, "clean help") ? "" : "build";
}

/* `make -j 4 CC=clang` names no target. */
static bool builds_by_default(const struct match *m)
{
	const char *jobs = NULL;

	EACH(word, words_from(m->step->words, 1))
		if (str_among(word[-1].text, "-j --jobs") && (word->dynamic || str_is_number(word->text)))
			jobs = word->text;
	EACH(operand, m->args.operands)
		if (operand->text != jobs && !strchr(operand->text, '='))
			return false;
	return str_among(m->step->program, "make gmake ninja");
}

/*
 * A policy's prefix does not make `make test -n` a test, unless those are its very words.
 * NULL is any kind.
 */
static void drop_policy_checks(struct step *step, const char *kind)
{
	size_t kept = 0;

	EACH(check, step->checks)
		if (check->cwds.len || (!check->args.len && !check->inexact) ||
		    (kind && !str_eq(check->kind, kind)))
			step->checks.at[kept++] = *check;
	step->checks.len = kept;
}

void match_checks(scope *s, struct step *step, const struct policy *policy)
{
	struct match m = { s, step, policy };

	for (m.row = rows; m.row < rows + COUNT(rows); m.row++) {
		if (!args_match(&m.args, s, &m.row->spec, step->program, step->words, ARGS_ALL) ||
		    (m.row->needs && !args_flag(&m.args, m.row->needs)))
			continue;
		const char *kind = kind_of_row(&m);

		m.dir = args_dir(s, &m.args, &m.row->spec, step->place.dir);
		m.skips_tests = skips_tests(step->program, &m.args);
		if (m.skips_tests)
			drop_policy_checks(step, "test");
		if (args_is_noop(&m.args, &m.row->spec) || str_eq(kind, "") || words_only_ask(step->words)) {
			drop_policy_checks(step, NULL);
		} else if (args_value(&m.args, m.row->picks)) {
			add_environments(&m);
		} else if (kind) {
			add(&m, kind, NULL);
		} else if (builds_by_default(&m)) {
			add(&m, "build", NULL);
		} else {
			add_targets(&m);
		}
		return;
	}
}
