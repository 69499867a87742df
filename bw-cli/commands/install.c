#include "carry/carry.h"
#include "doctor/doctor.h"
#include "document.h"
#include "prefix.h"

static void advise(const json_t *findings)
{
	EACH_JSON(finding, findings) {
		if (level_of(finding) == FINE)
			continue;
		put_mark(WARN);
		say(PLAIN, "%s", text_at(finding, "detail"));
		say_lines(PLAIN, 2, text_at(finding, "fix"));
	}
}

static int install_into(const struct host *host, const struct site *site)
{
	/* A registration whose hook is missing would refuse every command. */
	AUTO(free_text) char *hook = libexec_path(host->hook);
	json_auto_t *findings = must(json_array());

	if (!hook || host->install(host, site))
		return EXIT_NO;
	examine_version(host, findings);
	if (host->obstacles)
		host->obstacles(host, site, findings);
	advise(findings);
	return EXIT_OK;
}

static int install_named(const char *name, const struct site *site)
{
	const struct host *host = host_named(name);

	if (!host)
		return EXIT_USAGE;
	if (host_present(host))
		return install_into(host, site);
	/* An editor's extension may bring its own copy of the host, which reads the same files. */
	if (host->files) {
		note("`%s` is not on PATH, so its version and its trust in this folder are not checked.",
		     host->program);
		return host->install(host, site);
	}
	return complain(EXIT_NO,
	                "`%s` is not on PATH. Install %s or add it to PATH, then run `bw install %s`.",
	                host->program, host->title, host->name);
}

static int install_present(const struct site *site)
{
	int code = EXIT_OK, present = 0;

	for (size_t i = 0; hosts[i]; i++) {
		if (!host_present(hosts[i]))
			continue;
		present++;
		if (install_into(hosts[i], site))
			code = EXIT_NO;
	}
	if (present)
		return code;

	AUTO(free_text) char *names = host_names();

	return complain(EXIT_NO,
	                "no coding agent is on PATH. Install one of these, then run `bw install`: %s", names);
}

int run_install(const struct call *call)
{
	AUTO(site_close) struct site site = { 0 };
	json_auto_t *findings = must(json_array());
	int code = site_open(&site, call);

	if (code)
		return code;
	code = call->arg_count ? install_named(call->args[0], &site) : install_present(&site);
	if (code != EXIT_USAGE && carry_after_setup(&site))
		code = EXIT_NO;
	if (code)
		return code;
	if (site.repo)
		examine_policy(site.repo, findings);
	examine_node_tool(site.repo, findings);
	advise(findings);
	return EXIT_OK;
}
