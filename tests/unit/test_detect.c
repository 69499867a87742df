/* The checks that `bw init` finds in a project. */
#include "base/path.h"
#include "lines.h"
#include "project/detect.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Given NAME=TEXT, it writes the file, and its folder if it has one. Returns its path. */
static const char *write_file(scope *s, const char *root, const char *spec)
{
	size_t name = strcspn(spec, "=");
	const char *path = path_join(s, root, str_part(s, spec, name));

	mkdir(path_parent(s, path), 0700);
	FILE *file = fopen(path, "w");

	if (!file || fputs(with_double_quotes(s, spec + name + 1), file) < 0 || fclose(file) != 0)
		abort();
	return path;
}

static json_t *detect(scope *s, const char *given)
{
	const char *root = mkdtemp(str_fmt(s, "%s/bw-unit-XXXXXX", str_or(getenv("TMPDIR"), "/tmp")));
	strs specs = strs_split(s, given, "|"), paths = { 0 };

	if (!root)
		abort();
	EACH(spec, specs)
		PUSH(s, paths, write_file(s, root, *spec));
	json_t *checks = project_checks(s, root, js_array(s));

	EACH(path, paths) {
		unlink(*path);
		rmdir(path_parent(s, *path));
	}
	rmdir(root);
	return checks;
}

/* A row is files parted by |. Each command found must count under the policy that is written for it. */
static const char *commands_found(scope *s, const char *given)
{
	json_t *checks = detect(s, given);
	strs branches = strs_split(s, "main", " ");
	const char *starter = project_first_policy(s, checks, &(strs){ 0 }, &branches);
	strs commands = { 0 };

	EACH_JSON(check, checks) {
		const char *run = js_str(check, "run");
		bool counts = str_among(js_str(check, "kind"), line_summary(s, line_under(s, starter, run)));

		PUSH(s, commands, str_fmt(s, "%s%s", run, counts ? "" : " (does not count)"));
	}
	return strs_join(s, &commands, "; ");
}

static const struct row projects[] = {
	{ "README.md=test:", "" },
	{ "package.json={'scripts': {'test': 'jest', 'type-check': 'tsc'}}", "npm test; npm run type-check" },
	{ "package.json={'scripts': {'test': 'echo Error: no test specified && exit 1'}}", "" },
	{ "package.json=\357\273\277{'scripts': {'lint': 'eslint'}}\r\n|yarn.lock=", "yarn run lint" },
	{ "package.json={'packageManager': 'pnpm@9.0.0', 'scripts': {'test': 'vitest'}}", "pnpm test" },
	{ "package.json={'scripts': {'test': 'vitest'}}|bun.lock=", "bun run test" },
	{ "package.json={broken", "" },
	{ "deno.json={\n    'lint': {}\n}", "deno test" },
	{ "deno.json={\n  'tasks': {\n    'test': 'deno test -A'\n  }\n}", "deno task test" },
	{ "Cargo.toml=", "cargo test; cargo build" },
	{ "go.mod=|.golangci.yml=", "go test ./...; golangci-lint run; go build ./..." },
	{ "go.mod=|Makefile=.PHONY: test\r\ntest: build\r\n", "make test; go vet ./...; go build ./..." },
	{ "Makefile=test := 1\nlint:=2\ncheck :\n", "make check" },
	{ "justfile=build := 'x'\ntest filter='':\n@lint:\n", "just test; just lint" },
	{ "mise.toml=[tasks]\ntest = 'go test'\n[tasks.lint]\n", "mise run test; mise run lint" },
	{ "Taskfile.yml=tasks:\n  test:\n", "task test" },
	{ "pyproject.toml=[tool.pytest.ini_options]\n[tool.ruff]|uv.lock=",
	  "uv run pytest; uv run ruff check ." },
	{ "pyproject.toml=[project]", "" },
	{ "tests/test_a.py=class A(unittest.TestCase):", "python3 -m unittest discover tests" },
	{ "test_a.py=def test_a():|poetry.lock=", "poetry run pytest" },
	{ "manage.py=", "python3 manage.py test" },
	{ "meson.build=", "meson setup build && meson test -C build" },
	{ "CMakeLists.txt=enable_testing()",
	  "cmake -B build && cmake --build build && ctest --test-dir build" },
	{ "CMakeLists.txt=project(a)", "" },
	{ "pom.xml=|mvnw=", "./mvnw test" },
	{ "build.gradle.kts=", "gradle test" },
	{ "App.slnx=", "dotnet test" },
	{ "Package.swift=.testTarget(", "swift test" },
	{ "Gemfile=gem 'rspec'", "bundle exec rspec" },
	{ "Rakefile=Rails.application.load_tasks", "bin/rails test" },
	{ "composer.json={'scripts': {'test': 'pest'}}", "composer test" },
	{ "phpunit.xml.dist=", "vendor/bin/phpunit" },
	{ "mix.exs=", "mix test" },
	{ "Cargo.toml=[workspace]", "cargo test --workspace; cargo build" },
	{ "test/a.bats=", "bats test" },
	{ "CMakeLists.txt=INCLUDE (CTest)|build/release.sh=",
	  "cmake -B build-tests && cmake --build build-tests && ctest --test-dir build-tests" },
};

#define CTEST "cmake -B build && cmake --build build && ctest --test-dir build"
#define TWO_BUILDS "CMakeLists.txt=enable_testing()|Makefile=test:\n\t./demo"
#define TWO_SUITES "package.json={'scripts': {'test': 'jest', 'test:ci': 'jest --ci', 'types': 'tsc'}}"

static const struct row choices[] = {
	{ TWO_BUILDS, CTEST },
	{ TWO_BUILDS "|.travis.yml=script:\r\n  - make\r\n  - CC=gcc make -j2 test\r\n", "make test" },
	{ TWO_BUILDS "|.travis.yml=script:\n  - cmake ${{ matrix.flags }} ..\n  - make test", CTEST },
	{ "CMakeLists.txt=enable_testing()|Makefile=test:\n\tcmake --build b && ctest", "make test" },
	{ TWO_SUITES, "npm test; npm run types" },
	{ TWO_SUITES "|.gitlab-ci.yml=script: 'npm ci && npm run test:ci'",
	  "npm run test:ci; npm run types" },
	{ TWO_SUITES "|.gitlab-ci.yml=# npm run test:ci", "npm test; npm run types" },
	{ "go.mod=|Makefile=test:|.travis.yml=script: go test -v ./...",
	  "go test ./...; go vet ./...; go build ./..." },
	{ "tox.ini=[testenv]\ncommands = pytest|.travis.yml=script: tox -e py", "pytest" },
	{ "Cargo.toml=|.travis.yml=- cargo test --all-features\n- cargo clippy",
	  "cargo test --all-features; cargo clippy; cargo build" },
	{ "package.json={'scripts': {'lint': 'biome lint --write'}}", "" },
	{ "package.json={'scripts': {'lint': 'run-s lint:*', 'lint:js': 'eslint --fix', 'test:lint': "
	  "'eslint'}}",
	  "npm run test:lint" },
	{ "package.json={'scripts': {'test': 'jest --watch', 'lint': 'prettier --check .'}}",
	  "npm run lint" },
	{ "Makefile=lint: tidy\ntidy:\n\tuv run ruff format .", "" },
	{ "Makefile=lint:\n\tblack --check .", "make lint" },
	{ "package.json={'scripts': {'test': 'npm test && npm test'}}", "npm test" },
};

int main(void)
{
	return RUN_ROWS(projects, commands_found) + RUN_ROWS(choices, commands_found) > 0;
}
