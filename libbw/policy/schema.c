/* The shape of a policy, as a table. policy.schema.json says the same to editors. */
#include "policy/schema.h"

#include "base/clock.h"
#include "base/path.h"
#include "base/text.h"

#include <strings.h>

struct shape;
typedef int reader(json_t **out, scope *s, const struct shape *shape, json_t *given, const char *where);
static reader an_object, a_map, a_list, a_kind, a_path, a_folder, a_word, a_flag, a_choice, a_date, a_rule,
        a_command, a_duration, a_version, anything, some_words, some_cases;

enum { NULLABLE = 1, REQUIRED = 2, NOT_EMPTY = 4 };

struct shape {
	const char *key;
	reader *read;
	unsigned flags;
	const struct shape *of; /* The members of an object, ended by an empty row, or the item of a list. */
	const char *choices;
};

static const struct shape kind = { .read = a_kind }, path = { .read = a_path }, word = { .read = a_word };
static const struct shape words = { .read = a_list, NOT_EMPTY, &word }, kinds = { .read = a_list, 0, &kind };

static const struct shape conditions[] = {
	{ "branch", some_words }, { "remote", some_words }, { "force", a_flag },     { "delete", a_flag },
	{ "tags", a_flag },       { "noVerify", a_flag },   { "anyOf", some_words }, { 0 },
};
/* A rule without conditions has all of these but the first. */
static const struct shape case_members[] = {
	{ "when", an_object, NOT_EMPTY, conditions },
	{ "decision", a_choice, REQUIRED, .choices = "allow ask deny" },
	{ "expiresAt", a_date },
	{ "strict", a_flag },
	{ "shared", a_word },
	{ "note", anything, NULLABLE },
	{ 0 },
};
static const struct shape one_case = { .read = a_rule, .of = case_members };
static const struct shape rule = { .read = some_cases, NOT_EMPTY, &one_case };

static const struct shape check_members[] = {
	{ "kind", a_kind, REQUIRED },
	{ "argv", a_list, NOT_EMPTY, &words },
	{ "run", a_command },
	{ "exact", a_flag },
	{ "whole", a_flag },
	{ "summary", a_flag },
	{ "timeout", a_duration },
	{ "cwd", a_folder },
	{ "scope", a_list, NOT_EMPTY, &path },
	{ 0 },
};
static const struct shape check = { .read = an_object, .of = check_members };

static const struct shape custom_members[] = {
	{ "kind", a_kind, REQUIRED },
	{ "argv", a_list, NOT_EMPTY, &words },
	{ "tools", a_list, NOT_EMPTY, &word },
	{ "anyOf", some_words },
	{ "once", a_flag },
	{ 0 },
};
static const struct shape custom = { .read = an_object, .of = custom_members };

static const struct shape completion[] = { { "require", a_list, NULLABLE, &kind }, { 0 } };
static const struct shape evidence[] = { { "ignore", a_list, 0, &path },
	                                 { "kinds", a_list, NULLABLE, &check },
	                                 { "trust", a_list, 0, &word },
	                                 { "caveats", a_choice, .choices = "send-back report refuse" },
	                                 { 0 } };
static const struct shape actions[] = {
	{ "default", a_rule, NULLABLE, case_members + 1 },
	{ "rules", a_map, 0, &rule },
	{ "custom", a_list, NULLABLE, &custom },
	{ "require", a_map, 0, &kinds },
	{ 0 },
};
static const struct shape tdd[] = {
	{ "mode", a_choice, .choices = "off on strict" },
	{ "runner", a_kind },
	{ "tests", a_list, 0, &path },
	{ 0 },
};
static const struct shape review[] = { { "require", a_list, 0, &kind },
	                               { "highRisk", a_list, 0, &path },
	                               { 0 } };

static const struct shape top[] = {
	{ "$schema", anything, NULLABLE },
	{ "version", a_version },
	{ "completion", an_object, 0, completion },
	{ "evidence", an_object, 0, evidence },
	{ "actions", an_object, 0, actions },
	{ "protect", a_list, 0, &path },
	{ "opaque", a_rule, NULLABLE, case_members + 1 },
	{ "tdd", an_object, 0, tdd },
	{ "review", an_object, 0, review },
	{ 0 },
};

