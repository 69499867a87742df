/* A runner is a row of the table at the end. Samples of each are in tests/data/runners. */
#include "runners/formats.h"

#define NODE_COUNTS(mark)                                                                                    \
	{ mark " tests %i", COUNTS_TESTS }, { mark " suites %i", COUNTS_TESTS },                             \
	        { mark " pass %p", COUNTS_TESTS | TELLS_PASSES }, { mark " fail %f", COUNTS_TESTS },         \
	        { mark " cancelled %f", COUNTS_TESTS | IS_OURS }, { mark " skipped %s", COUNTS_TESTS },      \
	        { mark " todo %s", COUNTS_TESTS },                                                           \
	{                                                                                                    \
		mark " duration_ms %i", COUNTS_TESTS | IS_OURS                                               \
	}

static const struct line_format node[] = {
	NODE_COUNTS("#"),
	NODE_COUNTS("ℹ"),
	{ "TAP version %i", .opens = "" },
	{ "# Subtest: *", GOES_ON },
	{ "~ok %i - %{*%} # SKIP*", NAMES_SKIP },
	{ "~ok %i - %{*%} # TODO*", NAMES_SKIP },
	{ "~not ok %i - %{*%} # TODO*", NAMES_SKIP },
	{ "~ok %i - %{*%}", NAMES_PASS },
	{ "~not ok %i - %{*%}", NAMES_FAILURE },
	{ "~location: '%[*%]:%i:%i'", PLACES_LAST },
	{ "~type: 'suite'", DROPS_LAST },
	{ "~failureType: 'subtestsFailed'", DROPS_LAST },
	{ "✖ failing tests:", FOLLOWS },
	{ "test at %[*%]:%i:%i", NAMES_FILE | FOLLOWS, .opens = "failure" },
	{ "✖ %{*%} (%ims) # *", NAMES_SKIP | FOLLOWS, "failure", "" },
	{ "⚠ %{*%} (%ims) # *", NAMES_SKIP | FOLLOWS, "failure", "" },
	{ "✖ %{*%}%? (%ims)", NAMES_FAILURE | FOLLOWS, "failure", "" },
	{ "~▶ %{*%}", NAMES_SUITE },
	{ "~%w %{*%} (%ims) # *", NAMES_SKIP },
	{ "~✔ %{*%} (%ims)", NAMES_PASS },
	{ "~✖ %{*%} (%ims)", NAMES_FAILURE },
	{ 0 },
};

static const struct line_format jest[] = {
	{ "Test Suites: %b failed, *", COUNTS_TESTS | IS_OURS },
	{ "Tests:  %l", SUMMARY },
	{ "No tests found, exiting with code %i", SUMMARY },
	{ "No tests found related to files changed *", SUMMARY },
	{ "~PASS %[*%]%? (%i s*)", NAMES_FILE, .opens = "tree" },
	{ "~FAIL %[*%]%? (%i s*)", NAMES_FILE, .opens = "tree" },
	{ "", FOLLOWS, "tree", "" },
	{ "  ● Console", .opens = "" },
	{ "  ● Test suite failed to run", NAMES_FAILURE, .opens = "" },
	{ "  ● %{*%}", NAMES_FAILURE, .opens = "" },
	{ "~✓ %{*%}%? (%i ms)", NAMES_PASS | IN_SUITES, "tree" },
	{ "~✕ %{*%}%? (%i ms)", NAMES_FAILURE | IN_SUITES, "tree" },
	{ "~○ skipped %{*%}", NAMES_SKIP | IN_SUITES, "tree" },
	{ "~✎ todo %{*%}", NAMES_SKIP | IN_SUITES, "tree" },
	{ "~%{*%}", NAMES_SUITE | FOLLOWS, "tree" },
	{ 0 },
};

static const struct line_format vitest[] = {
	{ " RUN  v%i*", BEGINS },
	{ " Test Files  %b failed*", COUNTS_TESTS | IS_OURS },
	{ "      Tests  no tests", SUMMARY },
	{ "      Tests  %l", SUMMARY },
	{ "     Errors  %f error*", COUNTS_TESTS },
	{ "No test files found, exiting with code %i", SUMMARY },
	{ " FAIL  |%w| %[%w%] > %{*%}", NAMES_FAILURE },
	{ " FAIL  %[%w%] > %{*%}", NAMES_FAILURE },
	{ " FAIL  %[%w%] [ * ]", NAMES_FAILURE },
	{ " ✓ %[%w%] > %{*%}%? %ims%? (retry x%i)", NAMES_PASS },
	{ " ↓ %[%w%] > %{*%}", NAMES_SKIP },
	{ " □ %[%w%] > %{*%}", NAMES_SKIP },
	{ 0 },
};

