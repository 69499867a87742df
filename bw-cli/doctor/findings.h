/* What `bw doctor` and `bw install` find: a JSON array of { name, status, detail, fix }. */
#ifndef CLI_DOCTOR_FINDINGS_H
#define CLI_DOCTOR_FINDINGS_H

#include "output.h"

#include <jansson.h>

enum level {
	FINE,
	WARNING, /* The gate holds, but less well than it could; or that is not known. */
	FAILURE  /* The gate does not hold, or stands in the way of all work. */
};

/* @name is what was examined. @fix, a sentence, is NULL exactly when the level is FINE. */
PRINTF(5)
void found(json_t *findings, enum level level, const char *name, const char *fix, const char *format, ...);

enum level level_of(const json_t *finding);

#endif
