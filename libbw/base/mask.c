#include "base/mask.h"

#include <ctype.h>
#include <strings.h>

#define MASK "***"

/* A name is split at punctuation and at camelCase humps. These parts, or a name that ends in one, mark a
 * secret. */
static const char *const secret_endings[] = { "token",       "secret", "password",      "passwd",
	                                      "passphrase",  "apikey", "authorization", "credential",
	                                      "credentials", "cookie", "bearer",        "signature" };
static const char secret_parts[] = "key pass pwd pat otp auth jwt sig";

static const struct {
	const char *prefix;
	size_t shortest;
} token_shapes[] = {
	{ "ghp_", 20 },   { "gho_", 20 },  { "ghu_", 20 },      { "ghs_", 20 },        { "ghr_", 20 },
	{ "glpat-", 20 }, { "npm_", 40 },  { "pypi-", 40 },     { "github_pat_", 20 }, { "sk-", 30 },
	{ "xoxb-", 20 },  { "xoxp-", 20 }, { "sk_live_", 20 },  { "AKIA", 20 },        { "AIza", 35 },
	{ "eyJ", 30 },    { "hf_", 30 },   { "dckr_pat_", 20 },
};

/* Options whose name says nothing, so the command must. `pair` values are secret only as user:password. */
static const struct {
	const char *programs, *verb, *options;
	bool pair;
} secret_options[] = {
	{ "curl", NULL, "-u -U --user --proxy-user", true }, { "curl", NULL, "-b", false },
	{ "twine login sshpass", NULL, "-p", false },        { "redis-cli valkey-cli", NULL, "-a", false },
	{ "poetry uv", "publish", "-p -t", false },          { "secret", "set", "-b --body", false },
};

/* The word after one of these is a secret. */
static const char before_secrets[] = "Bearer bearer _authToken _auth aws_secret_access_key aws_session_token";

/* A line with one of these hands a secret to a command's input. */
static const char *const input_takers[] = { "--password-stdin", "--token-stdin", "--with-token",
	                                    "secret set",       "secret put",    "sudo -S" };

/* To these, `-u A:B` is a refspec, or a user and a group. To any other program it is a user and a password.
 */
static const char not_logins[] = "git docker podman sudo rsync";

/* These take the password as part of the option, as in `-pWORD`. */
static const char database_clients[] = "mysql mysqldump mysqladmin mariadb";

#define KEY_START "PRIVATE KEY-----"

/* Whoever knows the rest of such a URL may post to it. */
static const char *const webhooks[] = { "hooks.slack.com/services/", "discord.com/api/webhooks/" };

static bool in_name(char c)
{
	return isalnum((unsigned char)c) || c == '_' || c == '-' || c == '.';
}

static bool secret_part(const char *part, size_t len)
{
	char lower[8] = "";

	EACH_ROW(ending, secret_endings)
		if (len >= strlen(*ending) &&
		    strncasecmp(part + len - strlen(*ending), *ending, strlen(*ending)) == 0)
			return true;
	for (size_t i = 0; i < len && len < sizeof(lower); i++)
		lower[i] = (char)tolower((unsigned char)part[i]);
	return str_among(lower, secret_parts);
}

static bool secret_name(const char *name, size_t len)
{
	for (size_t start = 0, at = 1; at <= len; at++) {
		bool hump =
		        at < len && isupper((unsigned char)name[at]) && islower((unsigned char)name[at - 1]);

		if (at < len && isalpha((unsigned char)name[at]) && isalpha((unsigned char)name[at - 1]) &&
		    !hump)
			continue;
		if (secret_part(name + start, at - start))
			return true;
		start = at;
	}
	return false;
}

static bool token_shaped(const char *name, size_t len)
{
	EACH_ROW(shape, token_shapes)
		if (len >= shape->shortest && str_starts(name, shape->prefix))
			return true;
	return false;
}