static const struct line_format mocha[] = {
	{ "  %p passing (%i%w)", SUMMARY, .opens = "end" },
	{ "  %s pending", COUNTS_TESTS, "end" },
	{ "  %f failing", COUNTS_TESTS, "end", "failures" },
	{ "Error: No test files found*", SUMMARY },
	/* A failure is headed by its suites, one a line, and then its title. */
	{ "  %i) %{*%}:", NAMES_FAILURE | FOLLOWS, "failures" },
	{ "  %i) *", FOLLOWS, "failures", "heading" },
	{ "~%{*%}:", NAMES_FAILURE | FOLLOWS, "heading", "failures" },
	{ "~✔ %{*%}%? (%ims)", NAMES_PASS, .opens = "tree" },
	{ "~✓ %{*%}%? (%ims)", NAMES_PASS, .opens = "tree" },
	{ "~*", FOLLOWS, "failures" },
	{ "~- %{*%}", NAMES_SKIP },
	{ "~%i) %{*%}", NAMES_FAILURE },
	{ 0 },
};

static const struct line_format bun[] = {
	{ "bun test v%i*", BEGINS },
	{ " %p pass", COUNTS_TESTS | TELLS_PASSES },
	{ " %s skip", COUNTS_TESTS },
	{ " %s todo", COUNTS_TESTS },
	{ " %f fail", COUNTS_TESTS },
	{ " %b error%?s", COUNTS_TESTS },
	{ " %d filtered out", COUNTS_TESTS },
	{ "Ran %i %w across %i file*", COUNTS_TESTS | IS_OURS },
	{ "No tests found!", SUMMARY },
	{ "error: 0 test files matching *", SUMMARY },
	{ "error: regex * matched 0 tests*", SUMMARY },
	{ "%i tests %w:", NAMES_FILE },
	{ "%[%w.%w%]:", NAMES_FILE },
	{ "(pass) %{*%}%? [%i%w]", NAMES_PASS },
	{ "(fail) %{*%}%? [%i%w]", NAMES_FAILURE },
	{ "(skip) %{*%}", NAMES_SKIP },
	{ "(todo) %{*%}", NAMES_SKIP },
	{ "✓ %{*%}%? [%i%w]", NAMES_PASS },
	{ "✗ %{*%}%? [%i%w]", NAMES_FAILURE },
	{ "» %{*%}", NAMES_SKIP },
	{ "✎ %{*%}", NAMES_SKIP },
	{ 0 },
};

static const struct line_format playwright[] = {
	{ "Running %i %w using %i worker*", BEGINS },
	{ "  %f failed", COUNTS_TESTS, .opens = "failed" },
	{ "  %p flaky", COUNTS_TESTS, .opens = "" },
	{ "  %s interrupted", COUNTS_TESTS, .opens = "" },
	{ "  %s skipped", COUNTS_TESTS, .opens = "" },
	{ "  %s did not run", COUNTS_TESTS, .opens = "" },
	{ "  %p passed (%i%w)", SUMMARY, .opens = "" },
	{ "  %f %w %w not a part of any test*", COUNTS_TESTS },
	{ "Error: No tests found%?.", SUMMARY },
	{ "    [*] › %[%w%]:%i:%i › %{*%}%? ─*", NAMES_FAILURE | FOLLOWS | IS_OURS, "failed" },
	{ "    %[%w%]:%i:%i › %{*%}%? ─*", NAMES_FAILURE | FOLLOWS | IS_OURS, "failed" },
	{ "  ✓ %i [*] › %[%w%]:%i:%i › %{*%} (%i%w)", NAMES_PASS },
	{ "  ✓ %i %[%w%]:%i:%i › %{*%} (%i%w)", NAMES_PASS },
	{ "  - %i [*] › %[%w%]:%i:%i › %{*%}", NAMES_SKIP },
	{ "  - %i %[%w%]:%i:%i › %{*%}", NAMES_SKIP },
	{ 0 },
};

