/* `bw mcp` among a host's MCP servers, in the JSON form that most hosts share. */
#include "base/path.h"
#include "base/platform.h"
#include "install/settings.h"

#include <sys/stat.h>

#define SERVERS "mcpServers"

json_t *mcp_arguments(scope *s)
{
	json_t *arguments = js_array(s);

	js_add(s, arguments, js_text(s, "mcp"));
	return arguments;
}

static const char *file_name(const struct install_target *t)
{
	const struct installer *installer = installer_of(t->host);

	return t->user ? str_or(installer->user_mcp_file, installer->mcp_file) : installer->mcp_file;
}

/* Bitwarden's server may have the same name. */
static bool is_ours(scope *s, const json_t *server)
{
	return str_eq(path_base(str_or(js_str(server, "command"), "")), "bw") &&
	       json_equal(js_get(server, "args"), mcp_arguments(s));
}

static int save(scope *s, const struct install_target *t, const json_t *settings, const char *old)
{
	const char *name = file_name(t), *path = target_path(s, t, name);
	struct stat info;

	if (!t->tracked && target_tracks(s, t, name))
		return fail(s, BW_EINVAL, "git tracks it");
	if (!settings_are_empty(settings) || lstat(path, &info) || S_ISLNK(info.st_mode))
		return write_text(s, path, settings_text(s, settings, old));
	return target_remove(s, t, name);
}

/* Make @p command our server's, or with NULL remove the server. Keys that the person gave it are kept. */
static int change(bool *changed, scope *s, const struct install_target *t, const char *command)
{
	const char *old, *why;
	int unread = read_text(&old, s, target_path(s, t, file_name(t)));
	json_t *settings = settings_parse(&why, s, old), *servers = js_get(settings, SERVERS);
	json_t *server = js_get(servers, "bw");

	if (command ? str_eq(js_str(server, "command"), command) && is_ours(s, server) : !is_ours(s, server))
		return 0;
	TRY(unread);
	if (why)
		return fail(s, BW_EINVAL, "%s", why);
	if (server ? !is_ours(s, server) : servers && !json_is_object(servers))
		return fail(s, BW_EINVAL, "something else is at " SERVERS ".bw");
	if (command)
		js_set(s, js_object_at(s, js_object_at(s, settings, SERVERS), "bw"), "command:s args:o",
		       command, mcp_arguments(s));
	else if (json_object_del(servers, "bw") == 0 && !json_object_size(servers))
		json_object_del(settings, SERVERS);
	*changed = true;
	return save(s, t, settings, old);
}

static void tell_left_alone(scope *s, const struct install_target *t, const char *wish)
{
	target_tell(s, t, TELL_DETAIL, "%s the MCP server `bw mcp` by hand in %s: %s.", wish,
	            target_path(s, t, file_name(t)), s->message);
}

void mcp_register(scope *s, const struct install_target *t, bool on_path)
{
	bool changed = false;

	if (!file_name(t))
		return;
	if (change(&changed, s, t, on_path ? "bw" : platform_program(s)))
		tell_left_alone(s, t, "If you want it, add");
	else if (changed && on_path)
		target_include(s, t, file_name(t));
	else if (changed && target_exclude(s, t, file_name(t)))
		t->tell(TELL_PROBLEM, s->message);
}

void mcp_unregister(scope *s, const struct install_target *t)
{
	bool changed = false;

	if (!file_name(t))
		return;
	if (change(&changed, s, t, NULL))
		tell_left_alone(s, t, "Remove");
	else if (changed && !str_eq(file_name(t), t->host->files->path))
		target_include(s, t, file_name(t));
}