struct masker {
	scope *s;
	buf out;
	const char *text, *at; /* The first is past any indent. */
	char quote;            /* The shell quote that is open here. */
	unsigned programs;     /* A bit for each row of secret_options whose program was seen, */
	unsigned commands;     /* and for each whose verb followed. */
	bool request;          /* A program that takes headers was seen. */
	bool one_word;         /* The text is a single word, so spaces end nothing. */
	bool output;           /* The text is what a program printed. */
	bool no_login;         /* The present command is one of not_logins. */
	bool database;         /* It is one of database_clients. */
	bool feeds;            /* The text holds one of input_takers. */
	const char *unpiped;   /* No pipe stands before this place. */
};

static void copy(struct masker *m, size_t len)
{
	buf_add(m->s, &m->out, m->at, len);
	m->at += len;
}

static size_t value_length(const struct masker *m, const char *ends)
{
	size_t len = 0;

	for (char open = m->quote; m->at[len]; len++) {
		char c = m->at[len];

		if (c == '\\' && m->at[len + 1] && open != '\'')
			len++;
		else if (c == m->quote || (open == m->quote && strchr(ends, c)))
			break;
		else if (open == m->quote && (c == '"' || c == '\''))
			open = c;
		else if (c == open)
			open = m->quote;
	}
	return len;
}

static void hide(struct masker *m, size_t len)
{
	buf_str(m->s, &m->out, len ? MASK : "");
	m->at += len;
}

static void hide_value(struct masker *m)
{
	hide(m, value_length(m, m->quote || m->one_word ? "&\n" : " \t\n;&|<>)"));
}

/* After `name:`, as in a header or in JSON. */
static void hide_field(struct masker *m)
{
	const char *unquoted_ends = *m->at == ' ' ? ",}\n;&|" : ",}\n;&| ";

	copy(m, strspn(m->at, " "));
	hide(m, value_length(m, m->quote || m->one_word ? ",}\n" : unquoted_ends));
}

/* The length of `user:password@` at the start of what follows a URL's scheme, or 0. */
static size_t credentials_length(const char *text, const char *ends)
{
	enum { LONGEST_PASSWORD = 256 };
	size_t len = strcspn(text, ends), user = strcspn(text, ":/@");
	const char *rest = text + user + (text[user] == ':');

	/* After a colon comes a port, unless it is a password that holds a slash. */
	if (text[len] == '/' && text[user] == ':' && user < len && !memchr(text, '@', len) && *text != '[' &&
	    *rest != '$' && (rest == text + len || rest + strspn(rest, "0123456789") != text + len)) {
		const char *at = memchr(rest, '@', strnlen(rest, LONGEST_PASSWORD));

		if (at && rest + strcspn(rest, " \t\n'\"@") == at)
			len = (size_t)(at - text) + strcspn(at, ends);
	}
	while (len && text[len - 1] != '@')
		len--;
	return len;
}

static void hide_credentials_in_url(struct masker *m)
{
	copy(m, strlen("://"));
	size_t len = credentials_length(m->at, "/ \t\n'\"");

	if (len && !str_starts(m->at, "git@"))
		hide(m, len - 1);
	EACH_ROW(webhook, webhooks)
		if (str_starts(m->at, *webhook)) {
			copy(m, strlen(*webhook));
			hide(m, strcspn(m->at, " \t\n'\"\\;&|)"));
		}
}

static bool takes_secret(const struct masker *m, const char *option, size_t len, const char *value,
                         size_t size)
{
	for (size_t i = 0; i < COUNT(secret_options); i++)
		if ((m->commands >> i & 1) && str_among_n(option, len, secret_options[i].options))
			return !secret_options[i].pair || memchr(value, ':', size);
	/* The last letter of a cluster, as in `curl -su name:word`. */
	if (len > 2 && len < 8 && option[0] == '-' && option[1] != '-')
		return takes_secret(m, (char[]){ '-', option[len - 1] }, 2, value, size);
	return len > 2 && option[0] == '-' && *value != '-' && secret_name(option, len);
}

/* Bounded, so that a long text without spaces is not searched once for each name in it. */
static size_t span_to_space(const char *text)
{
	size_t len = 0;

	while (len < 256 && text[len] && text[len] != ' ')
		len++;
	return len;
}

