/* What is read from the runners' output, words and settings. The samples are in tests/data/runners. */
#include "rows.h"
#include "runners/runners.h"

#include <stdio.h>

static const char *sample(scope *s, const char *name)
{
	FILE *file = fopen(str_fmt(s, "tests/data/runners/%s.txt", name), "rb");
	char *text = scope_alloc(s, 1 << 16);

	if (!file)
		return "";
	text[fread(text, 1, (1 << 16) - 1, file)] = 0;
	fclose(file);
	return text;
}

static struct test_summary *read_text(scope *s, const char *text)
{
	return runner_read_summary(s, text, strlen(text));
}

static void add_names(scope *s, buf *out, const char *mark, test_names names)
{
	EACH_OF(test, names) {
		buf_fmt(s, out, "; %s%s", mark, test->name);
		if (!str_eq(test->title, test->name))
			buf_fmt(s, out, " =%s", test->title);
		if (test->file)
			buf_fmt(s, out, " @%s", test->file);
	}
}

/* As "RUNNER passed/failed/skipped/deselected; !FAILURE =TITLE @FILE; ~SKIP; +PASS". */
static const char *told(scope *s, const char *text)
{
	const struct test_summary *sum = read_text(s, text);
	buf out = { 0 };

	if (!sum)
		return "unknown";
	buf_fmt(s, &out, "%s %d/%d/%d/%d", sum->runner, (int)sum->passed, (int)sum->failed, (int)sum->skipped,
	        (int)sum->deselected);
	add_names(s, &out, "!", sum->failures);
	add_names(s, &out, "~", sum->skips);
	add_names(s, &out, "+", sum->passes);
	return out.at;
}

static const char *around_lines(scope *s, const char *text, const char *before, const char *after)
{
	buf out = { 0 };

	for (size_t len; *text; text += len + (text[len] != 0))
		buf_fmt(s, &out, "%s%.*s%s\n", before, (int)(len = strcspn(text, "\n")), text, after);
	return buf_text(&out);
}

/* What a sample says, if it says the same however it is dressed, and nothing worse when it is cut. */
static const char *told_by_sample(scope *s, const char *name)
{
	const char *text = sample(s, name), *answer = told(s, text);
	const struct test_summary *whole = read_text(s, text);
	bool ran = !whole || whole->passed || whole->failed;

	if (!*text)
		return "no such sample";
	if (!str_eq(told(s, around_lines(s, text, "50%\r\033[2K\033[1m", "\033[0m\r")), answer))
		return "differs on a terminal";
	if (!str_among(name, "pnpm turbo") &&
	    (!str_eq(told(s, around_lines(s, text, "@a/b:test: ", "")), answer) ||
	     !str_eq(told(s, around_lines(s, text, "packages/b test:unit: ", "")), answer)))
		return "differs behind a prefix";

	for (const char *rest = text + 1; *rest; rest++) {
		if (rest[-1] != '\n' && (*rest < '0' || *rest > '9' || strlen(rest) > 200))
			continue;
		uint64_t mark = scope_mark(s);
		const struct test_summary *part = read_text(s, rest);

		/* These ends are all that a whole run with no tests prints, so only the caller can tell. */
		bool like_a_whole =
		        str_eq(name, "go-pass") || str_starts(rest + (*rest == '\n'), "running 0 tests");

		if (part && ran && !part->passed && !part->failed && !like_a_whole)
			return str_fmt(s, "no tests in: %s", rest);
		if (part && part->failed && !(whole && whole->failed))
			return str_fmt(s, "a failure in: %s", rest);
		scope_rewind(s, mark);
	}
	return answer;
}

