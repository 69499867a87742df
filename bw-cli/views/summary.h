/* The state of the work in a few words, for the status line and the workspace. */
#ifndef CLI_VIEWS_SUMMARY_H
#define CLI_VIEWS_SUMMARY_H

#include "document.h"
#include "output.h"

/* bw_repo_status() as `[{ style, text }]`, the most urgent first. */
json_t *status_summary(const json_t *status);

/* For one entry of bw_evidence_json()'s results. */
enum style check_style(const json_t *result);

/* The last phase in bw_tdd_status(), or "". */
const char *latest_phase(const json_t *tdd);
enum style phase_style(const char *phase);

size_t tasks_done(const json_t *document);

/* How many of @items have @value at @path. */
size_t count_where(const json_t *items, const char *path, const char *value);

#endif
