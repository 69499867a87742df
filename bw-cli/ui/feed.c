#include "ui/feed.h"

#include "command.h"
#include "foreground.h"
#include "output.h"

#include <bw/workflow.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_WATCHED = 40 };

/* After a reading, rest for `times` its CPU time, but between `least` and `most` seconds. */
struct pace {
	double times, least, most;
};

/* When idle, these two add up to at most 0.4% of a core. */
static const struct pace idle_glance = { 330, 1, 3600 }, idle_all = { 1000, 30, 3600 };
static const struct pace active = { 8, 0.2, 5 };

static int read_status(char **json, const struct feed *feed, bw_error **err)
{
	return bw_repo_status(json, feed->repo, err);
}

static int read_agents(char **json, const struct feed *feed, bw_error **err)
{
	return bw_agents(json, feed->repo, err);
}

static int read_tasks(char **json, const struct feed *feed, bw_error **err)
{
	return bw_task_list(json, feed->repo, err);
}

static int read_tdd(char **json, const struct feed *feed, bw_error **err)
{
	return bw_tdd_status(json, feed->repo, err);
}

static int read_changes(char **json, const struct feed *feed, bw_error **err)
{
	return bw_changes(json, feed->repo, feed->session, true, err);
}

static int read_review(char **json, const struct feed *feed, bw_error **err)
{
	return bw_review_list(json, feed->repo, err);
}

static const struct source {
	const char *name;
	int (*read)(char **json, const struct feed *feed, bw_error **err);
	bool at_a_glance;
} sources[] = {
	{ "status", read_status, true }, { "agents", read_agents, true },
	{ "tasks", read_tasks },         { "tdd", read_tdd },
	{ "review", read_review },       { "changes", read_changes },
};

static bool is_read(const struct feed *feed, const struct source *source)
{
	return feed->whole || source->at_a_glance;
}

static json_t *failure(const char *message)
{
	return must(json_pack("{so}", "failure", json_text(message)));
}

/* The job. It prints one document for each source, so those before a crash still arrive. */
static int read_sources(const void *feed)
{
	for (const struct source *source = sources; source < sources + COUNT(sources); source++) {
		AUTO(free_bw_text) char *json = NULL;
		bw_error *err = NULL;

		if (!is_read(feed, source))
			continue;
		if (source->read(&json, feed, &err))
			json_dumpf(failure(bw_error_message(err)), stdout, JSON_COMPACT);
		else
			fputs(json, stdout);
		fflush(stdout);
	}
	return EXIT_OK;
}

/* Take the documents in @output. A source that has none failed because of @why. */
static bool absorb(struct feed *feed, const char *output, const char *why)
{
	bool changed = false;

	for (const struct source *source = sources; source < sources + COUNT(sources); source++) {
		json_error_t end;

		if (!is_read(feed, source))
			continue;
		json_auto_t *answer = json_loads(output, JSON_ALLOW_NUL | JSON_DISABLE_EOF_CHECK, &end);

		if (answer)
			output += end.position;
		else
			answer = failure(why);
		if (json_equal(answer, member(feed->data, source->name)))
			continue;
		json_object_set(feed->data, source->name, answer);
		changed = true;
		/* The status holds the tree id and the ledger's length, from which the rest follows. */
		feed->behind |= !feed->whole && source == sources;
	}
	return changed;
}

static unsigned long long stamp_of(const char *dir, const char *name)
{
	AUTO(free_text) char *path = text_format("%s/%s", dir, name);
	struct stat file;

	if (stat(path, &file))
		return 0;
#ifdef __APPLE__
	struct timespec changed = file.st_ctimespec;
#else
	struct timespec changed = file.st_ctim;
#endif
	return changed.tv_sec * 1000000000ULL + changed.tv_nsec + file.st_size + file.st_ino;
}

/* Looks at a few files whose change is the likeliest news: the ledger, and those on the screen. */
static unsigned long long stamp(const struct feed *feed)
{
	const char *root = bw_repo_root(feed->repo);
	const json_t *lists[] = { member(feed->data, "tasks.documents"),
		                  member(feed->data, "changes.files") };
	unsigned long long sum = stamp_of(bw_repo_state_dir(feed->repo), "ledger.jsonl") +
	                         stamp_of(root, BW_POLICY_PATH) + stamp_of(root, "odd/tasks");

	for (size_t i = 0; i < COUNT(lists); i++)
		for (size_t at = 0; at < json_array_size(lists[i]) && at < MOST_WATCHED; at++)
			sum += stamp_of(root, text_at(json_array_get(lists[i], at), "path"));
	return sum;
}

static bool collect(struct feed *feed)
{
	AUTO(free_text)
	char *why = text_format("Reading this stopped with exit code %d. Press r to try again.",
	                        feed->job.exit_code);

	/* The stamp is taken anew afterwards, since other files are then on the screen. */
	feed->behind |= stamp(feed) != feed->stamp;
	bool changed = absorb(feed, feed->job.output, why);

	feed->stamp = stamp(feed);
	feed->glance.at = steady_seconds();
	if (feed->whole)
		feed->all = (struct reading){ feed->glance.at, feed->job.cost };
	else if (!feed->behind) /* Hashing what changed says nothing about the cost of the next look. */
		feed->glance.cost = feed->job.cost + feed->drawing;
	return changed;
}

static bool is_rested(const struct reading *last, const struct pace *pace)
{
	double rest = steady_seconds() - last->at;

	return !last->at || rest >= pace->most || (rest >= pace->least && rest >= last->cost * pace->times);
}

static bool is_due(struct feed *feed)
{
	unsigned long long now = stamp(feed);

	feed->behind |= now != feed->stamp;
	feed->stamp = now;
	/* At the start, the checks should not wait for a large diff. */
	if (!feed->glance.at)
		return true;
	feed->whole = is_rested(&feed->all, feed->behind ? &active : &idle_all);
	return feed->whole ||
	       (!feed->behind && is_rested(&feed->glance, feed->watched ? &active : &idle_glance));
}

bool feed_step(struct feed *feed)
{
	bool changed = job_collect(&feed->job) && collect(feed);

	if (feed->job.pid || !is_due(feed))
		return changed;
	feed->behind = feed->watched = false;
	if (job_start(&feed->job, read_sources, feed))
		return changed;
	AUTO(free_text) char *why = text_format("Cannot start to read this: %s.", strerror(errno));

	return absorb(feed, "", why) || changed;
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