static const struct line_format pytest[] = {
	{ "*= test session starts =*", BEGINS },
	{ "=* no tests ran in %is*", SUMMARY },
	{ "no tests ran in %is*", SUMMARY },
	{ "=%w %l in %is%? *", SUMMARY | WRAPS },
	{ "= %l in %is%? *", SUMMARY | WRAPS },
	{ "%l in %is%? (%w)", SUMMARY },
	{ "FAILED %{%[%w%]::*%}%? - *", NAMES_FAILURE },
	{ "ERROR %{%[%w%]::*%}%? - *", NAMES_FAILURE },
	{ "ERROR %[%w.py%]%? - *", NAMES_FAILURE },
	{ "PASSED %{%[%w%]::*%}", NAMES_PASS },
	{ "XFAIL %{%[%w%]::*%}%? - *", NAMES_SKIP },
	{ "%{%[%w%]::*%} PASSED%? *", NAMES_PASS },
	{ "%{%[%w%]::*%} XPASS%? *", NAMES_PASS },
	{ "%{%[%w%]::*%} FAILED%? *", NAMES_FAILURE },
	{ "%{%[%w%]::*%} SKIPPED%? *", NAMES_SKIP },
	{ "%{%[%w%]::*%} XFAIL%? *", NAMES_SKIP },
	{ "[gw%i] [*] PASSED %{%[%w%]::*%}", NAMES_PASS },
	{ "[gw%i] [*] SKIPPED %{%[%w%]::*%}", NAMES_SKIP },
	{ 0 },
};

static const struct line_format unittest[] = {
	{ "Ran %t test%? in %is", COUNTS_TESTS, .opens = "end" },
	{ "Ran %t tests in %is", COUNTS_TESTS, .opens = "end" },
	{ "OK%? (%l)", SUMMARY, "end", "" },
	{ "FAILED (%l)", SUMMARY, "end", "" },
	{ "NO TESTS RAN%? (%l)", SUMMARY, "end", "" },
	{ "FAILED (failures=%f*)", COUNTS_TESTS | IS_OURS },
	{ "FAILED (errors=%f*)", COUNTS_TESTS | IS_OURS },
	{ "FAIL: %{%w (%w)%}*", NAMES_FAILURE, .opens = "traceback" },
	{ "ERROR: %{%w (%w)%}*", NAMES_FAILURE, .opens = "traceback" },
	{ "  File \"%[*%]\", line %i, in test*", PLACES_LAST, "traceback", "" },
	{ "%{%w (%w)%} ... ok", NAMES_PASS },
	{ "%{%w (%w)%} ... skipped*", NAMES_SKIP },
	{ "%{%w (%w)%} ... expected failure", NAMES_SKIP },
	{ 0 },
};

static const struct line_format cargo[] = {
	{ "~Finished *target(s) in *", STARTS_ALL },
	{ "     Running * (*)", PROMISES },
	{ "   Doc-tests %w", PROMISES },
	{ "running %i test%?s", BEGINS },
	{ "test result: %w. %l; finished in *", SUMMARY },
	{ "test result: %w. %l", SUMMARY },
	{ "test %{%[%w%] - *%} (line %i)* ... ok", NAMES_PASS },
	{ "test %{%[%w%] - *%} (line %i)* ... FAILED", NAMES_FAILURE },
	{ "test %{%[%w%] - *%} (line %i)* ... ignored*", NAMES_SKIP },
	{ "test %{%w%} *... ok", NAMES_PASS },
	{ "test %{%w%} *... FAILED", NAMES_FAILURE },
	{ "test %{%w%} *... ignored*", NAMES_SKIP },
	{ "---- %{%w%} stdout ----", NAMES_FAILURE, .opens = "output" },
	{ "thread '*' *panicked at %[%w%]:%i:%i:", PLACES_LAST, "output", "" },
	{ "failures:", .opens = "failures" },
	{ "    %{%w%}", NAMES_FAILURE, "failures" },
	{ 0 },
};

static const struct line_format nextest[] = {
	{ "~Starting %i %w across %i binar*", BEGINS },
	{ "~Summary [*] %w %w run: %l", SUMMARY },
	{ "~PASS [*] (*) %w %{%w%}", NAMES_PASS },
	{ "~PASS [*] %w %{%w%}", NAMES_PASS },
	{ "~SKIP [*] (*) %w %{%w%}", NAMES_SKIP | FOLLOWS },
	{ "~SKIP [*] %w %{%w%}", NAMES_SKIP | FOLLOWS },
	{ "~TRY %i PASS [*] * %{%w%}", NAMES_PASS },
	{ "~TRY %i FAIL [*] * %{%w%}", NAMES_FAILURE | FOLLOWS },
	{ "~FAIL [*] * %{%w%}", NAMES_FAILURE | FOLLOWS },
	{ "~TIMEOUT [*] * %{%w%}", NAMES_FAILURE | FOLLOWS },
	{ "~SIG%w [*] * %{%w%}", NAMES_FAILURE | FOLLOWS },
	{ 0 },
};

