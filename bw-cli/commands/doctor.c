#include "doctor/doctor.h"
#include "document.h"
#include "terminal.h"

static void view(const json_t *result)
{
	static const enum style marks[] = { [FINE] = GOOD, [WARNING] = WARN, [FAILURE] = BAD };
	long long counts[COUNT(marks)] = { 0 };

	EACH_JSON(finding, member(result, "findings")) {
		counts[level_of(finding)]++;
		put_mark(marks[level_of(finding)]);
		put(STRONG, "%-12s", text_at(finding, "name"));
		say(PLAIN, "%s", text_at(finding, "detail"));
		if (member(finding, "fix"))
			say_lines(TYPED, 14, text_at(finding, "fix"));
	}
	end_line();
	say(PLAIN, "%lld failure%s, %lld warning%s.", counts[FAILURE], plural(counts[FAILURE]),
	    counts[WARNING], plural(counts[WARNING]));
}

int run_doctor(const struct call *call)
{
	json_auto_t *findings = must(json_array());
	bw_repo *repo;
	bool ok = true;

	progress("Examining programs");
	examine_programs(findings);
	/* Without a repository there is still much to examine. */
	bw_repo_open(&repo, ".", NULL);
	progress("Examining the project");
	examine_project(repo, findings);
	examine_node_tool(repo, findings);
	progress("Examining the coding agents");
	examine_hosts(repo, findings);
	progress_done();
	bw_repo_free(repo);

	EACH_JSON(finding, findings)
		ok &= level_of(finding) != FAILURE;

	json_auto_t *result = must(json_pack("{s:b, s:O}", "ok", ok, "findings", findings));

	report(call->json, result, view);
	return ok ? EXIT_OK : EXIT_NO;
}