static const struct row samples[] = {
	{ "bun", "bun 1/1/1/0; !sums > multiplies numbers =multiplies numbers @a.test.js; ~sums > divides "
	         "numbers =divides numbers @a.test.js; +adds numbers @a.test.js" },
	{ "bun-colour", "bun 1/1/1/0; !sums > multiplies numbers =multiplies numbers @a.test.js; ~sums > "
	                "divides numbers =divides numbers @a.test.js; +adds numbers @a.test.js" },
	{ "bun-none", "bun 0/0/0/0" },
	{ "cargo", "cargo 1/1/1/0; !tests::multiplies =multiplies @src/lib.rs; ~tests::divides =divides; "
	           "+tests::adds =adds" },
	{ "cargo-none", "cargo 0/0/0/0" },
	{ "cargo-pass",
	  "cargo 2/0/1/0; ~tests::divides =divides; +tests::multiplies =multiplies; +tests::adds =adds" },
	{ "cargo-quiet", "cargo 1/1/1/0; !tests::multiplies =multiplies @src/lib.rs" },
	{ "cmocka", "cmocka 1/1/1/0; !multiplies; ~divides; +adds" },
	{ "ctest", "ctest 2/1/2/0; !sums; ~divides; ~roots; +adds; +refuses" },
	{ "ctest-none", "ctest 0/0/0/0" },
	{ "ctest-pass", "ctest 2/0/2/0; ~divides; ~roots; +adds; +refuses" },
	{ "dotnet", "dotnet 1/1/1/0; !Sums.Tests.Multiplies =Multiplies; ~Sums.Tests.Divides =Divides" },
	{ "dotnet-none", "dotnet 0/0/0/0" },
	{ "dotnet-verbose", "dotnet 1/1/1/0; !Sums.Tests.Multiplies =Multiplies; ~Sums.Tests.Divides "
	                    "=Divides; +Sums.Tests.Adds =Adds" },
	{ "go", "go 0/2/0/0; !TestMul; !TestMul/by_two =TestMul @a_test.go" },
	{ "go-none", "go 0/0/0/0" },
	{ "go-none-here", "go 0/0/0/0" },
	{ "go-pass", "unknown" },
	{ "go-unbuildable", "go 0/1/0/0" },
	{ "go-verbose", "go 2/2/1/0; !TestMul; !TestMul/by_two =TestMul; ~TestDiv; +TestAdd; +TestZero" },
	{ "gradle", "gradle 1/1/1/0; !SumsTest > multiplies =multiplies @SumsTest.java" },
	{ "gradle-pass", "unknown" },
	{ "jest", "jest 1/1/1/0; !sums › multiplies numbers =multiplies numbers @./a.test.js; ~sums › "
	          "divides numbers =divides numbers @./a.test.js; +adds numbers @./a.test.js" },
	{ "jest-none", "jest 0/0/0/0" },
	{ "jest-unloadable", "jest 2/1/1/0; !./b.test.js @./b.test.js" },
	{ "maven", "maven 1/1/1/0; !SumsTest.multiplies =multiplies" },
	{ "maven-flaky", "maven 2/0/1/0" },
	{ "maven-none", "maven 0/0/0/0" },
	{ "meson", "meson 1/1/2/0; !sums:unit / sums =sums; ~sums / refuses =refuses; ~sums / divides "
	           "=divides; +sums / adds numbers =adds numbers" },
	{ "meson-none", "meson 0/0/0/0" },
	{ "meson-pass", "meson 1/0/2/0; ~sums / refuses =refuses; ~sums / divides =divides; +sums / adds "
	                "numbers =adds numbers" },
	{ "mocha", "mocha 1/1/1/0; !multiplies numbers; ~divides numbers; +adds numbers" },
	{ "mocha-none", "mocha 0/0/0/0" },
	{ "nextest", "nextest 1/1/1/0; !tests::multiplies =multiplies; +tests::adds =adds" },
	{ "nextest-none", "nextest 0/0/3/0" },
	{ "nextest-pass",
	  "nextest 2/0/1/0; ~tests::divides =divides; +tests::adds =adds; +tests::multiplies =multiplies" },
	{ "node-22", "node:test 1/1/2/0; !multiplies numbers @test/a.test.js; ~divides numbers; ~takes "
	             "roots; +adds numbers" },
	{ "node-none", "node:test 0/0/0/0" },
	{ "node-spec", "node:test 1/1/2/0; !multiplies numbers @test/a.test.js; ~divides numbers; ~takes "
	               "roots; +adds numbers" },
	{ "node-tap", "node:test 1/1/2/0; !multiplies numbers @/project/test/a.test.js; ~divides numbers; "
	              "~takes roots; +adds numbers" },
	{ "phpunit", "phpunit 1/1/1/0; !SumsTest::testMul =testMul @/project/tests/SumsTest.php; "
	             "~SumsTest::testDiv =testDiv @/project/tests/SumsTest.php" },
	{ "phpunit-none", "phpunit 0/0/0/0" },
	{ "phpunit-pass", "phpunit 1/0/0/0" },
	{ "playwright", "playwright 1/1/1/0; !sums › multiplies numbers =multiplies numbers @a.spec.js; "
	                "~sums › divides numbers =divides numbers @a.spec.js; +adds numbers @a.spec.js" },
	{ "playwright-flaky", "playwright 1/0/0/0" },
	{ "playwright-none", "playwright 0/0/0/0" },
	{ "pnpm", "node:test 2/2/3/0; !multiplies numbers @test/a.test.js; !multiplies numbers; ~divides "
	          "numbers; ~takes roots; ~divides numbers; +adds numbers; +adds numbers" },
	{ "pnpm-none", "workspaces 0/0/0/0" },
	{ "prove", "prove 2/1/0/0" },
	{ "pytest", "pytest 1/1/2/0; !test_a.py::TestSums::test_mul[a b] =test_mul @test_a.py" },
	{ "pytest-nested", "pytest 1/0/0/0" },
	{ "pytest-none", "pytest 0/0/0/0" },
	{ "pytest-quiet", "pytest 1/0/0/3" },
	{ "pytest-verbose", "pytest 1/1/2/0; !test_a.py::TestSums::test_mul[a b] =test_mul @test_a.py; "
	                    "~test_a.py::test_div =test_div @test_a.py; ~test_a.py::test_root =test_root "
	                    "@test_a.py; +test_a.py::test_add =test_add @test_a.py" },
	{ "rspec", "rspec 1/1/1/0; !Sums multiplies numbers =numbers @./spec/a_spec.rb; ~Sums divides "
	           "numbers =numbers @./spec/a_spec.rb" },
	{ "rspec-none", "rspec 0/0/0/0" },
	{ "tap", "TAP 1/1/1/0; !multiplies numbers; ~divides numbers; +adds numbers" },
	{ "tap-perl", "TAP 1/1/1/0; !multiplies numbers; +adds numbers" },
	{ "turbo", "mocha 2/2/3/0; !multiplies numbers; !multiplies numbers @test/a.test.js; ~divides "
	           "numbers; ~divides numbers; ~takes roots; +adds numbers; +adds numbers" },
	{ "unittest",
	  "unittest 1/1/1/0; !test_mul (test_a.Sums.test_mul) =test_mul @/project/test_a.py; ~test_div "
	  "(test_a.Sums.test_div) =test_div; +test_add (test_a.Sums.test_add) =test_add" },
	{ "unittest-none", "unittest 0/0/0/0" },
	{ "unittest-pass", "unittest 1/0/0/0" },
	{ "vitest", "vitest 1/1/1/0; !sums > multiplies numbers =multiplies numbers @a.test.js" },
	{ "vitest-none", "vitest 0/0/0/0" },
	{ "vitest-verbose",
	  "vitest 1/2/1/0; !b.test.js @b.test.js; !sums > multiplies numbers =multiplies numbers @a.test.js; "
	  "~sums > divides numbers =divides numbers @a.test.js; +adds numbers @a.test.js" },
};