static const struct line_format go[] = {
	{ "=== RUN *", GOES_ON | TELLS_PASSES, .opens = "" },
	{ "~--- PASS: %{%w%} (%is)", NAMES_PASS, .opens = "" },
	{ "~--- SKIP: %{%w%} (%is)", NAMES_SKIP, .opens = "" },
	{ "~--- FAIL: %{%w%} (%is)", NAMES_FAILURE, .opens = "failure" },
	{ "~%[%w.go%]:%i:*", PLACES_LAST, "failure", "" },
	{ "testing: warning: no tests to run", .opens = "empty" },
	{ "?  %w [no test files]", SUMMARY },
	{ "FAIL", GOES_ON }, /* A package's line follows, or else one was cut off. */
	{ "ok  %w * [no tests to run]", SUMMARY, .opens = "" },
	{ "ok  %w %is*", SUMMARY, "empty", "" },
	{ "ok  %w %is*", COUNTS_TESTS | IS_OURS | SAYS_PASSED },
	{ "ok  %w (cached)*", COUNTS_TESTS | IS_OURS | SAYS_PASSED },
	{ "FAIL\t%w %is", COUNTS_TESTS | IS_OURS | SAYS_FAILED },
	{ "FAIL\t%w [%w failed]", COUNTS_TESTS | IS_OURS | SAYS_FAILED },
	{ 0 },
};

static const struct line_format ctest[] = {
	{ "Test project *", BEGINS },
	{ "%i%% tests passed, %f tests failed out of %t", SUMMARY | WRAPS },
	{ "%i%% tests passed out of %t", SUMMARY | WRAPS },
	{ "No tests were found!!!", SUMMARY },
	{ "No test configuration file found!", SUMMARY },
	{ "~*Test #%i: %{*%} .* Passed %i sec", NAMES_PASS },
	{ "The following tests did not run:", FOLLOWS, .opens = "not run" },
	{ "The following tests FAILED:", FOLLOWS | IS_OURS | SAYS_FAILED | WRAPS, .opens = "failed" },
	{ "~%i - %{*%} (Disabled)*", NAMES_SKIP | FOLLOWS, "not run", .adds = "st" },
	{ "~%i - %{*%} (Skipped)*", NAMES_SKIP | FOLLOWS, "not run", .adds = "s" },
	{ "~%i - %{*%} (*)*", NAMES_FAILURE | FOLLOWS, "failed" },
	{ 0 },
};

static const struct line_format meson[] = {
	{ "Ok:    %p", SUMMARY | WRAPS },
	{ "Expected Fail:  %s", COUNTS_TESTS },
	{ "Fail:    %f", COUNTS_TESTS },
	{ "Unexpected Pass:  %f", COUNTS_TESTS | IS_OURS },
	{ "Skipped:    %s", COUNTS_TESTS },
	{ "Timeout:    %f", COUNTS_TESTS },
	{ "No tests defined.", SUMMARY },
	{ "No suitable tests defined.", SUMMARY },
	{ "~%i/%i %{*%} OK  %is*", NAMES_PASS | GOES_ON },
	{ "~%i/%i %{*%} SKIP  %is*", NAMES_SKIP | GOES_ON },
	{ "~%i/%i %{*%} EXPECTEDFAIL %is*", NAMES_SKIP | GOES_ON },
	{ "~%i/%i %{*%} FAIL  %is*", NAMES_FAILURE | GOES_ON },
	{ "~%i/%i %{*%} ERROR  %is*", NAMES_FAILURE | GOES_ON },
	{ "~%i/%i %{*%} TIMEOUT  %is*", NAMES_FAILURE | GOES_ON },
	{ "~%i/%i %{*%} UNEXPECTEDPASS %is*", NAMES_FAILURE | GOES_ON },
	{ 0 },
};

