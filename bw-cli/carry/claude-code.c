/*
 * Claude Code takes an agent's model only from the agent's own file. So each set of roles becomes a small
 * plugin, named after its digest, in a marketplace of the user's. A repository's settings enable that plugin
 * in place of the plain agents and name the orchestrator's model, which makes the whole switch one rename.
 */
#include "hosts/claude-code.h"
#include "carry/job.h"
#include "hosts/disk.h"
#include "hosts/settings.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#define PLAIN_AGENTS "enabledPlugins.bw-agents@" MARKETPLACE

/* The agents' names start with the name in here, whatever the marketplace calls the plugin. */
static const char manifest[] =
        "{ \"name\": \"bw\", \"description\": \"bw's agents, with a profile's models\" }\n";

static char *routing_lines(const struct job *job, const json_t *agent)
{
	const char *role = text_at(agent, "role");
	AUTO(free_text) char *model = quoted_line("model", ": ", job_model(job, role));
	AUTO(free_text)
	char *effort = quoted_line("effort", ": ", job_effort(job, role, "low medium high xhigh max"));

	return text_format("%s%s", model, effort);
}

/* NULL if no agent differs from the plain one. The digest is FNV-1a. */
static char *plugin_name(const struct job *job)
{
	uint64_t digest = 0xcbf29ce484222325;
	bool routed = false;

	EACH_JSON(agent, job->agents) {
		AUTO(free_text) char *lines = routing_lines(job, agent);
		AUTO(free_text) char *text = text_format("%s\n%s", text_at(agent, "name"), lines);

		routed |= *lines != '\0';
		for (const char *at = text; *at; at++)
			digest = (digest ^ (unsigned char)*at) * 0x100000001b3;
	}
	return routed ? text_format("bw-agents-%016" PRIx64, digest) : NULL;
}

static bool provide(const char *folder, const char *name, const char *text)
{
	AUTO(free_text) char *path = text_format("%s/%s", folder, name), *old = disk_read(path);

	disk_sweep(path);
	if ((old && !strcmp(old, text)) || disk_write(path, text))
		return true;
	note("cannot write %s: %s", path, strerror(errno));
	return false;
}

static bool provide_plugin(const struct job *job, const char *marketplace, const char *plugin)
{
	AUTO(free_text) char *folder = text_format("%s/%s", marketplace, plugin);

	EACH_JSON(agent, job->agents) {
		AUTO(free_text) char *lines = routing_lines(job, agent);
		AUTO(free_text) char *about = quoted_line("description", ": ", text_at(agent, "description"));
		AUTO(free_text) char *name = text_format("agents/%s.md", text_at(agent, "name"));
		AUTO(free_text)
		char *text = text_format("---\nname: %s\n%stools: %s\n%s---\n%s", text_at(agent, "name"),
		                         about, text_at(agent, "tools"), lines, text_at(agent, "prompt"));

		if (!provide(folder, name, text))
			return false;
	}
	return provide(folder, ".claude-plugin/plugin.json", manifest);
}

static bool list_plugin(const char *marketplace, const char *plugin)
{
	static const char name[] = ".claude-plugin/marketplace.json";
	AUTO(free_text) char *path = text_format("%s/%s", marketplace, name);
	json_auto_t *old = settings_load(path), *plugins = must(json_array());

	json_array_extend(plugins, member(old, "plugins"));
	EACH_JSON(entry, plugins)
		if (text_is(entry, "name", plugin))
			return true;
	json_array_append_new(plugins, json_pack("{s:s, s:s+}", "name", plugin, "source", "./", plugin));

	json_auto_t *listing = must(json_pack("{s:s, s:{s:s}, s:O}", "name", PROFILE_MARKETPLACE, "owner",
	                                      "name", "libbw", "plugins", plugins));
	AUTO(free_text) char *text = settings_text(listing, "");

	return provide(marketplace, name, text);
}

int carry_claude_code(const struct job *job)
{
	AUTO(free_text) char *plugin = plugin_name(job);
	AUTO(free_text)
	char *marketplace = site_path(job->host, &(struct site){ .user = true }, PROFILE_MARKETPLACE);
	json_auto_t *wanted = must(json_object());

	want(wanted, "model", job_model(job, ORCHESTRATOR));
	want(wanted, "effortLevel", job_effort(job, ORCHESTRATOR, "low medium high xhigh"));
	if (plugin || job->registered)
		json_object_set_new(wanted, PLAIN_AGENTS, json_boolean(!plugin));
	if (plugin) {
		AUTO(free_text) char *key = text_format("enabledPlugins.%s@" PROFILE_MARKETPLACE, plugin);

		if (!provide_plugin(job, marketplace, plugin) || !list_plugin(marketplace, plugin) ||
		    !claude_add_profiles(job->host, marketplace))
			return EXIT_NO;
		json_object_set_new(wanted, key, json_true());
	}
	return keys_carry(job, job->site->user ? "settings.json" : "settings.local.json", wanted);
}