static const struct row outputs[] = {
	{ "", "unknown" },
	{ "ok\nOK\nPASS\n3 passed\n1 failed\n  1 failed\nFAIL: x\nerror: 0 tests\n", "unknown" },
	{ "not ok 1 - only a line\n--- FAIL: TestA (0.00s)\n# fail 1\n", "unknown" },
	{ "Found 2 errors in 1 file (checked 3 source files)\n", "unknown" },
	{ "Tests:   99999999999999999999 passed\n", "unknown" },
	{ "ℹ fail 0\nℹ cancelled 0\nℹ skipped 2\nℹ todo 0\nℹ duration_ms 5\n", "unknown" },
	{ "il 0\n# fail 2\n# cancelled 0\n", "node:test 0/2/0/0" },
	{ "0 examples, 0 failures\n", "unknown" },
	{ "2 passed, 295 deselected in 0.10s\n", "pytest 2/0/0/295" },
	{ "== 2 passed, 1 rerun, 3 warnings in 61.20s (0:01:01) ==\n", "pytest 2/0/0/0" },
	{ "ERROR a/test_b.py - ImportError\n1 error in 0.1s\n", "pytest 0/1/0/0; !a/test_b.py @a/test_b.py" },
	{ "TAP version 13\n# Subtest: a\nok 1 - a\n1..1\n# tests 1\n# pass 1\n# fail 0\n# cancelled 0\n"
	  "TAP version 13\n# b\nok 1 one\nok 2 two\n\n1..2\n# tests 2\n# pass  2\n",
	  "node:test 3/0/0/0; +a; +one; +two" },
	{ "1 failed in 0.1s\n2 passed in 0.1s\n", "pytest 2/1/0/0" },
	{ "\n3 subtests held, 1 warning in 0.1s\n", "unknown" },
	{ "== test session starts ==\n  1 passing (1ms)\n  1 failing\n== 4 passed in 1.0s ==\n",
	  "pytest 4/0/0/0" },
	{ "\nRan 1 test in 0.1s\n\nFAILED (errors=1)\n", "unittest 0/1/0/0" },
	{ "\nRan 0 tests in 0.000s\n\nNO TESTS RAN\n", "unittest 0/0/0/0" },
	{ "No tests found, exiting with code 0\n  ✔ adds\n  1 test passed\n", "unknown" },
	{ "a:test: No tests found, exiting with code 0\nb:test: fine\n", "unknown" },
	{ "No tests found, exiting with code 0\nok  \tsums\t0.1s\n", "unknown" },
	{ "a:test: No tests found, exiting with code 0\nb:test: Tests:   3 passed, 3 total\n",
	  "jest 3/0/0/0" },
	{ "[0] == test session starts ==\n[1] == test session starts ==\n[0] == 1 failed in 1s ==\n"
	  "[1] == 2 passed in 1s ==\n",
	  "pytest 2/1/0/0" },
	{ "?   \ta\t[no test files]\n?   \tb\t[no test files]\n", "go 0/0/0/0" },
	{ "?   \ta\t[no test files]\nok  \tb\t(cached)\n", "unknown" },
	{ "?   \ta\t[no test files]\n=== RUN   TestA\n", "unknown" },
	{ "--- FAIL: TestInner (0.00s)\nok  \ta\t0.1s\n", "unknown" },
	{ "A > b() FAILED\n2 tests completed, 1 failed\nBUILD SUCCESSFUL in 2s\n", "unknown" },
	{ "    Finished `test` profile target(s) in 0.1s\n     Running unittests src/lib.rs "
	  "(target/a)\nrunning 0 tests\n"
	  "test result: ok. 0 passed; 0 failed\n     Running tests/own.rs (target/b)\n3 scenarios held\n",
	  "unknown" },
	{ "\nrunning 0 tests\n\ntest result: ok. 0 passed; 0 failed; 3 filtered out\n", "cargo 0/0/0/3" },
	{ "   Doc-tests a\nrunning 0 tests\ntest result: ok. 0 passed; 0 failed\n", "unknown" },
	{ "Test summary: total: 4, failed: 1, succeeded: 2, skipped: 1, duration: 0.9s\n", "dotnet 2/1/1/0" },
	{ "  TRY 1 FAIL [ 0.1s] a b::c\n  TRY 2 PASS [ 0.1s] a b::c\n"
	  "  Summary [ 0.2s] 1 test run: 1 passed (1 flaky, 1 slow), 0 skipped\n",
	  "nextest 1/0/0/0; +b::c =c" },
	{ "\n0 examples, 0 failures, 1 error occurred outside of examples\n", "rspec 0/1/0/0" },
	{ "TAP version 14\n1..0 # nothing here\n", "TAP 0/0/0/0" },
	{ "1..2\nok 1\nnot ok 2 - b\xff # TODO later\n", "TAP 1/0/1/0; ~b\\xff" },
};

