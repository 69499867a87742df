/* Which commands are checks, with and without a policy. */
#include "lines.h"

static const struct row javascript[] = {
	{ "npm t -- --coverage", "test" },
	{ "npm -w api test", "test" },
	{ "npm --workspace test run build", "build" },
	{ "npm run -s test:unit", "test" },
	{ "npm run-script type-check", "typecheck" },
	{ "npm test --workspaces", "test" },
	{ "npm run test:watch", "" },
	{ "npm run test --if-present", "" },
	{ "npm test -- --listTests", "" },
	{ "npm test -v", "" },
	{ "npm run", "" },
	{ "npm help test", "" },
	{ "npm view test", "" },
	{ "pnpm -r --parallel test", "test" },
	{ "pnpm --filter=api run lint", "lint" },
	{ "pnpm -w build", "build" },
	{ "pnpm test -v", "test" },
	{ "pnpm --filter test install", "" },
	{ "pnpm add -D vitest", "" },
	{ "yarn --cwd web typecheck", "typecheck" },
	{ "yarn workspace test add lodash", "" },
	{ "yarn workspace api run test", "test" },
	{ "yarn workspaces foreach -A run test", "test" },
	{ "yarn workspaces run lint", "lint" },
	{ "bun --filter api test", "test" },
	{ "bun test --timeout 9000 src", "test" },
	{ "bun install", "" },
	{ "deno test -A", "test" },
	{ "deno test --no-run", "" },
	{ "deno task lint", "lint" },
	{ "deno check main.ts", "typecheck" },
	{ "node --import tsx --test src", "test" },
	{ "node --test-reporter spec --test", "test" },
	{ "node --run test", "test" },
	{ "node tool.js --test", "" },
	{ "vitest run -t list", "test" },
	{ "vitest --config v.ts list", "" },
	{ "jest --showConfig", "" },
	{ "mocha -g slow", "test" },
	{ "playwright test --list", "" },
	{ "eslint --print-config a.js", "" },
	{ "tsc -p tsconfig.build.json", "typecheck" },
	{ "tsc -v", "" },
	{ "tsc --build --clean", "" },
	{ "next build", "build" },
	{ "nx affected -t lint test", "lint test" },
	{ "turbo run build test --filter=web", "build test" },
	{ "turbo run test --dry=json", "" },
};

static const struct row compiled[] = {
	{ "cargo +1.80 test -p core --all-features -- --nocapture", "test" },
	{ "cargo --locked check --all-targets", "typecheck" },
	{ "cargo test --no-run", "" },
	{ "cargo test -- --list", "" },
	{ "cargo nextest list", "" },
	{ "cargo clippy -V", "" },
	{ "cargo run -p test", "" },
	{ "cargo help test", "" },
	{ "go test -count=1 -cover -coverprofile c.out ./...", "test" },
	{ "go -C api vet ./...", "lint" },
	{ "go test -list .", "" },
	{ "go test -c ./store", "" },
	{ "go test -h", "" },
	{ "go run ./test", "" },
	{ "golangci-lint run --issues-exit-code 0", "" },
	{ "golangci-lint linters", "" },
	{ "make -j 8 check", "test" },
	{ "make -j$(nproc) test", "test" },
	{ "make test -j\"$(nproc)\"", "test" },
	{ "make -nj$(nproc) test", "" },
	{ "make -sj4 V=1 build test", "build test" },
	{ "make test-unit", "test" },
	{ "make -C test", "" },
	{ "make -kn test", "" },
	{ "make -i test", "" },
	{ "make --dry-run test", "" },
	{ "make test-data", "" },
	{ "meson test -C out --suite unit", "test" },
	{ "meson test --list", "" },
	{ "meson setup test", "" },
	{ "ninja -C out", "build" },
	{ "ninja -C out test", "test" },
	{ "ninja -C out -t targets", "" },
	{ "cmake --build out -j4", "build" },
	{ "cmake --build out --target test", "test" },
	{ "cmake --build out --target clean", "" },
	{ "cmake -S . -B build", "" },
	{ "ctest --test-dir out --output-on-failure", "test" },
	{ "ctest -N", "" },
	{ "ctest --show-only=json-v1", "" },
	{ "bazel test //...", "test" },
	{ "./mvnw -B -pl core -am clean verify", "build test" },
	{ "mvn -fae test -Dtest=Store", "test" },
	{ "mvn install -Dmaven.test.skip=true", "build" },
	{ "mvn test -DskipTests=false", "test" },
	{ "mvn test -D skipTests", "" },
	{ "mvn -fn test", "" },
	{ "mvn -pl test dependency:tree", "" },
	{ "./gradlew :app:test --tests '*Store*'", "test" },
	{ "gradle check", "test" },
	{ "./gradlew build", "build test" },
	{ "./gradlew build -xtest", "build" },
	{ "./gradlew test -m", "" },
	{ "./gradlew tasks", "" },
	{ "dotnet test --no-build --filter Unit", "test" },
	{ "dotnet test '-?'", "" },
	{ "dotnet test -t", "" },
	{ "dotnet build -c Release", "build" },
	{ "swift test --parallel", "test" },
	{ "swift build -c release", "build" },
	{ "swift test list", "" },
	{ "swift build --show-bin-path", "" },
	{ "swiftlint version", "" },
	{ "xcodebuild -scheme App test", "test" },
	{ "zig build test", "test" },
	{ "sbt test", "test" },
};

