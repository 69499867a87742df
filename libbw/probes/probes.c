#include "base/hash.h"
#include "base/mask.h"
#include "base/path.h"
#include "base/text.h"
#include "probes/kinds.h"

static const struct kind {
	const char *name;
	aim_fn *aim;
	probe_fn *probe;
} kinds[] = {
	{ "git-push", aim_push, probe_push },
	{ "gh-pr-create", aim_pr_create, probe_pr_create },
	{ "gh-pr-merge", aim_pr_merge, probe_pr_merge },
	{ "gh-release", aim_release, probe_release },
	{ "package-publish", aim_package, probe_package },
};

static const struct kind *kind_of(const json_t *action)
{
	EACH_ROW(kind, kinds)
		if (js_says(action, "kind", kind->name))
			return kind;
	return NULL;
}

json_t *aim_add(const struct sight *sight, const char *const *slot, const char *value)
{
	json_t *effect = js_object(sight->s, "slot:s value:s", hash_name(sight->s, slot), str_or(value, ""));

	js_add(sight->s, sight->aim->effects, effect);
	return effect;
}

bool action_has_word(const json_t *action, const char *words)
{
	EACH_JSON(word, js_get(action, "argv"))
		if (str_among(json_string_value(word), words))
			return true;
	return false;
}

int aim_config(const git_config **out, const struct sight *sight)
{
	struct aiming *aiming = sight->aiming;
	strs overrides = js_strs(sight->s, js_get(sight->target, "config"));

	*out = &aiming->config;
	if (!overrides.len && str_eq(aiming->config_dir, sight->dir))
		return 0;
	aiming->config_dir = NULL;
	TRY(config_read(&aiming->config, sight->s, probe_dir(sight->s, sight->action), &overrides));
	aiming->config_dir = overrides.len ? NULL : sight->dir;
	return 0;
}

strs aim_file_names(const struct sight *sight, const json_t *globs)
{
	strs names = { 0 };

	EACH_JSON(pattern, globs) {
		strs paths = path_glob(sight->s, sight->dir, str_or(json_string_value(pattern), ""));

		EACH(path, paths)
			PUSH(sight->s, names, path_base(*path));
	}
	return names;
}

static void aim_by_words(const struct sight *sight)
{
	const json_t *action = sight->action;
	strs slot = { 0 };

	strs_add_all(sight->s, &slot,
	             LIST("words", js_str(action, "kind"), str_or(js_str(action, "head"), ""),
	                  str_or(js_str(action, "dir"), "")));
	strs_add_all(sight->s, &slot, js_strs(sight->s, js_get(action, "argv")).at);
	aim_add(sight, slot.at, "done");
	sight->aim->expect = NULL;
	sight->aim->depends |= CHANGES_COMMIT | CHANGES_BRANCH;
	sight->aim->blurs |= CHANGES_COMMIT;
	sight->aim->by_head = true;
}

/* A name that looked like a secret is not stored, and a probe would look for the wrong one. */
static bool names_are_masked(scope *s, const json_t *target)
{
	json_t *names = js_object(s, "");

	js_take(s, names, target, "refspecs head pr tag assets");
	return strstr(js_dump(s, names), "***");
}

int aim_take(struct aim *out, scope *s, struct aiming *aiming, const json_t *action)
{
	struct sight sight = { s, aiming, action, js_get(action, "target"), js_str(action, "location"), out };
	const struct kind *kind = kind_of(action);

	*out = (struct aim){ js_array(s) };
	if (kind && sight.dir && json_object_size(sight.target) && !js_get(action, "unresolved") &&
	    !names_are_masked(s, sight.target))
		TRY(kind->aim(&sight));
	if (!json_array_size(out->effects) && !out->impossible)
		aim_by_words(&sight);
	return 0;
}

const char *probe_dir(scope *s, const json_t *action)
{
	const char *dir = str_or(js_str(action, "location"), "/");

	while (*dir == '/' && !path_is_dir(dir))
		dir = path_parent(s, dir);
	return dir;
}

struct trace trace_of(scope *s, int found, const char *format, ...)
{
	buf detail = { 0 };
	va_list args;

	va_start(args, format);
	buf_vfmt(s, &detail, format, args);
	va_end(args);
	return (struct trace){ found, text_brief(s, mask_text(s, buf_text(&detail)), 400) };
}

struct trace trace_of_failure(scope *s, const char *question, int code, const struct child *child)
{
	return trace_of(s, TRACE_UNKNOWN, "`%s` gave no answer: %s", question,
	                code < 0 ? s->message : child_complaint(s, child));
}

struct trace probe_run(scope *s, const json_t *action)
{
	const struct kind *kind = kind_of(action);
	const json_t *expect = js_get(action, "expect");

	return kind && expect ? kind->probe(s, action, expect)
	                      : trace_of(s, TRACE_UNKNOWN, "bw has no way to look for its effect");
}