static const struct line_format cmocka[] = {
	{ "[==========] *Running %i test(s).", BEGINS },
	{ "[ PASSED ] %p test(s).", SUMMARY },
	{ "[ FAILED ] *%f test(s), listed below:", COUNTS_TESTS | IS_OURS },
	{ "[ SKIPPED ] *%s test(s), listed below:", COUNTS_TESTS | IS_OURS },
	{ "[ OK ] %{*%}", NAMES_PASS },
	{ "[ FAILED ] %{*%}", NAMES_FAILURE | FOLLOWS },
	{ "[ SKIPPED ] %{*%}", NAMES_SKIP | FOLLOWS },
	{ 0 },
};

static const struct line_format maven[] = {
	{ "[INFO] Scanning for projects...", STARTS_ALL },
	{ "[INFO]  T E S T S", BEGINS },
	{ " T E S T S", BEGINS },
	/* Each class has such a line too, and the module's line repeats them. */
	{ "*Tests run: * Time elapsed*" },
	{ "[%w] Tests run: %t, %l", SUMMARY, .opens = "" },
	{ "Tests run: %t, %l", SUMMARY, .opens = "" },
	{ "[INFO] No tests to run.", SUMMARY },
	{ "[INFO] Tests are skipped.", SUMMARY },
	{ "[ERROR] Failures:", .opens = "failures" },
	{ "[ERROR] Errors:", .opens = "failures" },
	{ "[WARNING] Flakes:", .opens = "" },
	{ "[ERROR]   Run %i: %{%w%}:%i*", NAMES_FAILURE, "failures" },
	{ "[ERROR]   %{%w%}:%i*", NAMES_FAILURE, "failures" },
	{ "[ERROR]   %{%w.%w%}%? *", NAMES_FAILURE, "failures" },
	{ 0 },
};

static const struct line_format gradle[] = {
	{ "%t %w completed, %l", SUMMARY },
	{ "BUILD SUCCESSFUL in *", FOLLOWS | IS_OURS | SAYS_PASSED },
	{ "%{* > *%} FAILED", NAMES_FAILURE, .opens = "failure" },
	{ "%{* > *%} PASSED", NAMES_PASS, .opens = "" },
	{ "%{* > *%} SKIPPED", NAMES_SKIP, .opens = "" },
	{ "    %w at %[%w%]:%i", PLACES_LAST, "failure", "" },
	{ 0 },
};

static const struct line_format dotnet[] = {
	{ "%w! - %l, Duration: *", SUMMARY },
	{ "Test summary: %l, duration: *", SUMMARY },
	{ "Total tests: %t", SUMMARY, .opens = "end" },
	{ "Test run summary: *", COUNTS_TESTS | IS_OURS, .opens = "end" },
	{ "  succeeded: %p", COUNTS_TESTS | TELLS_PASSES, "end" },
	{ "  failed: %f", COUNTS_TESTS, "end" },
	{ "  skipped: %s", COUNTS_TESTS, "end" },
	{ "~Failed: %f", COUNTS_TESTS, "end" },
	{ "~Skipped: %s", COUNTS_TESTS, "end" },
	{ "No test is available in *", SUMMARY },
	{ "No test matches the given testcase filter *", SUMMARY },
	{ "  Passed %{*%} [*s]", NAMES_PASS, .opens = "" },
	{ "  Failed %{*%} [*s]", NAMES_FAILURE, .opens = "failure" },
	{ "  Skipped %{*%}%? [*s]", NAMES_SKIP, .opens = "" },
	{ "~at * in %[*%]:line %i", PLACES_LAST, "failure", "" },
	{ 0 },
};

static const struct line_format rspec[] = {
	{ "%t examples, %l", SUMMARY, .opens = "" },
	{ "%t example, %l", SUMMARY, .opens = "" },
	{ "rspec %[%w%]:%i # %{*%}", NAMES_FAILURE | FOLLOWS },
	{ "rspec '%[%w%][*]' # %{*%}", NAMES_FAILURE | FOLLOWS },
	{ "rspec %[%w%][*] # %{*%}", NAMES_FAILURE | FOLLOWS },
	{ "Pending: (Failures listed here *", .opens = "pending" },
	{ "Failures:", .opens = "" },
	{ "  %i) %{*%}", NAMES_SKIP, "pending" },
	{ "     # %[%w%]:%i*", PLACES_LAST, "pending" },
	{ 0 },
};