static int wrong(scope *s, const char *where, const char *wanted, const json_t *given)
{
	return fail(s, BW_EPOLICY, "%s must be %s, not %s", *where ? where : "the whole file", wanted,
	            str_clip(s, js_dump(s, given), 60));
}

static const char *below(scope *s, const char *where, const char *key)
{
	return str_fmt(s, "%s%s%s", where, *where ? "." : "", str_clip(s, key, 80));
}

static int add_member(scope *s, json_t *object, const char *key, const struct shape *shape, json_t *given,
                      const char *where)
{
	json_t *value = NULL;

	if (json_object_get(object, key))
		return fail(s, BW_EPOLICY, "%s is given twice, in different letter case; keep one",
		            below(s, where, key));
	if (json_is_null(given) && (shape->flags & NULLABLE))
		return 0;
	TRY(shape->read(&value, s, shape, given, below(s, where, key)));
	if (value)
		js_put(s, object, key, value);
	return 0;
}

static int unknown_key(scope *s, const struct shape *members, const char *key, const char *where)
{
	strs names = { 0 };

	for (; members->key; members++)
		PUSH(s, names, members->key);
	return fail(s, BW_EPOLICY, "unknown key %s%s", below(s, where, key), text_suggest(s, key, &names));
}

static int an_object(json_t **out, scope *s, const struct shape *shape, json_t *given, const char *where)
{
	const struct shape *member;
	const char *key;
	json_t *value;

	if (!json_is_object(given))
		return wrong(s, where, "an object", given);
	if ((shape->flags & NOT_EMPTY) && !json_object_size(given))
		return fail(s, BW_EPOLICY, "%s must not be empty", where);
	*out = js_object(s, "");
	json_object_foreach(given, key, value) {
		for (member = shape->of; member->key && strcasecmp(member->key, key) != 0; member++)
			;
		if (!member->key)
			return unknown_key(s, shape->of, key, where);
		TRY(add_member(s, *out, member->key, member, value, where));
	}
	for (member = shape->of; member->key; member++)
		if ((member->flags & REQUIRED) && !js_get(*out, member->key))
			return fail(s, BW_EPOLICY, "%s needs \"%s\"", where, member->key);
	return 0;
}

static int a_map(json_t **out, scope *s, const struct shape *shape, json_t *given, const char *where)
{
	const char *key;
	json_t *value;

	if (!json_is_object(given))
		return wrong(s, where, "an object whose keys are kinds of action", given);
	*out = js_object(s, "");
	json_object_foreach(given, key, value)
		TRY(add_member(s, *out, str_lower(s, str_trim(s, key)), shape->of, value, where));
	return 0;
}

static int a_list(json_t **out, scope *s, const struct shape *shape, json_t *given, const char *where)
{
	const char *wanted = shape->of == &words ? "a list of word lists, such as [[\"make\", \"test\"]]"
	                     : shape == &words   ? "a list of words, such as [\"make\", \"test\"]"
	                                         : "a list";

	if (!json_is_array(given))
		return wrong(s, where, wanted, given);
	if ((shape->flags & NOT_EMPTY) && !json_array_size(given))
		return fail(s, BW_EPOLICY, "%s must not be empty", where);
	*out = js_array(s);
	EACH_JSON(item, given) {
		json_t *value;

		TRY(shape->of->read(&value, s, shape->of, item,
		                    str_fmt(s, "%s[%zu]", where, json_array_size(*out))));
		js_add(s, *out, value);
	}
	return 0;
}

static const char *folded(scope *s, const json_t *given)
{
	return str_lower(s, str_trim(s, str_or(json_string_value(given), "")));
}

