/*
 * Keeping the library's answers up to date, at a cost that does not grow with the repository.
 *
 * `data` has the members status, agents, tasks, tdd, changes, review and undo. Each is the library's
 * document, or
 * `{ failure }` with its error, or missing until it has been read.
 */
#ifndef CLI_UI_FEED_H
#define CLI_UI_FEED_H

#include "document.h"
#include "ui/file_events.h"
#include "ui/job.h"

/* One way of reading: when it last ended, and its CPU time. */
struct last_read {
	double at, cost;
};

struct feed {
	bw_repo *repo;
	json_t *data;
	json_t *session; /* The id of the one whose changes to read. NULL leaves that to the library. */
	double drawing;  /* The CPU time that showing a reading takes. It counts towards its cost. */

	struct background_job job;
	bool whole;   /* The job reads everything, not only the status and the agents. */
	bool behind;  /* Something has changed since everything was read. */
	bool watched; /* The person has pressed a key since the last reading. */
	bool stirred; /* A file has changed since the last reading began. */
	struct file_events events;
	struct last_read glance, all;
	unsigned long long stamp;
};

void feed_open(struct feed *feed, bw_repo *repo);

/* Collect a reading that has ended, and start one that is due. True if `data` has changed. */
bool feed_step(struct feed *feed);

/* Read everything, as soon as can be. */
void feed_refresh(struct feed *feed);

/* Seconds since the files were last looked at. */
double feed_age(const struct feed *feed);

#endif
