/* The text that `bw init` writes, laid out for a person to edit. */
#include "project/detect.h"

static const char *list_lines(scope *s, const strs *items)
{
	return items->len ? str_fmt(s, "\n      %s\n    ", strs_join(s, items, ",\n      ")) : "";
}

const char *project_first_policy(scope *s, const json_t *checks, const strs *ignore)
{
	strs kinds = { 0 }, paths = { 0 };
	bool tests = false;

	EACH_JSON(check, checks) {
		tests |= js_says(check, "kind", "test");
		PUSH(s, kinds,
		     str_fmt(s, "{ \"kind\": %s, \"run\": %s, \"whole\": true }",
		             js_dump(s, js_get(check, "kind")), js_dump(s, js_get(check, "run"))));
	}
	EACH(path, *ignore)
		PUSH(s, paths, js_dump(s, js_text(s, *path)));
	return str_fmt(s,
	               "{\n"
	               "  \"version\": 1,\n"
	               "  \"completion\": {\n"
	               "    \"require\": [%s]\n"
	               "  },\n"
	               "  \"evidence\": {\n"
	               "    \"kinds\": [%s],\n"
	               "    \"ignore\": [%s]\n"
	               "  },\n"
	               "  \"actions\": {\n"
	               "    \"default\": \"ask\",\n"
	               "    \"rules\": {\n"
	               "      \"deploy\": \"ask\",\n"
	               "      \"db-migrate\": \"ask\",\n"
	               "      \"remote-write\": \"ask\",\n"
	               "      \"tool-write\": \"ask\"\n"
	               "    }\n"
	               "  },\n"
	               "  \"opaque\": \"ask\"\n"
	               "}\n",
	               tests ? "\"test\"" : "", list_lines(s, &kinds), list_lines(s, &paths));
}
