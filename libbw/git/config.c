/* Reading git's configuration. */
#include "base/path.h"
#include "git/repo.h"

int config_read(git_config *out, scope *s, const char *dir, const strs *overrides)
{
	strs args = { 0 };

	*out = (git_config){ 0 };
	for (size_t i = 0; overrides && i < overrides->len; i++)
		strs_add_all(s, &args, LIST("-c", overrides->at[i]));
	strs_add_all(s, &args, LIST("config", "--list", "--show-origin", "-z"));

	struct child git = { args.at, dir };

	TRY(git_must(s, &git));
	strs fields = strs_fields(s, &git.out);

	for (size_t i = 0; i + 1 < fields.len; i += 2) {
		const char *origin = str_after(fields.at[i], "file:"), *entry = fields.at[i + 1];
		size_t len = strcspn(entry, "\n");

		PUSH(s, *out,
		     (struct setting){ str_part(s, entry, len), entry[len] ? entry + len + 1 : "true",
		                       origin ? path_join(s, dir, origin) : NULL });
	}
	return 0;
}

const char *config_get(const git_config *config, const char *key)
{
	const char *value = NULL;

	EACH(setting, *config)
		value = str_eq(setting->key, key) ? setting->value : value;
	return value;
}

strs config_all(scope *s, const git_config *config, const char *key)
{
	strs values = { 0 };

	EACH(setting, *config)
		if (str_eq(setting->key, key))
			PUSH(s, values, setting->value);
	return values;
}

bool config_bool(const git_config *config, const char *key, bool otherwise)
{
	const char *value = config_get(config, key);

	if (!value)
		return otherwise;
	for (const char *const *no = LIST("", "0", "false", "no", "off"); *no; no++)
		if (strcasecmp(value, *no) == 0)
			return false;
	return true;
}

const char *git_alias(scope *s, const char *dir, const char *name)
{
	return git_ask(s, dir, LIST("config", "--get", str_fmt(s, "alias.%s", name)));
}
