/* Whether a line that another machine is to run changes anything there. What we do not know, does. */
#include "base/text.h"
#include "rules/line.h"

enum { MOST_HOPS = 4, LONGEST_REMOTE = 64 << 10 };

#define DOCKER_VALUES                                                                                        \
	"-H --host --context -f --file -p --project-name --profile --env-file --project-directory"
#define EXEC_VALUES DOCKER_VALUES " -e --env -u --user -w --workdir -n --namespace -c --container"
#define DOCKER_READS                                                                                         \
	"ps|ls|list|images|logs|inspect|info|version|stats|top|port|df|history|events|config|diff"

/* What people look at a server with, beyond the programs that rules/writes.c knows to write no file. */
static const struct command_spec readers[] = {
	{ "w who last lastlog top htop vmstat iostat mpstat lsblk lscpu lsmod lspci lsusb findmnt getent "
	  "groups "
	  "dig nslookup host ping traceroute nc nvidia-smi lsb_release zgrep zless pstree pidof getconf "
	  "locale "
	  "namei dpkg-query apt-cache pg_isready pg_dump mysqldump sensors iptables-save atq" },
	{ "journalctl", NULL, NULL, NULL, "--vacuum-size --vacuum-time --vacuum-files --rotate --flush" },
	{ "dmesg", NULL, NULL, NULL, "-c -C --clear --read-clear" },
	{ "systemctl",
	  "status|show|cat|is-active|is-enabled|is-failed|is-system-running|list-units|"
	  "list-unit-files|list-timers|list-sockets|list-dependencies|list-jobs",
	  "-t --type -p --property" },
	{ "service", "* status" },
	{ "docker podman docker-compose", DOCKER_READS, DOCKER_VALUES },
	{ "docker podman", "compose|container|image|volume|network|system|service|stack|node " DOCKER_READS,
	  DOCKER_VALUES },
	{ "kubectl", "get|describe|logs|top|version|explain|cluster-info|events|diff",
	  "-n --namespace --context" },
	{ "helm pm2 supervisorctl ufw fail2ban-client tailscale launchctl snap apt tmux certbot caddy",
	  "status|list|ls|jlist|show|describe|info|logs|history|get|print|search|policy|certificates|"
	  "validate|"
	  "version|list-sessions|capture-pane|has-session",
	  "-n --namespace" },
	{ "git", "status|log|diff|show|rev-parse|rev-list|ls-files|ls-remote|ls-tree|describe|grep|blame|"
	         "cat-file|show-ref|reflog|merge-base|for-each-ref|shortlog" },
	{ "git", "stash|worktree|submodule|remote list|show|status|get-url" },
	{ "openssl", "x509|s_client|version|verify", NULL, NULL, "-out", true },
};

/* These only read if given one of the options, which here stand in the place of the no-op ones. */
static const struct command_spec readers_with_option[] = {
	{ "nginx apachectl sshd", NULL, NULL, NULL, "-t -T -v -V" },
	{ "crontab dpkg rpm", NULL, NULL, NULL, "-l --list -q" },
	{ "iptables ip6tables", NULL, NULL, NULL, "-L -S --list" },
	{ "systemctl", NULL, NULL, NULL, "--failed" },
	{ "git", "branch|tag|config", NULL, NULL, "-l --list --get --contains --show-current" },
};

/* These only read until they are given one more operand. */
static const struct command_spec listers[] = {
	{ "git", "branch|tag|remote" },
	{ "mount timedatectl hostnamectl swapon systemctl", NULL, NULL, NULL, "-a" },
	{ "ip", "a|addr|address|r|route|link|neigh" },
	{ "ip", "* show|list" },
};

/* These take the name of a container, and run the rest of their words in it. */
static const struct command_spec containers[] = {
	{ "docker podman docker-compose kubectl", "exec", EXEC_VALUES },
	{ "docker podman", "compose|container exec", EXEC_VALUES },
};

static bool line_changes(scope *s, const char *text, int depth);

