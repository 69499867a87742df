#include "doctor/doctor.h"
#include "document.h"
#include "output.h"
#include "terminal.h"

static const struct {
	const char *status;
	enum style mark;
} levels[] = { [FINE] = { "ok", GOOD }, [WARNING] = { "warning", WARN }, [FAILURE] = { "failure", BAD } };

static void view(const findings *all, const long long *counts)
{
	EACH(finding, *all) {
		put_mark(levels[finding->level].mark);
		put(STRONG, "%-12s", finding->name);
		say(PLAIN, "%s", finding->detail);
		if (finding->fix)
			say_lines(TYPED, 14, finding->fix);
	}
	end_line();
	say(PLAIN, "%lld failure%s, %lld warning%s.", counts[FAILURE], plural(counts[FAILURE]),
	    counts[WARNING], plural(counts[WARNING]));
}

int run_doctor(const struct call *call)
{
	scope *s = call->s;
	long long counts[COUNT(levels)] = { 0 };
	json_t *list = js_array(s);
	findings all = { 0 };
	bw_repo *repo;

	progress("Examining programs");
	examine_programs(s, &all);
	/* Without a repository there is still much to examine. */
	bw_repo_open(&repo, ".", NULL);
	progress("Examining the project");
	examine_project(s, repo, &all);
	examine_node_tool(s, repo, &all);
	progress("Examining the coding agents");
	examine_hosts(s, repo, &all);
	progress_done();
	bw_repo_free(repo);

	EACH(each, all) {
		counts[each->level]++;
		js_add(s, list,
		       js_object(s, "name:s status:s detail:s fix:s", each->name, levels[each->level].status,
		                 each->detail, each->fix));
	}
	if (call->json)
		print_json(js_object(s, "ok:b findings:o", !counts[FAILURE], list));
	else
		view(&all, counts);
	return counts[FAILURE] ? EXIT_NO : EXIT_OK;
}
