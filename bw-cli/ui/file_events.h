/* Learning from the system that a file has changed, so that an idle screen need not keep looking. */
#ifndef CLI_UI_FILE_EVENTS_H
#define CLI_UI_FILE_EVENTS_H

#include "document.h"

struct file_events {
	int fd;           /* Negative where the system tells nothing. */
	bool new_folders; /* Some may not be watched yet. */
	/* A file that keeps changing to no effect, such as an ignored log, stops counting. */
	struct changed_file {
		uint64_t name;
		unsigned in_vain; /* Readings that it caused since the last news. */
		bool changed;
	} files[256];
};

void file_events_open(struct file_events *events);
/* Watch every folder that git does not ignore. A child process can do this for its parent. */
void file_events_cover(const struct file_events *events, bw_repo *repo);
/* Whether a file has changed since the last call. */
bool file_events_take(struct file_events *events);
/* A reading begins. */
void file_events_reading(struct file_events *events);
void file_events_found_news(struct file_events *events);

#endif
