/* Any bytes as a command line. */
#include "base/mask.h"
#include "base/text.h"
#include "fuzz.h"
#include "rules/line.h"

static const char policy_text[] =
        "{\"evidence\": {\"kinds\": [{\"kind\": \"test\", \"argv\": [[\"ci\", \"*\"]]},"
        "{\"kind\": \"lint\", \"run\": \"make lint\", \"exact\": true}]},"
        "\"actions\": {\"custom\": [{\"kind\": \"ship\", \"argv\": [[\"ship\", \"it\"]]}]}}";

static const char *alias(scope *s, const char *dir, const char *name, void *arg)
{
	(void)s, (void)dir, (void)arg;
	return str_eq(name, "p") ? "push -u" : str_eq(name, "s") ? "!git p" : NULL;
}

static void check_line(scope *s, struct line line)
{
	REQUIRE(!line.over_limit || line.opaque);
	EACH(step, line.steps) {
		REQUIRE(step_text(s, *step) && (*step)->program);
		REQUIRE(!(*step)->opaque || line.opaque);
		EACH(action, (*step)->actions)
			REQUIRE(action->kind && action->words.len && js_dump(s, action->stated));
		EACH(check, (*step)->checks)
			REQUIRE(check->kind && *check->kind && check->tool);
		EACH(file, (*step)->writes)
			REQUIRE(file->path.text);
	}
}

/* Whatever the text is, once quoted it is one word, and hides no command after it. */
static void check_quoted(scope *s, const struct policy *policy, const char *text)
{
	const char *quoted = str_fmt(s, "echo %s && git push", text_quote(s, text));
	struct line line = line_read(s, policy, quoted, strlen(quoted), NULL, NULL);

	REQUIRE(!line.opaque && line.steps.len == 2 && line.steps.at[1]->actions.len == 1);
	REQUIRE(line.steps.at[0]->words.len == 2 && str_eq(line.steps.at[0]->words.at[1].text, text));
}

void fuzz_one(scope *s, const char *bytes, size_t len)
{
	const char *text = str_part(s, bytes, len);
	struct policy *policy;

	REQUIRE(policy_parse(&policy, s, policy_text, strlen(policy_text)) == 0);
	check_line(s, line_read(s, policy, bytes, len, alias, NULL));
	check_quoted(s, policy, text);
	REQUIRE(!strpbrk(text_brief(s, mask_text(s, text), len), "\033\r\n"));
	mask_words(s, strs_split(s, text, " ").at);
}
