/* Any bytes as a runner's output, as its words and variables, and as its settings. */
#include "runners/runners.h"

#include "fuzz.h"

static void require_names(test_names names, int64_t count)
{
	REQUIRE(count > 0 || (count == 0 && !names.len));
	EACH_OF(test, names)
		REQUIRE(*test->name && strstr(test->name, test->title) && !strpbrk(test->name, "\033\r\n"));
}

void fuzz_one(scope *s, const char *bytes, size_t len)
{
	static const char *const tools[] = { "pytest", "go", "npm", "cargo", "mvn", "other" };
	static const char *const files[] = { "package.json", "pyproject.toml", "tox.ini", "vite.config.ts",
		                             "pom.xml" };
	const struct test_summary *summary = runner_read_summary(s, bytes, len);
	const char *text = str_part(s, bytes, len);
	strs words = strs_split(s, text, "\t\n");

	if (summary) {
		REQUIRE(summary->runner);
		require_names(summary->passes, summary->passed);
		require_names(summary->failures, summary->failed);
		require_names(summary->skips, summary->skipped);
	}
	struct extent extent = runner_extent(s, tools[len % COUNT(tools)], words, words);

	EACH_OF(word, extent.narrowing)
		REQUIRE(*word);
	EACH_ROW(file, files)
		REQUIRE(runner_settings(s, "test", *file, text));
}