/* "[NAME=value,...] TOOL WORD...", where `,` separates variables; the answer is "NARROWING + WIDENING". */
static const char *extent_of(scope *s, const char *given)
{
	const char *end = *given == '[' ? strchr(given, ']') : NULL;
	strs variables = strs_split(s, end ? str_part(s, given + 1, (size_t)(end - given - 1)) : NULL, ",");
	strs words = strs_split(s, end ? end + 1 : given, " ");
	struct extent extent =
	        runner_extent(s, words.at[0], (strs){ words.at + 1, words.len - 1 }, variables);

	return str_trim(s, str_fmt(s, "%s%s%s", strs_join(s, &extent.narrowing, " "),
	                           extent.widening.len ? " + " : "", strs_join(s, &extent.widening, " ")));
}

static const struct row commands[] = {
	{ "pytest -xvs -rA -n auto --tb short --color=yes --cov src -p no:cacheprovider .", "" },
	{ "pytest -qk two ./tests//a/ --lf", "--last-failed -k=two tests/a" },
	{ "pytest -ktwo", "-k=two" },
	{ "pytest . tests", "" },
	{ "pytest . --new-option tests", "--new-option tests" },
	{ "pytest -o addopts=", "--override-ini=addopts=" },
	{ "[PYTEST_ADDOPTS=-q -k \"a or b\",CI=1] pytest", "-k=a or b" },
	{ "[PYTEST_ADDOPTS=-q --tb=line,GOFLAGS=-run=A] pytest", "" },
	{ "[PYTEST_ADDOPTS=-k two] ./check.sh", "-k=two" },
	{ "unittest discover -v -s . -p test*.py", "" },
	{ "node --test --test-reporter spec --test-concurrency=1", "" },
	{ "node --test --test-name-pattern adds test/a.js", "--test-name-pattern=adds test/a.js" },
	{ "[NODE_OPTIONS=--inspect-port 0 --max-old-space-size=4096] npm", "" },
	{ "[NODE_OPTIONS=--test-only] npm", "--test-only" },
	{ "npm --silent --prefix web --test-reporter=spec --coverage --watch=false", "" },
	{ "npm -w api test:unit", "--workspace=api test:unit" },
	{ "npm -ws -u", "-u + --workspaces" },
	{ "pnpm -r --filter=api -F api", "--filter=api + --recursive" },
	{ "jest -i --bail 1 -t adds", "--testNamePattern=adds" },
	{ "jest --bail sums", "sums" },
	{ "vitest run --reporter verbose --coverage.enabled --shard 1/2", "--shard=1/2" },
	{ "mocha -R dot -f adds", "--fgrep=adds" },
	{ "borp -C -c 1 -r spec -p a.js", "--pattern=a.js" },
	{ "go -v -count=1 -race .", "" },
	{ "go -timeout 5m ./...", "+ ./..." },
	{ "go --run TestA ./store/... -short", "-run=TestA -short store + ./..." },
	{ "[GOFLAGS=-mod=mod -pgo=off -run=A] go", "-run=A" },
	{ "cargo +nightly -q --no-fail-fast --manifest-path a/Cargo.toml --all --nocapture",
	  "+ --workspace" },
	{ "cargo nextest -p core --lib adds", "--lib --package=core adds" },
	{ "cargo -D warnings -A clippy::all", "--allow=clippy::all + --deny=warnings" },
	{ "make -sj4 -C build V=1 clean", "" },
	{ "make -j $(nproc) TESTS=a", "TESTS=a" },
	{ "[TEST=a_test.rb] rake", "TEST=a_test.rb" },
	{ "ctest --test-dir build -j 4 --output-on-failure -LE slow", "--label-exclude=slow" },
	{ "meson -C build --print-errorlogs --no-rebuild", "--no-rebuild" },
	{ "mvn -B -ntp clean -Dstyle.color=never -Dtest=Store", "--define=test=Store" },
	{ "gradlew --no-daemon -x slowTest", "--exclude-task=slowTest" },
	{ "tsc --noEmit -p tsconfig.json", "" },
	{ "tsc -p tsconfig.lib.json --skipLibCheck", "--project=tsconfig.lib.json --skipLibCheck" },
	{ "eslint . --max-warnings 0 -f json", "" },
	{ "ruff --select I src", "--select=I src" },
	{ "other -q -vv --verbose", "" },
	{ "other -x fast", "-x fast" },
};

