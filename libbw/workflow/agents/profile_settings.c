/* One KEY=VALUE of a profile, checked and put in its place. Pure. */
#include "base/text.h"
#include "workflow/agents/profile.h"

#include <ctype.h>

static int one_of(scope *s, const char *key, const char *value, const char *choices)
{
	return !*value || str_among(value, choices)
	               ? 0
	               : fail(s, BW_EINVAL, "%s must be one of: %s", key, choices);
}

/* It ends up in hosts' settings and on their command lines. */
static int check_model(scope *s, const char *model)
{
	bool fit = strlen(model) <= 200 && (!*model || isalnum((unsigned char)*model));

	for (const char *at = model; *at; at++)
		fit &= isalnum((unsigned char)*at) || strchr("._-:/@[]+", *at);
	return fit ? 0 : fail(s, BW_EINVAL, "\"%s\" is not a model's name", text_brief(s, model, 80));
}

void profile_put(scope *s, json_t *object, const char *key, const char *value)
{
	if (*value)
		js_put(s, object, key,
		       str_eq(key, "routing") ? json_boolean(str_among(value, "on true"))
		                              : js_text(s, value));
	else
		json_object_del(object, key);
}

int profile_apply(scope *s, json_t *profile, const char *setting)
{
	size_t len = strcspn(setting, "=");
	const char *key = str_lower(s, str_trim(s, str_part(s, setting, len))), *field = strrchr(key, '.');
	const char *given = setting[len] ? str_trim(s, setting + len + 1) : NULL;
	const char *value = given && !str_eq(field, ".model") ? str_lower(s, given) : given;
	const char *dot = strchr(key, '.'), *named = dot == field ? key : dot + 1;
	const char *host = dot == field ? NULL : str_part(s, key, (size_t)(dot - key));
	const char *role = field ? str_part(s, named, (size_t)(field - named)) : NULL;

	if (value && str_among(key, "persona routing")) {
		TRY(one_of(s, key, value, str_eq(key, "persona") ? PERSONAS : SWITCH));
		profile_put(s, profile, key, value);
		return 0;
	}
	if (!value || !str_among(role, ROLES " workers") || !str_among(field, ".model .effort"))
		return fail(s, BW_EINVAL,
		            "\"%s\" is not a setting. Use persona=, routing=, [HOST.]ROLE.model= or "
		            "[HOST.]ROLE.effort=, where ROLE is one of: " ROLES " workers",
		            text_brief(s, setting, 80));
	TRY(str_eq(field, ".model") ? check_model(s, value) : one_of(s, key, value, EFFORTS));
	if (host)
		TRY(work_name(s, host, "a host"));

	strs roles = strs_split(s, str_eq(role, "workers") ? WORKERS : role, " ");
	json_t *table = host ? js_object_at(s, js_object_at(s, profile, "hosts"), host)
	                     : js_object_at(s, profile, "roles");

	EACH(each, roles)
		profile_put(s, js_object_at(s, table, *each), field + 1, value);
	return 0;
}
