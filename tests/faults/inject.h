/* Makes the library's Nth allocation, or its Nth write, sync, truncation, link or rename, go wrong. */
#ifndef TESTS_FAULTS_INJECT_H
#define TESTS_FAULTS_INJECT_H

#include <stdbool.h>

enum fault {
	FAULT_MEMORY,    /* That allocation fails. */
	FAULT_DISK,      /* That call fails. A write puts half of its bytes first. */
	FAULT_DISK_GONE, /* So does every later one. */
	FAULT_KILL       /* The process is killed there, likewise in mid-write. */
};

void inject_arm(enum fault fault, long nth);
/** Gives whether the fault happened. */
bool inject_disarm(void);
/** Whether records were appended since inject_arm(), and all of them synced. */
bool inject_saw_sync(void);

#endif
