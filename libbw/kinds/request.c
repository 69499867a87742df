/* Which HTTP requests write, for the kinds that make them. */
#include "kinds/parts.h"

#include <ctype.h>

bool url_is_loopback(scope *s, const char *url)
{
	const char *scheme = strstr(url, "://");
	const char *host = scheme && scheme == url + strcspn(url, ":/?") ? scheme + 3 : url;
	size_t user = strcspn(host, "/?#");

	while (user && host[user - 1] != '@')
		user--;
	host += user;
	const char *name =
	        str_lower(s, str_part(s, host, *host == '[' ? strcspn(host, "]") : strcspn(host, ":/?#")));
	bool numeric = !name[strspn(name, "0123456789.")];

	return str_among(name, "localhost 0.0.0.0 [::1") || str_ends(name, ".localhost") ||
	       (numeric && str_starts(name, "127."));
}

static bool holds_mutation(const char *text)
{
	for (const char *at = text; (at = strstr(at, "mutation")); at++)
		if (!isalnum((unsigned char)at[strlen("mutation")]))
			return true;
	return false;
}

bool graphql_only_reads(const char *body, const struct sh_node *command)
{
	if (str_among(body, "@- -"))
		EACH(redirect, command->redirects)
			body = (*redirect)->kind == SH_TEXT ? (*redirect)->word.text : body;
	const char *field = strstr(body, "\"query\"");
	const char *query = field ? field + strlen("\"query\"") : body;

	query += strspn(query, " \t\r\n:\"");
	/* Only `$(cat <<EOF` shows the text that it stands for. */
	if (*query == '@' || *query == '`' || (*query == '$' && !strstr(query, "<<")))
		return false;
	return strchr(query, '{') && !holds_mutation(body);
}
