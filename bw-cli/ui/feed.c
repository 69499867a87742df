#include "ui/feed.h"

#include "base/path.h"
#include "base/platform.h"
#include "command.h"
#include "foreground.h"
#include "output.h"
#include "questions.h"

#include <bw/workflow.h>
#include <errno.h>

enum { MOST_WATCHED = 40 };

/* After a reading, rest for `times` its CPU time, but between `least` and `most` seconds. */
struct pace {
	double times, least, most;
};

/* When idle, these two add up to at most 0.4% of a core. */
static const struct pace idle_glance = { 330, 1, 3600 }, idle_all = { 1000, 30, 3600 };
static const struct pace active = { 8, 0.2, 5 }, stirred_glance = { 3, 0.2, 0.7 };

enum source { STATUS, AGENTS, TASKS, TDD, REVIEW, CHANGES, UNDO, SOURCES };
static const char *const source_names[] = { "status", "agents", "tasks", "tdd", "review", "changes", "undo" };

static json_t *read_source(const struct feed *feed, enum source source)
{
	switch (source) {
	case STATUS:
		return with_attestation(ASK(bw_repo_status, feed->repo), feed->repo);
	case AGENTS:
		return ASK(bw_agents, feed->repo);
	case TASKS:
		return ASK(bw_task_list, feed->repo);
	case TDD:
		return ASK(bw_tdd_status, feed->repo);
	case REVIEW:
		return ASK(bw_review_list, feed->repo);
	case UNDO:
		return ASK(bw_undo_list, feed->repo);
	default:
		return ASK(bw_changes, feed->repo, json_string_value(feed->session), true);
	}
}

/* A glance reads only those up to the agents. */
static enum source sources_end(const struct feed *feed)
{
	return feed->whole ? SOURCES : AGENTS + 1;
}

static json_t *failure(const char *message)
{
	return js_object(command_scope, "failure:s", message);
}

/* The job. It prints a line for each source, so those before a crash still arrive. */
static int read_sources(const void *given)
{
	const struct feed *feed = given;

	if (feed->whole && feed->events.new_folders)
		file_events_cover(&feed->events, feed->repo);
	for (enum source source = STATUS; source < sources_end(feed); source++) {
		const json_t *answer = read_source(feed, source);

		puts(js_dump(command_scope, answer ? answer : failure(failure_message())));
		fflush(stdout);
	}
	return EXIT_OK;
}

/* Take the documents in @output. A source that has none failed because of @why. */
static bool take_documents(struct feed *feed, const char *output, const char *why)
{
	strs lines = strs_split(command_scope, output, "\n");
	bool changed = false;

	for (enum source source = STATUS; source < sources_end(feed); source++) {
		const char *line = source < lines.len ? lines.at[source] : "";
		json_t *answer = js_parse(command_scope, line, strlen(line), JSON_ALLOW_NUL, NULL);

		answer = answer ? answer : failure(why);
		if (json_equal(answer, member(feed->data, source_names[source])))
			continue;
		js_put(command_scope, feed->data, source_names[source], answer);
		changed = true;
		if (source != AGENTS)
			file_events_found_news(&feed->events);
		/* The status holds the tree id and the ledger's length, from which the rest follows. */
		feed->behind |= !feed->whole && source == STATUS;
	}
	return changed;
}

static unsigned long long stamp_of(const char *dir, const char *name)
{
	struct stat st;

	if (stat(path_join(command_scope, dir, name), &st))
		return 0;
	return PLATFORM_CTIME(&st).tv_sec * 1000000000ULL + PLATFORM_CTIME(&st).tv_nsec + st.st_size +
	       st.st_ino;
}

/* Looks at a few files whose change is the likeliest news: the ledger, and those on the screen. */
static unsigned long long files_stamp(const struct feed *feed)
{
	const char *root = bw_repo_root(feed->repo);
	const json_t *lists[] = { member(feed->data, "tasks.documents"), member(feed->data, "changes.files"),
		                  member(feed->data, "changes.others") };
	unsigned long long sum = stamp_of(bw_repo_state_dir(feed->repo), "ledger.jsonl") +
	                         stamp_of(root, BW_POLICY_PATH) + stamp_of(root, "odd/tasks") +
	                         stamp_of(root, "openspec/changes") +
	                         stamp_of(bw_repo_state_dir(feed->repo), "active");

	for (size_t i = 0; i < COUNT(lists); i++)
		for (size_t at = 0; at < json_array_size(lists[i]) && at < MOST_WATCHED; at++)
			sum += stamp_of(root, text_at(json_array_get(lists[i], at), "path"));
	return sum;
}

static bool take_job_result(struct feed *feed)
{
	const char *why =
	        str_fmt(command_scope, "Reading this stopped with exit code %d. Press r to try again.",
	                feed->job.exit_code);

	/* The stamp is taken anew afterwards, since other files are then on the screen. */
	feed->behind |= files_stamp(feed) != feed->stamp;
	bool changed = take_documents(feed, str_or(job_output(&feed->job), ""), why);

	feed->stamp = files_stamp(feed);
	feed->glance.at = steady_seconds();
	if (feed->whole)
		feed->all = (struct last_read){ feed->glance.at, feed->job.cost };
	else if (!feed->behind) /* Hashing what changed says nothing about the cost of the next look. */
		feed->glance.cost = feed->job.cost + feed->drawing;
	return changed;
}

static bool is_rested(const struct last_read *last, const struct pace *pace)
{
	double rest = steady_seconds() - last->at;

	return !last->at || rest >= pace->most || (rest >= pace->least && rest >= last->cost * pace->times);
}

static bool is_due(struct feed *feed)
{
	unsigned long long now = files_stamp(feed);

	feed->stirred |= file_events_take(&feed->events);
	feed->behind |= now != feed->stamp || feed->stirred;
	feed->stamp = now;
	/* At the start, the checks should not wait for a large diff. */
	if (!feed->glance.at)
		return true;
	feed->whole = is_rested(&feed->all, feed->behind ? &active : &idle_all);
	if (!feed->whole && feed->stirred)
		return is_rested(&feed->glance, &stirred_glance);
	return feed->whole ||
	       (!feed->behind && is_rested(&feed->glance, feed->watched ? &active : &idle_glance));
}

void feed_open(struct feed *feed, bw_repo *repo)
{
	*feed = (struct feed){ .repo = repo, .data = js_object(command_scope, "") };
	file_events_open(&feed->events);
}

bool feed_step(struct feed *feed)
{
	bool changed = job_collect(&feed->job) && take_job_result(feed);

	if (feed->job.pid || !is_due(feed))
		return changed;
	feed->behind &= !feed->whole;
	feed->watched = feed->stirred = false;
	if (job_start(&feed->job, read_sources, feed)) {
		feed->events.new_folders &= !feed->whole;
		file_events_reading(&feed->events);
		return changed;
	}
	const char *why = str_fmt(command_scope, "Cannot start to read this: %s.", strerror(errno));

	return take_documents(feed, "", why) || changed;
}

void feed_refresh(struct feed *feed)
{
	feed->behind = true;
	feed->all.at = 0;
}

double feed_age(const struct feed *feed)
{
	return feed->glance.at ? steady_seconds() - feed->glance.at : 0;
}
