/* The answer of bw_repo_summary(). */
#ifndef CLI_VIEWS_SESSION_SUMMARY_H
#define CLI_VIEWS_SESSION_SUMMARY_H

#include <jansson.h>

/* On one screen: long lists are cut short. */
void view_session_summary(const json_t *summary);

/* For a pull request, with every list in full. */
void view_session_markdown(const json_t *summary);

#endif