static const struct line_format phpunit[] = {
	{ "PHPUnit %i* by Sebastian Bergmann*", BEGINS },
	{ "OK (%p %w, %i assertion*)", SUMMARY },
	{ "Tests: %t, %l", SUMMARY },
	{ "No tests executed!", SUMMARY },
	{ "There %w %i failure%w", .opens = "failures" },
	{ "There %w %i error%w", .opens = "failures" },
	{ "There %w %i skipped test*", .opens = "skips" },
	{ "There %w %i incomplete test*", .opens = "skips" },
	{ "--", .opens = "" },
	{ "%i) %{%w::*%}", NAMES_FAILURE, "failures" },
	{ "%i) %{%w::*%}", NAMES_SKIP, "skips" },
	{ "%[/*Test.php%]:%i", PLACES_LAST },
	{ 0 },
};

static const struct line_format prove[] = {
	{ "Files=%i, Tests=%t, *", COUNTS_TESTS | TELLS_PASSES, .opens = "end" },
	{ "%w (Wstat: * Tests: %i Failed: %f)" },
	{ "Result: FAIL", COUNTS_TESTS | IS_OURS | SAYS_FAILED, "end", "" },
	{ "Result: %w", COUNTS_TESTS | IS_OURS, "end", "" },
	{ 0 },
};

static const struct line_format tap[] = {
	{ "TAP version %i", BEGINS },
	{ "1..0%? #*", SUMMARY },
	{ "1..%i", COUNTS_TESTS | IS_OURS },
	{ "Bail out!*", FOLLOWS | SAYS_FAILED },
	{ "ok %i %{*%}# SKIP*", NAMES_SKIP | FOLLOWS },
	{ "ok %i %{*%}# skip*", NAMES_SKIP | FOLLOWS },
	{ "ok %i %{*%}# TODO*", NAMES_SKIP | FOLLOWS },
	{ "not ok %i %{*%}# TODO*", NAMES_SKIP | FOLLOWS },
	{ "not ok %i %{*%}# todo*", NAMES_SKIP | FOLLOWS },
	{ "not ok %i %{*%}# SKIP*", NAMES_SKIP | FOLLOWS },
	{ "ok %i%? %{*%}%? # *", NAMES_PASS | FOLLOWS },
	{ "not ok %i%? %{*%}%? # *", NAMES_FAILURE | FOLLOWS },
	{ 0 },
};

static const struct line_format workspaces[] = {
	{ "No projects matched the filters*", SUMMARY },
	{ "None of the selected packages has a \"test*\" script", SUMMARY },
	{ "No tasks were executed as part of this run.", SUMMARY },
	{ "~WARNING No tasks were executed as part of this run.", SUMMARY },
	{ 0 },
};

/* A runner that we do not know may have run tests beside one that found none. */
static const struct line_format unknown[] = {
	{ "~✔ *", FOLLOWS | IS_OURS | SAYS_PASSED },
	{ "~✓ *", FOLLOWS | IS_OURS | SAYS_PASSED },
	{ "~*%i tests passed*", FOLLOWS | IS_OURS | SAYS_PASSED },
	{ "~*ll tests passed*", FOLLOWS | IS_OURS | SAYS_PASSED },
	{ 0 },
};

const struct format runner_formats[] = {
	{ "node:test", node, .hides = "TAP" },
	{ "jest", jest, " › " },
	{ "vitest", vitest, " > " },
	{ "mocha", mocha },
	{ "bun", bun, " > " },
	{ "playwright", playwright, " › " },
	{ "pytest", pytest, "::", "[" },
	{ "unittest", unittest, NULL, " " },
	{ "cargo", cargo, "::", .often_empty = true },
	{ "nextest", nextest, "::", .hides = "cargo" },
	{ "go", go, NULL, "/", .counts_names = true },
	{ "ctest", ctest },
	{ "meson", meson, " / " },
	{ "cmocka", cmocka },
	{ "maven", maven, ".", "([", .often_empty = true },
	{ "gradle", gradle, " > ", "([" },
	{ "dotnet", dotnet, ".", "(" },
	/* Nothing marks where the groups' descriptions end, so only the last word is surely the test's. */
	{ "rspec", rspec, " " },
	{ "phpunit", phpunit, "::", " #" },
	{ "prove", prove, .hides = "TAP" },
	{ "TAP", tap, .counts_names = true },
	{ "workspaces", workspaces },
	{ "unknown", unknown },
	{ 0 },
};
