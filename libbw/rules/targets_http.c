/* Which requests write: curl, wget, HTTPie and `gh api`. */
#include "base/mask.h"
#include "rules/targets.h"

#include <ctype.h>

#define READS "get head options"
#define CURL_BODY "-d --data --data-raw --data-binary --data-ascii --data-urlencode"

static bool is_loopback(scope *s, const char *url)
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

/* A GraphQL request reads, if we can see its whole query and that holds no mutation. */
static bool is_query(const char *body, const struct step *step)
{
	if (str_among(body, "@- -"))
		EACH(redirect, step->node->redirects)
			body = (*redirect)->kind == SH_TEXT ? (*redirect)->word.text : body;
	const char *field = strstr(body, "\"query\"");
	const char *query = field ? field + strlen("\"query\"") : body;

	query += strspn(query, " \t\r\n:\"");
	/* Only `$(cat <<EOF` shows the text that it stands for. */
	if (*query == '@' || *query == '`' || (*query == '$' && !strstr(query, "<<")))
		return false;
	return strchr(query, '{') && !holds_mutation(body);
}

static bool writes_to(scope *s, struct action *action, const char *method, const strs *urls)
{
	const char *outside = urls->len ? NULL : "";

	EACH(url, *urls)
		outside = outside || is_loopback(s, *url) ? outside : *url;
	js_set(s, action->target, "method:s url:s", method, mask_text(s, outside));
	return outside && !str_among(str_lower(s, method), READS);
}

bool target_curl(scope *s, struct action *action, const struct step *step, const struct args *args)
{
	const struct sh_word *body = args_value(args, CURL_BODY " --json");
	const char *method = word_text(args_value(args, "-X --request"));
	strs urls = words_texts(s, args->operands);

	EACH(option, args->options)
		if (option->value && str_eq(option->name, "--url"))
			PUSH(s, urls, option->value->text);
	if (!method && args_value(args, "-T --upload-file"))
		method = "PUT";
	if (!method &&
	    (args_value(args, "-F --form --form-string") || (body && !args_flag(args, "-G --get"))))
		method = "POST";
	if (body && urls.len == 1 && str_ends(urls.at[0], "/graphql") && is_query(body->text, step))
		return false;
	return writes_to(s, action, str_or(method, "GET"), &urls);
}

bool target_wget(scope *s, struct action *action, const struct step *step, const struct args *args)
{
	const char *implied = args_value(args, "--post-data --post-file") ? "POST" : "GET";
	strs urls = words_texts(s, args->operands);

	(void)step;
	return writes_to(s, action, str_or(word_text(args_value(args, "--method")), implied), &urls);
}

/* `name=value`, `name:=json` and `name@file` are sent. `name==value` and `Header:value` only ask. */
static bool is_body_item(const char *item)
{
	const char *mark = item + strcspn(item, ":=@");

	return *mark == '@' || str_starts(mark, ":=") || (*mark == '=' && mark[1] != '=');
}

bool target_httpie(scope *s, struct action *action, const struct step *step, const struct args *args)
{
	sh_words rest = args->operands;
	const char *method = "GET";
	strs urls = { 0 };

	(void)step;
	if (rest.len > 1 && str_among(str_lower(s, rest.at->text), READS " post put patch delete")) {
		method = rest.at->text;
		rest = words_from(rest, 1);
	} else {
		EACH(item, words_from(rest, 1))
			if (is_body_item(item->text))
				method = "POST";
	}
	if (rest.len)
		PUSH(s, urls, *rest.at->text == ':' ? "localhost" : rest.at->text);
	return writes_to(s, action, method, &urls);
}

bool target_gh_api(scope *s, struct action *action, const struct step *step, const struct args *args)
{
	const char *endpoint = args->operands.len ? args->operands.at->text : "";
	const char *query = word_text(args_value(args, "--input"));
	bool fields = query;

	EACH(option, args->options) {
		if (!option->value || !str_among(option->name, "-f --raw-field -F --field"))
			continue;
		fields = true;
		query = str_or(str_after(option->value->text, "query="), query);
	}
	const char *method = str_or(word_text(args_value(args, "-X --method")), fields ? "POST" : "GET");

	js_set(s, action->target, "method:s endpoint:s", method, mask_text(s, endpoint));
	if (str_among(endpoint, "graphql /graphql") && query && is_query(query, step))
		return false;
	return !str_among(str_lower(s, method), READS) &&
	       !(strstr(endpoint, "://") && is_loopback(s, endpoint));
}
