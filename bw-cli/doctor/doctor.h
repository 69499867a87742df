/* The examinations of `bw doctor`. Each adds to @out and changes nothing. @repo may be NULL. */
#ifndef CLI_DOCTOR_H
#define CLI_DOCTOR_H

#include "hosts.h"

/* programs.c */

/* git, gh and npm, and which `bw` is first on PATH. */
void examine_programs(scope *s, findings *out);
/* The host's own program: whether the gate holds in its version, and whether it would run our hook. */
void examine_client(scope *s, const struct install_target *t, findings *out);

/* project.c */

/* This one needs a repository. */
void examine_policy(scope *s, bw_repo *repo, findings *out);
/* The policy and the ledger. */
void examine_project(scope *s, bw_repo *repo, findings *out);
/* The Node tool, whose hooks would judge and record every call a second time. */
void examine_node_tool(scope *s, bw_repo *repo, findings *out);

/* hooks.c */

/* Every host's registration, and a probe through each hook. Call it last: it replaces HOME. */
void examine_hosts(scope *s, bw_repo *repo, findings *out);

#endif