static const struct row scripted[] = {
	{ "pytest -xvs -k 'a and not b' tests", "test" },
	{ "pytest -x test", "test" },
	{ "pytest --co -q", "" },
	{ "pytest --fixtures", "" },
	{ "pytest -VV", "" },
	{ "python -m unittest -h", "" },
	{ "tox -e py312", "test" },
	{ "tox", "test" },
	{ "tox -e lint", "lint" },
	{ "tox -e py,mypy", "test typecheck" },
	{ "tox run -e pylint -e 3.12", "lint test" },
	{ "nox -s tests", "test" },
	{ "nox -s docs", "" },
	{ "tox -l", "" },
	{ "tox list", "" },
	{ "hatch test", "test" },
	{ "ruff check --select I .", "lint" },
	{ "ruff check --exit-zero", "" },
	{ "ruff format .", "" },
	{ "flake8 src", "lint" },
	{ "mypy -p app", "typecheck" },
	{ "pyright --version", "" },
	{ "shellcheck -x run.sh", "lint" },
	{ "rspec --dry-run", "" },
	{ "bin/rails test", "test" },
	{ "bundle exec rake spec", "test" },
	{ "rake -T test", "" },
	{ "rubocop -V", "" },
	{ "vendor/bin/pest", "test" },
	{ "phpunit --list-tests", "" },
	{ "php artisan test", "test" },
	{ "composer test", "test" },
	{ "composer install", "" },
	{ "phpstan analyse", "typecheck" },
	{ "mix test", "test" },
	{ "mise run test:ci", "test" },
	{ "mise -C api lint", "lint" },
	{ "mise run -n test", "" },
	{ "mise tasks info test", "" },
	{ "just --justfile ci.just test", "test" },
	{ "just --show test", "" },
	{ "just deploy test", "" },
	{ "task lint test", "lint test" },
	{ "task --summary test", "" },
};

static const char *first_check(scope *s, struct line line)
{
	EACH(step, line.steps)
		EACH(check, (*step)->checks)
			return str_fmt(s, "%s in %s [%s]%s%s", check->kind, str_or(check->dir, "unknown"),
			               strs_join(s, &check->args, " "), check->cwds.len ? " only in " : "",
			               check->inexact ? " inexact" : strs_join(s, &check->cwds, " "));
	return "";
}

static const char *details(scope *s, const char *given)
{
	return first_check(s, line_under(s, NULL, given));
}

static const struct row places[] = {
	{ "npm run test", "test in . []" },
	{ "npm test -- store", "test in . [store]" },
	{ "npm run test:unit", "test in . [test:unit]" },
	{ "cd a && npm --prefix b test", "test in a/b [--prefix b]" },
	{ "env -C ../other pytest -q", "test in ../other [-q]" },
	{ "make -C a -Cb test", "test in a/b [-C a -Cb]" },
	{ "make -C \"$dir\" test", "test in unknown [-C $dir]" },
	{ "cargo test --manifest-path=api/Cargo.toml", "test in api [--manifest-path=api/Cargo.toml]" },
	{ "tsc -p tsconfig.json", "typecheck in . [-p tsconfig.json]" },
	{ "mvn -fae test", "test in . [-fae]" },
};

static const char *under_policy(scope *s, const char *given)
{
	static const char policy[] =
	        "{'evidence': {'kinds': ["
	        "{'kind': 'test', 'argv': [['./check.sh'], ['make', 'ci'], ['mvn', 'verify']]},"
	        "{'kind': 'docs', 'run': 'mkdocs build --strict'},"
	        "{'kind': 'e2e', 'argv': [['run', '*', 'e2e']]},"
	        "{'kind': 'lint', 'argv': [['npm', 'run', 'lint']], 'exact': true, 'cwd': 'web'}]}}";

	return first_check(s, line_under(s, policy, given));
}

static const struct row named[] = {
	{ "./check.sh fast", "test in . [fast]" },
	{ "timeout 9 bash tools/check.sh", "test in . []" },
	{ "sh \"$root/check.sh\"", "test in . []" },
	{ "./check.sh --help", "" },
	{ "bash -n check.sh", "" },
	{ "cat check.sh", "" },
	{ "pytest", "test in . []" },
	{ "make ci", "test in . []" },
	{ "make ci -n", "" },
	{ "mvn verify -DskipTests", "build in . [-DskipTests]" },
	{ "uv run mkdocs build --strict", "docs in . []" },
	{ "mkdocs build", "" },
	{ "run chrome e2e", "e2e in . []" },
	{ "run chrome \"$suite\"", "" },
	{ "cd web && npm run lint", "lint in web [] only in web" },
	{ "npm run lint -- src", "lint in . [-- src] inexact" },
	{ "eslint .", "lint in . [.] inexact" },
};

int main(void)
{
	return RUN_ROWS(javascript, summary) + RUN_ROWS(compiled, summary) + RUN_ROWS(scripted, summary) +
	               RUN_ROWS(places, details) + RUN_ROWS(named, under_policy) >
	       0;
}