/* The length of `user:` in the value of -u, if a password follows it; otherwise 0. */
static size_t login_length(const struct masker *m, const char *option, size_t len, const char *value)
{
	size_t user = strspn(value, "'\"");

	if (m->no_login || !str_among_n(option, len, "-u --user"))
		return 0;
	while (in_name(value[user]) || value[user] == '@')
		user++;
	if (value[user] != ':' || str_starts(value + user, "://"))
		return 0;
	/* A number is a port or a group. */
	return strchr(" \t\n'\";|&", value[user + 1 + strspn(value + user + 1, "0123456789")]) ? 0 : user + 1;
}

/* All that `echo` is given, if it prints into a pipe. */
static void hide_piped(struct masker *m)
{
	size_t len = m->at < m->unpiped ? 0 : value_length(m, "|;&\n");

	if (m->at[len] != '|' || m->at[len + 1] == '|') {
		m->unpiped = len ? m->at + len : m->unpiped;
		return;
	}
	while (len && m->at[len - 1] == ' ')
		len--;
	hide(m, len);
}

static void hide_password(struct masker *m, size_t login)
{
	bool opens = !m->quote && strchr("'\"", *m->at);

	if (opens)
		m->quote = *m->at;
	copy(m, login);
	hide_value(m);
}

static void note_command(struct masker *m, const char *name, size_t len)
{
	for (size_t i = 0; i < COUNT(secret_options); i++) {
		const char *verb = secret_options[i].verb;

		m->programs |= (unsigned)str_among_n(name, len, secret_options[i].programs) << i;
		if (!verb || str_among_n(name, len, verb))
			m->commands |= m->programs & 1U << i;
	}
	m->no_login |= str_among_n(name, len, not_logins);
	m->database |= str_among_n(name, len, database_clients);
	m->request |= str_among_n(name, len, "curl wget http xh api");
}

/* Whether the colon after a name starts its value. Those of `auth::login` and `fix-auth:main` do not. */
static bool starts_field(const struct masker *m, size_t closing)
{
	const char *colon = m->at + closing;

	return closing < 3 && colon[0] == ':' && colon[1] != ':' &&
	       (closing || colon[1] == ' ' || m->quote || m->request);
}

/* In output, most words before a colon are errors, files and verdicts. Only `x-api-key` is a field's name. */
static bool secret_field(const struct masker *m, const char *name, size_t len)
{
	size_t last = len - 1;

	if (!m->output)
		return secret_name(name, len);
	while (last && isalpha((unsigned char)name[last - 1]) &&
	       !(isupper((unsigned char)name[last]) && islower((unsigned char)name[last - 1])))
		last--;
	return secret_part(name + last, len - last) && !str_among_n(name, len, "PASS Pass pass");
}

/* The rest of a line of a settings file, as in `password = word`. Source code has more than a word there. */
static bool is_setting(const char *rest)
{
	return str_starts(rest, " = ") && !strpbrk(rest + strlen(" = "), " ([");
}

static size_t key_length(const char *body)
{
	size_t len = 0;

	while (isalnum((unsigned char)body[len]) || (body[len] && strchr("+/=\\ \t\r\n", body[len])))
		len++;
	return str_starts(body + len, "-----END") ? len : 0;
}

size_t mask_line_length(const char *text)
{
	size_t len = strcspn(text, "\n"), mark = strlen(KEY_START);
	size_t key = len >= mark && str_starts(text + len - mark, KEY_START) ? key_length(text + len) : 0;

	return len + key + strcspn(text + len + key, "\n");
}

