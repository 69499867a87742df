/* What installing or removing one of a host's files would do to it. Nothing is written here. */
#ifndef CLI_HOSTS_PLAN_H
#define CLI_HOSTS_PLAN_H

#include "hosts/host.h"

struct plan {
	char *path;
	bool has_ours; /* It holds what some copy of bw put there. */
	bool current;  /* It is as it should be after installing. */
	bool portable; /* It is current in the form that finds bw on PATH. */
	char *ours;    /* Our part alone, to add by hand. */
	char *with;    /* The whole text after installing. */
	char *without; /* The whole text after removing; NULL if nothing is left. */
	char *problem; /* Why it must be left alone. */
};

/* False, after a report, if bw's own files are missing. Release it in either case. */
bool plan_make(struct plan *plan, const struct host *host, const struct site *site,
               const struct host_file *file);
void plan_release(struct plan *plan);

#endif
