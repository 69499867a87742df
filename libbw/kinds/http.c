/* http-write: a request with curl, wget or HTTPie that changes something on another machine. */
#include "kinds/parts.h"

#define CURL                                                                                                 \
	"-X --request -d --data --data-raw --data-binary --data-ascii --data-urlencode --json -F --form "    \
	"--form-string -T --upload-file -H --header -o --output -u --user -A --user-agent -b --cookie -c "   \
	"--cookie-jar -D --dump-header -e --referer -m --max-time --connect-timeout -w --write-out -x "      \
	"--proxy -K --config -E --cert --key --cacert --capath -r --range -C --retry --retry-delay "         \
	"--retry-max-time --url --resolve --connect-to --oauth2-bearer --limit-rate --max-redirs "           \
	"--unix-socket --output-dir --proto --noproxy --interface --aws-sigv4 --url-query -U -y -Y -z "      \
	"-Q -P -t --stderr --trace --trace-ascii --netrc-file --max-filesize --keepalive-time --pass "       \
	"--proxy-user --proxy-header --request-target --speed-limit --speed-time --tls-max --ciphers "       \
	"--cert-type --key-type --continue-at --expect100-timeout --variable"
#define WGET                                                                                                 \
	"--method --post-data --post-file --body-data --body-file --header -O --output-document -o -a -T "   \
	"--timeout -t --tries -w --wait -P --directory-prefix -U --user-agent --user --password -i -e -l "   \
	"-A -R"
#define CURL_BODY "-d --data --data-raw --data-binary --data-ascii --data-urlencode"

struct request {
	const char *method, *url;
};
static const struct layout layout =
        LAYOUT(request, FIELD(request, method, "method"), FIELD(request, url, "url"));

static bool writes_to(struct command_match *m, const char *method, const strs *urls)
{
	const char *outside = urls->len ? NULL : "";

	EACH(url, *urls)
		outside = outside || url_is_loopback(m->s, *url) ? outside : *url;
	*(struct request *)m->stated = (struct request){ method, mask_text(m->s, outside) };
	return outside && !str_among(str_lower(m->s, method), READING_METHODS);
}

static bool read_curl(struct command_match *m)
{
	const struct sh_word *body = args_value(&m->args, CURL_BODY " --json");
	const char *method = word_text(args_value(&m->args, "-X --request"));
	strs urls = words_texts(m->s, m->args.operands);

	EACH(option, m->args.options)
		if (option->value && str_eq(option->name, "--url"))
			PUSH(m->s, urls, option->value->text);
	if (!method && args_value(&m->args, "-T --upload-file"))
		method = "PUT";
	if (!method &&
	    (args_value(&m->args, "-F --form --form-string") || (body && !args_flag(&m->args, "-G --get"))))
		method = "POST";
	if (body && urls.len == 1 && str_ends(urls.at[0], "/graphql") &&
	    graphql_only_reads(body->text, m->command->node))
		return false;
	return writes_to(m, str_or(method, "GET"), &urls);
}

static bool read_wget(struct command_match *m)
{
	const char *implied = args_value(&m->args, "--post-data --post-file") ? "POST" : "GET";
	strs urls = words_texts(m->s, m->args.operands);

	return writes_to(m, str_or(word_text(args_value(&m->args, "--method")), implied), &urls);
}

/* `name=value`, `name:=json` and `name@file` are sent. `name==value` and `Header:value` only ask. */
static bool is_body_item(const char *item)
{
	const char *mark = item + strcspn(item, ":=@");

	return *mark == '@' || str_starts(mark, ":=") || (*mark == '=' && mark[1] != '=');
}

static bool read_httpie(struct command_match *m)
{
	sh_words rest = m->args.operands;
	const char *method = "GET";
	strs urls = { 0 };

	if (rest.len > 1 &&
	    str_among(str_lower(m->s, rest.at->text), READING_METHODS " post put patch delete")) {
		method = rest.at->text;
		rest = words_from(rest, 1);
	} else {
		EACH(item, words_from(rest, 1))
			if (is_body_item(item->text))
				method = "POST";
	}
	if (rest.len)
		PUSH(m->s, urls, *rest.at->text == ':' ? "localhost" : rest.at->text);
	return writes_to(m, method, &urls);
}

static const struct kind_command commands[] = {
	{ { "curl", NULL, CURL, NULL, "-h -V --version" }, read_curl },
	{ { "wget", NULL, WGET, NULL, "-h -V --version" }, read_wget },
	{ { "http https xh", NULL, "-a --auth -A -o --output", NULL, "--offline" }, read_httpie },
	{ { 0 } },
};

static const char *describe(scope *s, const struct action *action, const void *words, const void *expect)
{
	const struct request *stated = words;

	(void)action, (void)expect;
	return stated->method && stated->url && *stated->url
	               ? str_fmt(s, "send a %s request to %s", stated->method, stated->url)
	               : NULL;
}

const struct kind http_kind = { "http-write", commands, .minor = true, &layout, .describe = describe };