static int a_kind(json_t **out, scope *s, const struct shape *shape, json_t *given, const char *where)
{
	const char *name = folded(s, given);

	(void)shape;
	if (*name < 'a' || *name > 'z' || strlen(name) > 64 ||
	    name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-")])
		return wrong(s, where,
		             "a name of up to 64 letters, digits and hyphens that starts with a letter",
		             given);
	*out = js_text(s, name);
	return 0;
}

static int a_folder(json_t **out, scope *s, const struct shape *shape, json_t *given, const char *where)
{
	char *text = str_trim(s, str_or(json_string_value(given), ""));

	(void)shape;
	for (char *c = text; (c = strchr(c, '\\'));)
		*c = '/';
	strs parts = strs_split(s, text, "/");

	if (!*text || *text == '/' || strs_has(&parts, ".."))
		return wrong(s, where, "a path inside the repository, written from its root without \"..\"",
		             given);
	*out = js_text(s, path_clean(s, text));
	return 0;
}

static int a_path(json_t **out, scope *s, const struct shape *shape, json_t *given, const char *where)
{
	TRY(a_folder(out, s, shape, given, where));
	return str_eq(json_string_value(*out), ".") ? wrong(s, where, "a path below the root", given) : 0;
}

static int a_word(json_t **out, scope *s, const struct shape *shape, json_t *given, const char *where)
{
	(void)shape;
	*out = given;
	return json_string_length(given) ? 0 : wrong(s, where, "text that is not empty", given);
}

static int a_flag(json_t **out, scope *s, const struct shape *shape, json_t *given, const char *where)
{
	(void)shape;
	*out = given;
	return json_is_boolean(given) ? 0 : wrong(s, where, "true or false, without quotes", given);
}

static int a_duration(json_t **out, scope *s, const struct shape *shape, json_t *given, const char *where)
{
	(void)shape;
	*out = given;
	return json_integer_value(given) > 0
	               ? 0
	               : wrong(s, where, "a whole number of seconds, at least 1", given);
}

static int a_choice(json_t **out, scope *s, const struct shape *shape, json_t *given, const char *where)
{
	const char *choice = folded(s, given);

	*out = js_text(s, choice);
	if (str_among(choice, shape->choices))
		return 0;
	strs choices = strs_split(s, shape->choices, " ");

	return fail(s, BW_EPOLICY, "%s cannot be %s%s", where, str_clip(s, js_dump(s, given), 60),
	            text_suggest(s, choice, &choices));
}

static int a_date(json_t **out, scope *s, const struct shape *shape, json_t *given, const char *where)
{
	const char *text = str_trim(s, str_or(json_string_value(given), ""));
	int64_t when;

	(void)shape;
	*out = js_text(s, text);
	return clock_parse(&when, text)
	               ? 0
	               : wrong(s, where, "a date such as 2027-01-31 or 2027-01-31T18:00:00Z", given);
}

static int a_rule(json_t **out, scope *s, const struct shape *shape, json_t *given, const char *where)
{
	json_t *decision;

	if (json_is_object(given))
		return an_object(out, s, shape, given, where);
	TRY(a_choice(&decision, s, &case_members[1], given, where));
	*out = js_object(s, "decision:o", decision);
	return 0;
}

static int some_words(json_t **out, scope *s, const struct shape *shape, json_t *given, const char *where)
{
	json_t *one = js_array(s);

	(void)shape;
	js_add(s, one, given);
	return a_list(out, s, &words, json_is_string(given) ? one : given, where);
}

static int some_cases(json_t **out, scope *s, const struct shape *shape, json_t *given, const char *where)
{
	if (!json_is_array(given))
		return a_rule(out, s, shape->of, given, where);
	TRY(a_list(out, s, shape, given, where));
	for (size_t i = 0; i + 1 < json_array_size(*out); i++)
		if (!js_get(json_array_get(*out, i), "when"))
			return fail(s, BW_EPOLICY,
			            "%s[%zu] has no \"when\", so the rules after it would never apply; put "
			            "it last",
			            where, i);
	return 0;
}

static int a_command(json_t **out, scope *s, const struct shape *shape, json_t *given, const char *where)
{
	(void)shape;
	if (json_is_array(given))
		return a_list(out, s, &words, given, where);
	*out = given;
	return *folded(s, given) ? 0 : wrong(s, where, "a command line, or a list of words", given);
}

static int a_version(json_t **out, scope *s, const struct shape *shape, json_t *given, const char *where)
{
	(void)shape;
	*out = NULL;
	if (json_number_value(given) > 1)
		return fail(s, BW_EPOLICY, "version %s is newer than this bw reads; upgrade bw",
		            js_dump(s, given));
	return json_number_value(given) == 1 ? 0 : wrong(s, where, "the number 1", given);
}

static int anything(json_t **out, scope *s, const struct shape *shape, json_t *given, const char *where)
{
	(void)s, (void)shape, (void)given, (void)where;
	*out = NULL;
	return 0;
}

int policy_normalise(json_t **out, scope *s, json_t *given)
{
	return an_object(out, s, &(struct shape){ .of = top }, given, "");
}
