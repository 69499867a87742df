/* From a remote's name to the repository that it stands for. */
#include "kinds/parts.h"

/* The longest `url.BASE.NAME` prefix wins, as in git. NULL if none applies. */
static const char *rewritten(scope *s, const git_config *config, const char *url, const char *name)
{
	const struct setting *best = NULL;

	EACH(setting, *config)
		if (str_starts(setting->key, "url.") && str_ends(setting->key + strlen("url."), name) &&
		    str_starts(url, setting->value) &&
		    (!best || strlen(setting->value) > strlen(best->value)))
			best = setting;
	if (!best)
		return NULL;
	const char *base = best->key + strlen("url.");

	return str_fmt(s, "%.*s%s", (int)(strlen(base) - strlen(name)), base, url + strlen(best->value));
}

static bool is_path(const char *url)
{
	return url[strcspn(url, ":/")] != ':';
}

strs remote_push_urls(scope *s, const git_config *config, const char *dir, const char *remote)
{
	strs own = config_all(s, config, str_fmt(s, "remote.%s.pushurl", remote));
	strs urls = own.len ? own : config_all(s, config, str_fmt(s, "remote.%s.url", remote));
	bool named = urls.len;

	if (!named)
		PUSH(s, urls, remote);
	strs for_push = { 0 };

	EACH(url, urls) {
		if (!own.len)
			strs_add_all(s, &for_push, LIST(rewritten(s, config, *url, ".pushinsteadof")));
		*url = str_or(rewritten(s, config, *url, ".insteadof"), *url);
	}
	/* Once one of them has a URL for pushes, the others get none. */
	urls = for_push.len ? for_push : urls;
	if (named || !is_path(urls.at[0]))
		return urls;
	const char *path = path_join(s, dir, path_expand_home(s, urls.at[0]));

	return path_exists(path) || path_exists(str_fmt(s, "%s.git", path)) ? urls : (strs){ 0 };
}

bool remote_is_scratch(scope *s, const git_config *config, const char *dir, const char *url)
{
	const char *identity = remote_identity(s, dir, url);

	EACH(setting, *config)
		if (str_starts(setting->key, "remote.") &&
		    str_among(strrchr(setting->key, '.'), ".url .pushurl") &&
		    str_eq(remote_identity(s, dir, setting->value), identity))
			return false;
	return *identity == '/';
}

static const char *without_suffix(scope *s, const char *path)
{
	char *bare = str_copy(s, path);

	for (const char *const *suffix = LIST("/", ".git", "/"); *suffix; suffix++)
		if (str_ends(bare, *suffix))
			bare[strlen(bare) - strlen(*suffix)] = '\0';
	return bare;
}

const char *remote_identity(scope *s, const char *dir, const char *url)
{
	url = str_or(str_after(url, "file://"), url);
	if (is_path(url))
		return without_suffix(s, path_real(s, path_join(s, dir, path_expand_home(s, url))));

	const char *scheme = strstr(url, "://"), *host = scheme ? scheme + 3 : url;
	const char *path = host + strcspn(host, scheme ? "/" : ":");

	for (const char *at = host; at < path; at++)
		host = *at == '@' ? at + 1 : host;
	char *name = str_lower(s, str_part(s, host, (size_t)(path - host))), *port = strrchr(name, ':');

	if (port && str_among(port, ":22 :80 :443 :9418"))
		*port = '\0';
	path = without_suffix(s, path + strspn(path, ":/"));
	/* These services ignore the letter case of a repository's name. */
	if (str_among(name, "github.com gitlab.com bitbucket.org"))
		path = str_lower(s, path);
	return str_fmt(s, "%s/%s", name, path);
}