/* A client of a database, with a query among its words that only asks. */
static bool only_queries(scope *s, const struct step *step)
{
	bool asks = false;

	EACH(word, words_from(step->words, 1)) {
		strs parts = strs_split(s, str_lower(s, word->text), " \t\r\n;(),=");

		if (FIND(part, parts,
		         str_among(part, "insert update delete drop alter create truncate grant revoke into "
		                         "vacuum call -f --file")))
			return false;
		asks |= FIND(part, parts,
		             str_among(part,
		                       "select show describe explain .tables .schema \\l -l ping info get "
		                       "keys scan ttl llen hgetall dbsize") ||
		                     str_starts(part, "\\d")) != NULL;
	}
	return asks;
}

/* On the other machine, a request to its own loopback is no less a write. */
static bool sends_data(scope *s, const struct step *step)
{
	static const struct command_spec curl = { "curl", NULL,
		                                  "-X --request -H -o -w -u -m -A -b -d -F -T" };
	struct args args;

	if (!args_match(&args, s, &curl, step->program, step->words, ARGS_ALL))
		return false;
	return args_flag(&args, "-d --data --data-raw --data-binary --json -F --form -T --upload-file") ||
	       !str_among(str_or(word_text(args_value(&args, "-X --request")), "GET"), "GET HEAD");
}

static bool program_changes(scope *s, const struct step *step, int depth)
{
	struct args args;

	EACH_ROW(spec, containers)
		if (args_match(&args, s, spec, step->program, step->words, ARGS_PREFIX)) {
			sh_words inner = words_from(step->words, args.stop + 1);

			inner = words_from(inner, str_eq(word_text(inner.at), "--"));
			return !inner.len ||
			       line_changes(s, text_quote_all(s, words_texts(s, inner).at), depth + 1);
		}
	EACH_ROW(spec, readers)
		if (args_match(&args, s, spec, step->program, step->words, ARGS_ALL))
			return args_flag(&args, spec->noop_options);
	EACH_ROW(spec, readers_with_option)
		if (args_match(&args, s, spec, step->program, step->words, ARGS_ALL) &&
		    args_is_noop(&args, spec))
			return false;
	EACH_ROW(spec, listers)
		if (args_match(&args, s, spec, step->program, step->words, ARGS_ALL) && !args.operands.len)
			return args_flag(&args, spec->noop_options);
	if (str_among(step->program, "psql mysql mariadb sqlite3 redis-cli"))
		return !only_queries(s, step);
	/* A further hop that changes something is an action of its step. */
	if (str_eq(step->program, "ssh"))
		return false;
	/* These leave a worktree's files alone, but not the machine. */
	return step->may_write || str_among(step->program, "git gh kill pkill") || sends_data(s, step);
}

static bool line_changes(scope *s, const char *text, int depth)
{
	/* Each further ssh has the rest of the text read once more. */
	for (const char *hop = text; depth <= MOST_HOPS && (hop = strstr(hop, "ssh")); hop++)
		depth += hop[strlen("ssh")] && strchr(" \t\\'\"", hop[strlen("ssh")]);
	if (depth > MOST_HOPS || strlen(text) > LONGEST_REMOTE)
		return true;
	struct line line = line_read(s, policy_default(s), text, strlen(text), NULL, NULL);
	bool explained = !line.opaque;

	EACH_OF(step, line.steps) {
		const struct step *next = step_at[1];
		/* The text that it hands to a shell has been read, and its commands come next. */
		bool hands_on = step->opaque && next && next->nested && !step->words.at->dynamic;

		explained |= hands_on;
		EACH(written, step->writes)
			if (!str_among(written->path.text, "/dev/null /dev/stdout /dev/stderr"))
				return true;
		if (step->actions.len || (!hands_on && program_changes(s, step, depth)))
			return true;
	}
	return !explained || line.over_limit;
}

bool remote_line_changes(scope *s, const char *text)
{
	return line_changes(s, text, 0);
}
