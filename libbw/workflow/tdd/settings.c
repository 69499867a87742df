/* Whether TDD is on, and with which runner: from the policy, or else from openspec/config.yaml. */
#include "base/test_patterns.h"
#include "base/text.h"
#include "workflow/tdd/tdd.h"

#include <yaml.h>

struct yaml {
	yaml_parser_t parser;
	yaml_document_t document;
	const char *path, *slip;
	size_t line; /* Of the latest text that was looked up. */
};

static void drop_yaml(void *held)
{
	struct yaml *yaml = held;

	yaml_document_delete(&yaml->document);
	yaml_parser_delete(&yaml->parser);
}

const char *openspec_config(work *w)
{
	return path_exists(path_join(w->s, w->root, "openspec/config.yaml")) ||
	                       !path_exists(path_join(w->s, w->root, "openspec/config.yml"))
	               ? "openspec/config.yaml"
	               : "openspec/config.yml";
}

/* The text at a path of keys, in any letter case, or NULL. Other tools have keys here too, so only a near
 * miss is noted. */
static const char *yaml_text(scope *s, struct yaml *yaml, const char *path)
{
	yaml_node_t *node = yaml_document_get_root_node(&yaml->document);
	strs keys = strs_split(s, path, ".");

	EACH(key, keys) {
		yaml_node_t *map = node;

		node = NULL;
		if (!map || map->type != YAML_MAPPING_NODE)
			return NULL;
		for (yaml_node_pair_t *pair = map->data.mapping.pairs.start;
		     pair < map->data.mapping.pairs.top; pair++) {
			const yaml_node_t *name = yaml_document_get_node(&yaml->document, pair->key);
			const char *word = name->type == YAML_SCALAR_NODE
			                           ? str_lower(s, (const char *)name->data.scalar.value)
			                           : "";

			if (str_eq(word, *key))
				node = yaml_document_get_node(&yaml->document, pair->value);
			else if (strlen(word) + 2 >= strlen(*key) && strlen(word) <= strlen(*key) + 2 &&
			         text_nearest(word, LIST(*key)))
				yaml->slip = str_fmt(
				        s, "line %zu of %s has the unknown key %s; did you mean \"%s\"?",
				        name->start_mark.line + 1, yaml->path, text_brief(s, word, 40), *key);
		}
	}
	yaml->line = node ? node->start_mark.line + 1 : 0;
	return node && node->type == YAML_SCALAR_NODE && node->data.scalar.length
	               ? str_trim(s, (const char *)node->data.scalar.value)
	               : NULL;
}

static int read_openspec(json_t *settings, work *w)
{
	scope *s = w->s;
	struct yaml *yaml = scope_hold(s, sizeof(*yaml), drop_yaml);
	const char *command = NULL;
	buf text = { 0 };
	int code = file_read(&text, s, path_join(s, w->root, yaml->path = openspec_config(w)), 1 << 20);

	if (code < 0)
		return code == BW_ENOTFOUND ? 0 : code;
	if (!yaml_parser_initialize(&yaml->parser))
		scope_out_of_memory(s);
	yaml_parser_set_input_string(&yaml->parser, (const unsigned char *)buf_text(&text), text.len);
	if (!yaml_parser_load(&yaml->parser, &yaml->document))
		return fail(s, BW_EINVAL, "line %zu of %s is not YAML: %s",
		            yaml->parser.problem_mark.line + 1, yaml->path,
		            str_or(yaml->parser.problem, "it cannot be read"));

	const yaml_node_t *root = yaml_document_get_root_node(&yaml->document);

	if (root && root->type == YAML_SCALAR_NODE && root->data.scalar.length)
		return fail(s, BW_EINVAL, "%s holds one text, not lines of `key: value`", yaml->path);
	for (const char *const *path =
	             LIST("rules.apply.test_command", "testing.runner.command", "rules.verify.test_command");
	     *path && !command; path++)
		command = yaml_text(s, yaml, *path);

	const char *strict = yaml_text(s, yaml, "strict_tdd");
	strs words = strs_split(s, "true false yes no on off enabled disabled", " ");

	strict = strict ? strict : yaml_text(s, yaml, "testing.strict_tdd");
	js_set(s, settings, "command:S warning:S config:s", command, yaml->slip, yaml->path);
	if (!strict && !yaml->slip && strstr(buf_text(&text), "\nstrict_tdd"))
		return fail(s, BW_EINVAL, "%s has no value for strict_tdd; write a line `strict_tdd: true`",
		            yaml->path);
	if (!strict)
		return 0;
	strict = str_lower(s, strict);
	if (!strs_has(&words, strict))
		return fail(s, BW_EINVAL, "strict_tdd in line %zu of %s must be true or false, not %s%s",
		            yaml->line, yaml->path, text_brief(s, strict, 40),
		            text_nearest(strict, words.at) ? text_suggest(s, strict, &words) : "");
	js_set(s, settings, "mode:s source:s", str_among(strict, "true yes on enabled") ? "strict" : "off",
	       "openspec");
	return 0;
}

