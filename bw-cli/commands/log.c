#include "base/clock.h"
#include "command.h"
#include "views/parts.h"
#include "views/record.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

enum { USUAL_LIMIT = 20 };

/* A type that is not listed, such as one of a later release, is shown. */
#define BOOKKEEPING                                                                                          \
	"call.begun tool.consumed session.wrote turn.ended policy.seen action.bound action.probed "          \
	"action.started action.adopted ask.used ledger.adopted task.told task.mirrored"

struct log_listing {
	bool json;
	size_t count;
};

/*
 * Read the digits that @text starts with.
 * Returns what follows them, or NULL if there are none or too many.
 */
static const char *read_number(long long *number, const char *text)
{
	char *end;

	errno = 0;
	*number = strtoll(text, &end, 10);
	return isdigit((unsigned char)*text) && !errno ? end : NULL;
}

/* Such as 90m, for ninety minutes ago. */
static bool read_age(long long *ms, const char *text)
{
	static const struct {
		const char *suffix;
		long long ms;
	} units[] = { { "s", SECOND }, { "m", MINUTE }, { "h", HOUR }, { "d", DAY } };
	long long count, now = clock_now();
	const char *suffix = read_number(&count, text);

	for (size_t i = 0; suffix && i < COUNT(units); i++) {
		if (!strcmp(suffix, units[i].suffix)) {
			*ms = count < now / units[i].ms ? now - count * units[i].ms : 0;
			return true;
		}
	}
	return false;
}

static int read_bound(long long *ms, const struct call *call, const char *name)
{
	const char *text = option(call, name);

	if (!text)
		return EXIT_OK;
	if (!read_age(ms, text) && bw_text_parse_time(ms, text))
		return usage_error(call,
		                   "--%s takes a time such as 2026-01-31, 2026-01-31T09:30 or 2h, not '%s'.",
		                   name, text);
	if (*ms < 1) /* To the library, zero is no bound at all. */
		*ms = 1;
	return EXIT_OK;
}

static int list_record(const char *json, size_t len, void *arg)
{
	struct log_listing *listing = arg;
	uint64_t mark = scope_mark(command_scope);
	const json_t *record = js_parse(command_scope, json, len, JSON_ALLOW_NUL, NULL);

	if (record && listing->json) {
		fputs(listing->count ? ",\n  " : "[\n  ", stdout);
		print_json_text(json, len);
	} else if (record) {
		view_record(record);
	}
	listing->count += record != NULL;
	scope_rewind(command_scope, mark);
	return ferror(stdout);
}

int run_log(const struct call *call)
{
	bw_ledger_filter filter = { sizeof(filter), option(call, "session"), option(call, "type") };
	struct log_listing listing = { .json = call->json };
	const char *limit = option(call, "limit"), *rest;
	bool all = str_eq(limit, "all");
	long long last = all ? 0 : USUAL_LIMIT;
	bw_error *err = NULL;

	if (limit && !all && (!(rest = read_number(&last, limit)) || *rest))
		return usage_error(call, "--limit takes a whole number or `all`, not '%s'.", limit);
	if (read_bound(&filter.since, call, "since") || read_bound(&filter.until, call, "until"))
		return EXIT_USAGE;
	filter.last = (size_t)last;
	if (!call->json && !filter.type && !option(call, "bookkeeping"))
		filter.except = BOOKKEEPING;
	if ((all || last) && bw_ledger_read(call->repo, &filter, list_record, &listing, &err))
		return fail_with(err);

	if (call->json)
		puts(listing.count ? "\n]" : "[]");
	else if (!listing.count && is_terminal(stdout))
		say(FAINT, "No records.");
	return EXIT_OK;
}
