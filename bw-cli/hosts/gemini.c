/* Gemini CLI: hooks in its settings. */
#include "carry/job.h"
#include "doctor/findings.h"
#include "document.h"
#include "hosts/host.h"
#include "output.h"

#include <stdlib.h>
#include <string.h>

static const char *const settings[] = { "settings.json", NULL };

/* The lists of the project and of the person add up. */
static void check_disabled(const struct host *host, const struct site *site, json_t *findings)
{
	AUTO(free_text) char *where = NULL;
	json_auto_t *names = setting_in_force(&where, host, site, settings, "hooksConfig.disabled");

	EACH_JSON(name, names)
		if (json_is_string(name) && !strcmp(json_string_value(name), "bw"))
			found(findings, FAILURE, host->name, "Type `/hooks enable bw` in Gemini CLI.",
			      "%s lists bw under hooksConfig.disabled, so the gate does not run.", where);
}

/* The host runs equal hook lines once. With no call id, the gate takes two runs for two calls. */
static void check_twice(const struct host *host, const struct site *site, json_t *findings)
{
	json_auto_t *ignored = must(json_array()), *lines = must(json_array());

	files_examine(host, site->repo, ignored, lines);
	if (json_array_size(lines) == 2 && !json_equal(json_array_get(lines, 0), json_array_get(lines, 1)))
		found(findings, FAILURE, host->name, "Run `bw uninstall gemini --user`.",
		      "The project's settings and your own each run bw, so a side effect is refused as a "
		      "repeat of itself.");
}

static void obstacles(const struct host *host, const struct site *site, json_t *findings)
{
	const char *trusting = getenv("GEMINI_CLI_TRUST_WORKSPACE");
	json_auto_t *project = setting_in_force(NULL, host, site, settings, "hooksConfig.disabled");
	json_auto_t *own =
	        setting_in_force(NULL, host, &(struct site){ 0 }, settings, "hooksConfig.disabled");

	check_switch(host, site, findings, settings, "hooksConfig.enabled", false);
	check_twice(host, site, findings);
	check_disabled(host, site, findings);
	if (!json_equal(project, own))
		check_disabled(host, &(struct site){ 0 }, findings);
	if (!trusting || strcmp(trusting, "true") != 0)
		check_folder_trust(host, site, findings, true);
}

const struct host gemini_host = {
	.name = "gemini",
	.title = "Gemini CLI",
	.program = "gemini",
	.hook = "bw-hook-gemini",
	.oldest = "0.61.0",
	.update = "npm install -g @google/gemini-cli",
	.before_tool = "BeforeTool",
	.shell_tool = "run_shell_command",
	.folder = ".gemini",
	.user_folder = ".gemini",
	.home_variable = "GEMINI_CLI_HOME",
	.files = (const struct host_file[]){ { "settings.json", FILE_SETTINGS }, { 0 } },
	.install = files_install,
	.uninstall = files_uninstall,
	.examine = files_examine,
	.registered = files_registered,
	.carry = carry_gemini,
	.obstacles = obstacles,
};
