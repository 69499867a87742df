/* Getting the prelude into a host's shell through the environment. */
#include "base/path.h"
#include "base/text.h"
#include "install/install.h"

#include <stdlib.h>

/* Ours may be in force already, and then the person's own is where ours moved it. */
static void displace(scope *s, json_t *variables, const char *name, const char *ours, const char *ending)
{
	const char *aside = str_fmt(s, "BW_%s", name), *own = getenv(name);

	if (str_ends(own, ending))
		own = getenv(aside);
	js_put(s, variables, name, js_text(s, ours));
	if (own && *own)
		js_put(s, variables, aside, js_text(s, own));
}

json_t *prelude_variables(scope *s, bool for_zsh)
{
	json_t *variables = js_object(s, "");
	const char *path;

	if (installed_data(&path, s, "prelude.sh") == 0)
		displace(s, variables, "BASH_ENV", path, BW_WATCH_PRELUDE);
	if (for_zsh && installed_data(&path, s, "zsh") == 0)
		displace(s, variables, "ZDOTDIR", path, "/bw/zsh");
	return variables;
}

const char *always_watched(scope *s, const struct install_target *t)
{
	(void)s, (void)t;
	return NULL;
}

const char *how_to_opt_in(scope *s, const struct install_target *t)
{
	json_t *variables = prelude_variables(s, false), *value;
	buf line = { 0 };
	const char *name;
	strs command = { 0 };

	json_object_foreach(variables, name, value)
		buf_fmt(s, &line, "%s=%s ", name, text_quote(s, json_string_value(value)));
	PUSH(s, command, t->host->program);
	strs_add_all(s, &command, installer_of(t->host)->opt_in);
	return str_fmt(s, "To have them watched, start it with `bw shell %s`, or as `%s%s`.", t->host->name,
	               buf_text(&line), strs_join(s, &command, " "));
}

const char *watched_if_exported(scope *s, const struct install_target *t)
{
	const char *path = getenv("BASH_ENV");

	return str_ends(path, BW_WATCH_PRELUDE) && path_exists(path) ? NULL : how_to_opt_in(s, t);
}
