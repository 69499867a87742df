/* Whether TDD is on, and with which runner: from the policy, or else from openspec/config.yaml. */
#include "base/test_patterns.h"
#include "base/text.h"
#include "workflow/tdd/tdd.h"

#include <yaml.h>

#define CONFIG "openspec/config.yaml"

struct yaml {
	yaml_parser_t parser;
	yaml_document_t document;
};

static void drop_yaml(void *held)
{
	struct yaml *yaml = held;

	yaml_document_delete(&yaml->document);
	yaml_parser_delete(&yaml->parser);
}

/* The text at a path of keys, in any letter case, or NULL. */
static const char *yaml_text(scope *s, yaml_document_t *document, const char *path)
{
	yaml_node_t *node = yaml_document_get_root_node(document);
	strs keys = strs_split(s, path, ".");

	EACH(key, keys) {
		yaml_node_t *map = node;

		node = NULL;
		if (!map || map->type != YAML_MAPPING_NODE)
			return NULL;
		for (yaml_node_pair_t *pair = map->data.mapping.pairs.start;
		     pair < map->data.mapping.pairs.top; pair++) {
			const yaml_node_t *name = yaml_document_get_node(document, pair->key);

			if (name->type == YAML_SCALAR_NODE &&
			    str_eq(str_lower(s, (const char *)name->data.scalar.value), *key))
				node = yaml_document_get_node(document, pair->value);
		}
	}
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
	int code = file_read(&text, s, path_join(s, w->root, CONFIG), 1 << 20);

	if (code < 0)
		return code == BW_ENOTFOUND ? 0 : code;
	if (!yaml_parser_initialize(&yaml->parser))
		scope_out_of_memory(s);
	yaml_parser_set_input_string(&yaml->parser, (const unsigned char *)buf_text(&text), text.len);
	if (!yaml_parser_load(&yaml->parser, &yaml->document))
		return fail(s, BW_EINVAL, "line %zu of " CONFIG " is not YAML: %s",
		            yaml->parser.problem_mark.line + 1,
		            str_or(yaml->parser.problem, "it cannot be read"));

	const yaml_node_t *root = yaml_document_get_root_node(&yaml->document);

	if (root && root->type == YAML_SCALAR_NODE && root->data.scalar.length)
		return fail(s, BW_EINVAL, CONFIG " holds one text, not lines of `key: value`");
	for (const char *const *path =
	             LIST("rules.apply.test_command", "testing.runner.command", "rules.verify.test_command");
	     *path && !command; path++)
		command = yaml_text(s, &yaml->document, *path);

	const char *strict = str_or(yaml_text(s, &yaml->document, "strict_tdd"),
	                            yaml_text(s, &yaml->document, "testing.strict_tdd"));

	js_set(s, settings, "command:S", command);
	if (!strict)
		return 0;
	strict = str_lower(s, strict);
	if (!str_among(strict, "true yes on enabled false no off disabled"))
		return fail(s, BW_EINVAL, "strict_tdd in " CONFIG " must be true or false, not %s",
		            text_brief(s, strict, 40));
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
	const char *source = js_says(settings, "source", "openspec") ? CONFIG : "the policy";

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
