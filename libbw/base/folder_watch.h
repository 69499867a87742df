/* Being told of changes in folders. Only Linux does so here: on macOS it takes a framework to link. */
#ifndef BW_BASE_FOLDER_WATCH_H
#define BW_BASE_FOLDER_WATCH_H

#include "base/str.h"

struct folder_event {
	int folder;       /* Tells the watched folders apart. */
	const char *name; /* "" if events were lost. */
	bool may_be_folder;
};

/** A descriptor, or -1. */
int folder_watch_open(void);
/** Watch as many of @p paths as leaves room for other programs. True if one of them was new. */
bool folder_watch_add(scope *s, int fd, strs paths);
/** Hand over the events so far, without waiting. True if @p each was true of any. */
bool folder_watch_read(int fd, bool (*each)(const struct folder_event *event, void *arg), void *arg);

#endif
