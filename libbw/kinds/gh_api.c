/* gh-api-write: a request with `gh api` or `glab api` that changes something. */
#include "kinds/github.h"

struct api_call {
	const char *method, *endpoint;
};
static const struct layout layout =
        LAYOUT(api_call, FIELD(api_call, method, "method"), FIELD(api_call, endpoint, "endpoint"));

static bool read_gh_api(struct command_match *m)
{
	const char *endpoint = m->args.operands.len ? m->args.operands.at->text : "";
	const char *query = word_text(args_value(&m->args, "--input"));
	bool fields = query;

	EACH(option, m->args.options) {
		if (!option->value || !str_among(option->name, "-f --raw-field -F --field"))
			continue;
		fields = true;
		query = str_or(str_after(option->value->text, "query="), query);
	}
	const char *method = str_or(word_text(args_value(&m->args, "-X --method")), fields ? "POST" : "GET");

	*(struct api_call *)m->stated = (struct api_call){ method, mask_text(m->s, endpoint) };
	if (str_among(endpoint, "graphql /graphql") && query && graphql_only_reads(query, m->command->node))
		return false;
	return !str_among(str_lower(m->s, method), READING_METHODS) &&
	       !(strstr(endpoint, "://") && url_is_loopback(m->s, endpoint));
}

static const struct kind_command commands[] = {
	{ { "gh glab", "api", GH_API }, read_gh_api },
	{ { 0 } },
};

static const char *describe(scope *s, const struct action *action, const void *words, const void *expect)
{
	const struct api_call *stated = words;

	(void)expect;
	return stated->method
	               ? str_fmt(s, "send %s %s to %s's API", stated->method, str_or(stated->endpoint, ""),
	                         str_eq(action->argv.len ? action->argv.at[0] : NULL, "glab") ? "GitLab"
	                                                                                      : "GitHub")
	               : NULL;
}

const struct kind gh_api_kind = { "gh-api-write", commands, .minor = true, &layout, .describe = describe };
