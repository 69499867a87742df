#ifndef CLI_VIEWS_RECORD_H
#define CLI_VIEWS_RECORD_H

#include <jansson.h>

/* One ledger record on one line: its number, local time, session, type and what it says. */
void view_record(const json_t *record);

#endif
