#include "views/summary.h"

#include "command.h"

size_t count_where(const json_t *items, const char *path, const char *value)
{
	size_t count = 0;

	EACH_JSON(item, items)
		count += text_is(item, path, value);
	return count;
}

static size_t count_true(const json_t *items, const char *path)
{
	size_t count = 0;

	EACH_JSON(item, items)
		count += true_at(item, path);
	return count;
}

size_t tasks_done(const json_t *document)
{
	return count_true(member(document, "tasks"), "done");
}

enum style check_style(const json_t *result)
{
	if (!text_is(result, "status", "fresh"))
		return text_is(result, "status", "failed") ? BAD : WARN;
	return count_true(member(result, "caveats"), "serious") ? WARN : GOOD;
}

const char *latest_phase(const json_t *tdd)
{
	const json_t *runs = member(tdd, "runs");

	return text_at(json_array_get(runs, json_array_size(runs) - 1), "phase");
}

enum style phase_style(const char *phase)
{
	return !strcmp(phase, "red") ? BAD : GOOD;
}

PRINTF(3) static void add_part(json_t *parts, enum style style, const char *format, ...)
{
	js_add(command_scope, parts,
	       js_object(command_scope, "style:i text:s", (int)style, FORMATTED(format)));
}

/* One check is named; several are counted, and take the style of the worst. */
static void add_checks(json_t *parts, const json_t *results)
{
	size_t lacking = json_array_size(results) - count_where(results, "status", "fresh");

	if (lacking > 1)
		add_part(parts, count_where(results, "status", "failed") ? BAD : WARN, "%zu checks not fresh",
		         lacking);
	else if (!lacking && json_array_size(results))
		add_part(parts, GOOD, "checks fresh");
	else if (!lacking)
		add_part(parts, FAINT, "no check required");
	EACH_JSON(result, lacking == 1 ? results : NULL)
		if (!text_is(result, "status", "fresh"))
			add_part(parts, check_style(result), "%s %s", text_at(result, "kind"),
			         text_at(result, "status"));
}

json_t *status_summary(const json_t *status)
{
	const json_t *approvals = member(status, "approvals");
	size_t open = json_array_size(member(status, "openActions"));
	size_t waiting = json_array_size(approvals) - count_true(approvals, "granted");
	size_t caveats = count_true(member(status, "caveats"), "serious");
	json_t *parts = js_array(command_scope);

	if (member(status, "ledger.error"))
		add_part(parts, BAD, "ledger damaged");
	if (true_at(status, "newerLedger"))
		add_part(parts, BAD, "ledger needs a newer bw");
	if (member(status, "policy.error"))
		add_part(parts, BAD, "policy invalid");
	if (json_array_size(member(status, "policy.held")))
		add_part(parts, WARN, "policy to accept");
	if (caveats)
		add_part(parts, BAD, "%zu serious caveat%s", caveats, plural((long long)caveats));
	if (json_array_size(member(status, "lost")))
		add_part(parts, BAD, "work lost");
	if (open)
		add_part(parts, WARN, "%zu open action%s", open, plural((long long)open));
	if (waiting)
		add_part(parts, WARN, "%zu to approve", waiting);
	if (member(status, "completion") && !member(status, "completion.reason"))
		add_checks(parts, member(status, "completion.results"));
	if (member(status, "attestation") && !true_at(status, "completion.ok"))
		add_part(parts, GOOD, "attested");
	return parts;
}
