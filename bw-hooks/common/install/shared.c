/* Hooks that are committed, and so also run where bw has never been installed. */
#include "base/path.h"
#include "install/settings.h"

#define NOTE ".better-workflows/INSTALL.md"
/* With no quote, dollar or backslash, so that it suits every shell. */
#define WITHOUT_BW                                                                                           \
	"command -v bw >/dev/null || echo 'This repository is guarded by libbw, but bw is not on PATH. Ask " \
	"the person to install it as " NOTE " says.' >&2; "

static const char note[] =
        "# Installing bw\n"
        "\n"
        "This repository's settings make coding agents ask `bw`, the command of libbw, before they act.\n"
        "Until it is on your PATH, your agent's commands are refused. Use one of these:\n"
        "\n"
        "- From the tarball for your platform: unpack it, and put its `bin` folder on PATH.\n"
        "- From the npm packages: install `libbw-cli` as your team provides it, then run\n"
        "  `better-workflows setup` here.\n"
        "- From a clone of libbw: run `./dev install`.\n"
        "\n"
        "Then run `bw doctor` here. For a cloud session, install bw in its environment's setup script.\n";

json_t *shared_settings(scope *s, const struct host *host, const json_t *ours)
{
	const char *text = json_string_value(ours), *key;
	json_t *copy = json_is_array(ours) ? js_array(s) : js_object(s, ""), *member;

	if (names_our_hook(s, host, text))
		return js_text(s, str_fmt(s, WITHOUT_BW "%s", text));
	if (!json_is_array(ours) && !json_is_object(ours))
		return (json_t *)ours;
	EACH_JSON(item, ours)
		js_add(s, copy, shared_settings(s, host, item));
	json_object_foreach((json_t *)ours, key, member)
		if (json_object_set(copy, key, shared_settings(s, host, member)))
			scope_out_of_memory(s);
	return copy;
}

int shared_note(scope *s, const struct install_target *t)
{
	const char *path = path_join(s, t->root, NOTE);

	if (path_exists(path))
		return 0;
	TRY(write_text(s, path, note));
	t->tell(TELL_DETAIL,
	        "Commit " NOTE " too. It tells them how to get bw; add where your team keeps it.");
	return 0;
}