static void read_name(struct masker *m)
{
	const char *name = m->at;
	size_t len = 0;

	while (in_name(name[len]))
		len++;
	if (token_shaped(name, len)) {
		hide(m, len);
		return;
	}
	note_command(m, name, len);
	if (len > 2 && str_starts(name, "-u") && name[len] == ':' && takes_secret(m, name, 2, ":", 1)) {
		copy(m, 2);
		hide_value(m);
		return;
	}
	if (len > 2 && str_starts(name, "-p") && m->database) {
		copy(m, 2);
		hide_value(m);
		return;
	}
	bool first = name == m->text;

	copy(m, len);
	size_t gap = strspn(m->at, " "), closing = strspn(m->at, "\\\"'");
	const char *next = m->at + gap + (!gap && *m->at == '=');
	bool option = (gap || *m->at == '=') && *name == '-' &&
	              takes_secret(m, name, len, next, span_to_space(next));

	if (str_starts(m->at, "://")) {
		hide_credentials_in_url(m);
	} else if (option || (*m->at == '=' && secret_name(name, len))) {
		copy(m, (size_t)(next - m->at));
		hide_value(m);
	} else if (*name == '-' && next > m->at && login_length(m, name, len, next)) {
		copy(m, (size_t)(next - m->at));
		hide_password(m, login_length(m, name, len, next));
	} else if (m->feeds && gap && str_among_n(name, len, "echo printf")) {
		copy(m, gap);
		hide_piped(m);
	} else if (starts_field(m, closing) && secret_field(m, name, len)) {
		/* In JSON that no shell quote encloses, the name's own quote closes here. */
		if (closing == 1 && *m->at == m->quote)
			m->quote = '\0';
		copy(m, closing + 1);
		hide_field(m);
	} else if (first && m->output && is_setting(m->at) && secret_field(m, name, len)) {
		copy(m, strlen(" = "));
		hide(m, strlen(m->at));
	} else if (gap && *next != '=' && str_among_n(name, len, before_secrets)) {
		copy(m, gap);
		hide_value(m);
	}
}

static const char *mask(struct masker *m, const char *text)
{
	m->at = text;
	m->text = text + strspn(text, " \t");
	m->out = (buf){ 0 };
	m->quote = '\0';
	m->unpiped = text;
	EACH_ROW(taker, input_takers)
		m->feeds |= strstr(text, *taker) != NULL;
	while (*m->at) {
		if (str_starts(m->at, KEY_START)) {
			copy(m, strlen(KEY_START));
			hide(m, key_length(m->at));
			continue;
		}
		if (in_name(*m->at)) {
			read_name(m);
			continue;
		}
		if (m->feeds && str_starts(m->at, "<<<")) {
			copy(m, strlen("<<<") + strspn(m->at + strlen("<<<"), " "));
			hide_value(m);
			continue;
		}
		if (!m->quote && strchr(";|&\n", *m->at))
			m->no_login = m->database = false;
		if (*m->at == m->quote)
			m->quote = '\0';
		else if (!m->quote && (*m->at == '"' || *m->at == '\''))
			m->quote = *m->at;
		copy(m, *m->at == '\\' && m->at[1] && strchr("\"'\\", m->at[1]) && m->quote != '\'' ? 2 : 1);
	}
	return buf_text(&m->out);
}

const char *mask_text(scope *s, const char *text)
{
	return text ? mask(&(struct masker){ .s = s }, text) : NULL;
}

const char *mask_output(scope *s, const char *line)
{
	return mask(&(struct masker){ .s = s, .output = true }, line);
}

strs mask_words(scope *s, const char *const *words)
{
	struct masker m = { .s = s, .one_word = true };
	strs masked = { 0 };

	for (const char *before = ""; words && *words; before = *words++) {
		bool secret = !strchr(before, '=') &&
		              takes_secret(&m, before, strlen(before), *words, strlen(*words));
		size_t login = login_length(&m, before, strlen(before), *words);

		if (login && !secret)
			PUSH(s, masked, str_fmt(s, "%.*s" MASK, (int)login, *words));
		else
			PUSH(s, masked, secret ? MASK : mask(&m, *words));
	}
	return masked;
}

const char *mask_url(scope *s, const char *url)
{
	const char *host = strstr(url, "://");

	/* Over ssh the user is part of the address, and no secret. */
	if (!host || str_starts(url, "ssh:"))
		return url;
	host += strlen("://");
	return str_fmt(s, "%.*s%s", (int)(host - url), url, host + credentials_length(host, "/"));
}

bool is_masked(const char *text)
{
	return text && strstr(text, "***");
}
