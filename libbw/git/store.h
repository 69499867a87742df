/* Keeping what is disposable beside the ledger within its bounds. docs/limits.md states them. */
#ifndef BW_GIT_STORE_H
#define BW_GIT_STORE_H

#include "base/file.h"
#include "git/repo.h"

enum { ALL_KEPT_BYTES = 1 << 30, POINTS_KEPT_BYTES = 512 << 20 };

/** A folder of the state. The oldest in it go first. */
struct shelf {
	const char *name;
	int64_t most_bytes;    /* With 0, only leftovers go. */
	int64_t most_items;    /* Optional. */
	const char *spared_by; /* Optional. An item that is a folder with a file of this name goes last, as
	                          does a brand-new one. */
	bool deep;             /* Its items lie one level down. */
};

/** Whether anything but a killed process's leftovers was removed. */
bool store_prune(scope *s, const struct shelf *shelf, const struct repo *repo);
/** The bytes of a file, or of all in a folder. */
int64_t store_size(scope *s, const char *path);

#endif
