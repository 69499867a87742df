/* remote-write: copying files to another machine, or running there a command that changes something. */
#include "kinds/parts.h"

struct remote_write {
	const char *host;
	bool copies;
};
static const struct layout layout =
        LAYOUT(remote_write, FIELD(remote_write, host, "host"), FIELD(remote_write, copies, "copies"));

#define SSH_VALUES "-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -P -p -Q -R -S -W -w"

static const struct command_spec ssh = { "ssh", NULL, SSH_VALUES, NULL, "-N -G -V -O -Q -W" };

static bool writes_to(struct command_match *m, const char *host, bool copies)
{
	*(struct remote_write *)m->stated = (struct remote_write){ host, copies };
	return !url_is_loopback(m->s, host);
}

/* What a shell on the other machine would read from this command's input; NULL if it is given none. */
static const char *script_on_input(const struct sh_node *node)
{
	const char *text = NULL;

	EACH_OF(redirect, node->redirects)
		if (redirect->kind == SH_TEXT)
			text = redirect->word.text;
		else if (redirect->kind == SH_READS && !str_eq(redirect->word.text, "/dev/null"))
			text = "$UNKNOWN";
	return text;
}

static bool read_ssh(struct command_match *m)
{
	sh_words words = m->command->words;
	const char *host = NULL;
	struct args args;

	/* Its options stand before the host and after it. Those of the remote command are not its own. */
	for (int part = 0; part < 2 && words.len; part++) {
		args_match(&args, m->s, &ssh, "ssh", words, ARGS_PREFIX);
		if (args_is_noop(&args, &ssh))
			return false;
		words = words_from(words, args.stop);
		host = host ? host : word_text(words.at);
	}
	strs texts = words_texts(m->s, words);
	const char *input = script_on_input(m->command->node);
	const char *script = strs_join(m->s, &texts, " ");
	strs parts = strs_split(m->s, script, " ");

	/* With no command, or with a bare shell, what runs is its input. */
	if (input && !FIND(part, parts, !str_among(part, "sudo sh bash zsh -s -e -l -x")))
		script = input;
	return host && *script && writes_to(m, host, false) && m->command->changes_something(m->s, script);
}

/* The machine in `host:path` or in a URL, or NULL. A colon inside `${...}` or `$(...)` is the shell's. */
static const char *host_of(scope *s, const char *place)
{
	const char *at = place;

	if (strstr(place, "://"))
		return str_part(s, strstr(place, "://") + 3, strcspn(strstr(place, "://") + 3, "/"));
	for (int depth = 0; *at && (depth > 0 || !strchr(":/", *at)); at++)
		depth += (strchr("{([", *at) != NULL) - (strchr("})]", *at) != NULL);
	return *at == ':' && at > place ? str_part(s, place, (size_t)(at - place)) : NULL;
}

static bool read_copy(struct command_match *m)
{
	sh_words places = m->args.operands;

	if (places.len < 2)
		return false;
	const char *host = host_of(m->s, LAST(places).text);

	/* Nobody uses scp for two local paths. */
	if (!host && LAST(places).dynamic && str_eq(m->command->program, "scp") &&
	    !host_of(m->s, places.at->text) && !places.at->dynamic)
		host = LAST(places).text;
	return host && writes_to(m, host, true);
}

static const struct kind_command commands[] = {
	{ { "ssh", NULL, SSH_VALUES }, read_ssh },
	{ { "scp", NULL, "-c -D -F -i -J -l -o -P -S -X" }, read_copy },
	{ { "rsync", NULL,
	    "-e --rsh -f --filter --exclude --include --exclude-from --include-from --files-from "
	    "--rsync-path "
	    "--chmod --chown --port --bwlimit --timeout --log-file --link-dest --backup-dir --password-file "
	    "--max-size --min-size -T --temp-dir -B -M",
	    NULL, "-n --dry-run --list-only" },
	  read_copy },
	{ { 0 } },
};

static const char *describe(scope *s, const struct action *action, const void *words, const void *expect)
{
	const struct remote_write *stated = words;

	(void)expect;
	return stated->host ? str_fmt(s, "%s %s with %s", stated->copies ? "copy files to" : "change",
	                              stated->host, quoted_command(s, action))
	                    : NULL;
}

const struct kind remote_write_kind = { "remote-write",       commands,      .minor = true, &layout,
	                                .describe = describe, .opt_in = true };