int tdd_settings(json_t **out, work *w)
{
	scope *s = w->s;
	strs tests = strs_split(s, USUAL_TESTS, " ");
	json_t *policy;

	TRY(work_policy(&policy, w));

	const json_t *own = js_get(policy, "tdd");

	*out = js_object(s, "mode:s source:s runner:s command:s tests:l warning:s", "off", "default", "test",
	                 NULL, &tests, NULL);
	if (js_str(own, "mode"))
		js_set(s, *out, "source:s", "policy");
	else if (read_openspec(*out, w) < 0)
		js_set(s, *out, "warning:s", s->message);
	if (js_str(policy, "error"))
		js_set(s, *out, "warning:s",
		       "the policy is invalid, so its TDD settings are not in force; see `bw policy`");
	js_take(s, *out, own, json_array_size(js_get(own, "tests")) ? "mode runner tests" : "mode runner");

	const char *command = js_str(*out, "command"), *runner = js_str(*out, "runner");
	strs counted = command && !js_says(*out, "mode", "off") ? work_checks_of(w, command) : (strs){ 0 };

	if (counted.len && !js_str(own, "runner") && !strs_has(&counted, runner))
		js_set(s, *out, "runner:s", runner = counted.at[0]);
	if (command && !js_says(*out, "mode", "off") && !strs_has(&counted, runner))
		js_set(s, *out, "warning:s",
		       str_fmt(s,
		               "runs of `%s` are not recorded as %s; a person can add it to "
		               "the policy's evidence.kinds",
		               text_brief(s, command, 120), runner));
	EACH_JSON(check, command ? NULL : js_get(policy, "checks")) {
		strs words = js_strs(s, json_array_get(js_get(check, "argv"), 0));

		if (js_says(check, "kind", runner))
			js_set(s, *out, "command:s",
			       str_or(js_str(check, "run"), words.len ? text_quote_all(s, words.at) : NULL));
	}
	return 0;
}

const char *tdd_sentence(scope *s, const json_t *settings)
{
	const char *command = js_str(settings, "command"), *warning = js_str(settings, "warning");
	const char *source =
	        js_says(settings, "source", "openspec") ? js_str(settings, "config") : "the policy";

	warning = warning ? str_fmt(s, " Note: %s.", warning) : "";
	if (js_says(settings, "mode", "off"))
		return str_fmt(s, "TDD is off; the required checks still apply.%s", warning);
	return str_fmt(s,
	               "TDD is %s (from %s), with the runner %s%s. Write a test and run it to see it fail "
	               "before you change the source, then run it to see it pass. "
	               "`bw tdd exempt --why TEXT` records an exception.%s",
	               js_str(settings, "mode"), source, js_str(settings, "runner"),
	               command ? str_fmt(s, ": `%s`", text_brief(s, command, 200)) : "", warning);
}
