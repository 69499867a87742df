/* A copy of each task document in Engram, through its command line. */
#include "base/child.h"
#include "base/clock.h"
#include "base/hash.h"
#include "base/text.h"
#include "workflow/core/objects.h"
#include "workflow/tasks/tasks.h"

#include <stdlib.h>

/* Engram cuts a longer text without a word: early releases at the first size, later ones at the second. */
enum { NEVER_CUT = 2000, ALWAYS_CUT = 50000, TIMEOUT = 5 * SECOND };

const char *mirror_digest(scope *s, const struct document *doc)
{
	return hash_name(s, LIST(doc->outline.md.bytes));
}

/* In Engram's own order, so that the agent's memory tools look in the same project. */
static const char *engram_project(work *w)
{
	scope *s = w->s;
	const char *config = str_or(file_read_line(s, path_join(s, w->root, ".engram/config.json")), "");
	const char *name = str_trim(s, str_or(getenv("ENGRAM_PROJECT"), ""));
	const char *place = str_or(objects_setting(w, "remote.origin.url"), bw_repo_git_dir(w->repo));
	strs parts = strs_split(s, place, "/:");

	name = *name ? name : js_str(js_parse_foreign(s, config, strlen(config)), "project_name");
	parts.len -= parts.len > 1 && str_eq(LAST(parts), ".git");
	if (name || !parts.len)
		return str_or(name, path_base(w->root));
	name = LAST(parts);
	return str_ends(name, ".git") ? str_part(s, name, strlen(name) - strlen(".git")) : name;
}

/* Its command line prints only previews, so the whole text comes from its MCP server. */
static bool reads_back(work *w, const char *saved, const char *content)
{
	scope *s = w->s;
	const char *number = strchr(saved, '#');
	buf requests = { 0 };

	buf_fmt(s, &requests,
	        "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"initialize\",\"params\":{\"protocolVersion\":"
	        "\"2024-11-05\","
	        "\"capabilities\":{},\"clientInfo\":{\"name\":\"bw\",\"version\":\"" BW_VERSION "\"}}}\n"
	        "{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}\n"
	        "{\"jsonrpc\":\"2.0\",\"id\":2,\"method\":\"tools/"
	        "call\",\"params\":{\"name\":\"mem_get_observation\","
	        "\"arguments\":{\"id\":%ld}}}\n",
	        number ? strtol(number + 1, NULL, 10) : 0);

	struct child engram = { LIST("engram", "mcp"), w->root, .input = &requests, .timeout_ms = TIMEOUT };
	strs lines = number && child_run(s, &engram) == 0 ? strs_split(s, buf_text(&engram.out), "\n")
	                                                  : (strs){ 0 };

	EACH(line, lines)
		EACH_JSON(part,
		          js_get(js_get(js_parse(s, *line, strlen(*line), 0, NULL), "result"), "content")) {
			const char *text = str_or(js_str(part, "text"), "");

			if (strstr(str_or(js_str(js_parse(s, text, strlen(text), 0, NULL), "result"), text),
			           content))
				return true;
		}
	return false;
}

/* NULL, or why the mirror is still pending. */
static const char *save_in_engram(work *w, const struct document *doc)
{
	scope *s = w->s;
	const char *content = str_trim(s, str_fmt(s, "File: %s\n\n%s", doc->path, doc->outline.md.bytes));
	const char *topic = str_fmt(s, "odd/%s/tasks", doc->name);
	struct child engram = { LIST("engram", "save", topic, content, "--type", "architecture", "--project",
		                     engram_project(w), "--scope", "project", "--topic", topic),
		                w->root, .timeout_ms = TIMEOUT };

	if (strlen(content) > ALWAYS_CUT)
		return "Engram would cut a text of more than 50,000 bytes";
	if (strstr(str_lower(s, content), "<private>"))
		return "Engram would take out its <private> part";
	if (child_run(s, &engram) < 0)
		return str_copy(s, s->message);
	if (engram.status)
		return str_fmt(s, "engram failed: %s", text_brief(s, child_complaint(s, &engram), 200));
	if (strlen(content) > NEVER_CUT && !reads_back(w, buf_text(&engram.out), content))
		return "Engram did not give the whole text back; some releases cut it at 2,000 bytes";
	return NULL;
}

void mirror_save(work *w, const struct document *doc)
{
	/* If the record cannot be written, the mirror shows as pending, which is safe. */
	if (!doc->of_change && path_finds_program(w->s, "/", "engram"))
		work_record(w, "task.mirrored",
		            js_object(w->s, "path:s digest:s problem:S", doc->path, mirror_digest(w->s, doc),
		                      save_in_engram(w, doc)));
}