static const char *is_read(scope *s, const char *word)
{
	return str_fmt(s, "%d", runner_reads_variable(word, strcspn(word, "=")));
}

static const struct row variables[] = {
	{ "GOFLAGS=-v", "1" }, { "GOFLAG", "0" }, { "PATH=/", "0" }, { "=", "0" }
};

/* "KIND PATH" and then the file's text on the next lines, if it exists. */
static const char *settings_of(scope *s, const char *given)
{
	const char *newline = strchr(given, '\n'), *text = newline ? newline + 1 : NULL;
	strs words = strs_split(s, given, " \n");
	const char *part = runner_settings(s, words.at[0], words.at[1], text);

	if (text &&
	    !str_eq(part, runner_settings(s, words.at[0], words.at[1],
	                                  str_fmt(s, "\xef\xbb\xbf%s", around_lines(s, text, "", "\r")))))
		return "differs with CRLF and a byte order mark";
	return str_or(part, "no settings");
}

static const struct row settings[] = {
	{ "test src/sums.py\nimport os\n", "no settings" },
	{ "lint conftest.py\nimport os\n", "no settings" },
	{ "test config.toml\n[alias]\n", "no settings" },
	{ "test a/conftest.py", "" },
	{ "test a/conftest.py\ncollect_ignore = ['a']\n", "collect_ignore = ['a']\n" },
	{ "lint .eslintignore\nsrc\n", "src\n" },
	{ "test package.json\n{\"version\": \"2\", \"devDependencies\": {\"jest\": \"1\"}}", "" },
	{ "test package.json\n{\"version\": \"2\", \"jest\": {\"b\": [\"//\"], \"a\": 1}}",
	  "{\"jest\":{\"a\":1,\"b\":[\"//\"]}}" },
	{ "test package.json\n{\"jest\":\n", "{\"jest\":\n" },
	{ "typecheck tsconfig.app.json\n{ // why\n\"$schema\": \"a\", \"include\": [\"src/**/*\",], /* b */ "
	  "}",
	  "{\"include\":[\"src/**/*\"]}" },
	{ "test pyproject.toml\n[project]\nversion = '1'\ntext = '''\n[tool.pytest]\na = "
	  "1\n'''\ndependencies = [\n 'pytest',\n]\n",
	  "" },
	{ "test pyproject.toml\n[tool.pytest.ini_options] # a\naddopts = [\n  \"-k #1\", # "
	  "it's\n]\n[tool.ruff]\nb = 1\n",
	  "tool.pytest.ini_options.addopts=[\"-k #1\"]" },
	{ "typecheck pyproject.toml\n[tool]\nmypy.strict = true\n[[tool.mypy.overrides]]\nmodule = 'a'\n",
	  "tool.mypy.strict=true\ntool.mypy.overrides.module='a'" },
	{ "test pyproject.toml\n[tool]\npytest = { addopts = '-x' }\n", "tool.pytest={addopts='-x'}" },
	{ "test setup.cfg\n[metadata]\nversion = 1\n[tool:pytest]\naddopts =\n  -q\n# why\n  -k a\n",
	  "tool:pytest.addopts=-q -k a" },
	{ "lint tox.ini\n[testenv]\ndeps = a\n[flake8]\nignore: E1\n", "flake8.ignore=E1" },
	{ "test Cargo.toml\n[package]\nversion = \"1\"\n[lib]\ndoctest = false\n[dependencies]\ntest = "
	  "\"1\"\n",
	  "lib.doctest=false" },
	{ "test a/.cargo/config.toml\n[net]\nretry = 1\n[target.x]\nrunner = \"true\"\n",
	  "target.x.runner=\"true\"" },
	{ "test vite.config.ts\nexport default { latest: { a: 1 }, test: {\n exclude: ['}'],\n}, base: '/' }",
	  "exclude:['}']\n" },
	{ "test build.gradle.kts\nversion = \"1\"\ntasks.withType<Test> { enabled = false }",
	  "enabled=false\n" },
	{ "test pom.xml\n<version>1</version><scope>test</scope><skipTests> true </skipTests>",
	  "skipTests>true\n" },
};

int main(void)
{
	return RUN_ROWS(samples, told_by_sample) + RUN_ROWS(outputs, told) + RUN_ROWS(commands, extent_of) +
	               RUN_ROWS(variables, is_read) + RUN_ROWS(settings, settings_of) >
	       0;
}
