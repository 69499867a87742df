/* The examinations of `bw doctor`. Each adds to @findings and changes nothing. @repo may be NULL. */
#ifndef CLI_DOCTOR_H
#define CLI_DOCTOR_H

#include "doctor/findings.h"
#include "hosts/host.h"

/* programs.c */

/* git, gh and npm, and which `bw` is first on PATH. */
void examine_programs(json_t *findings);

/* Whether the host's version is one in which the gate holds. */
void examine_version(const struct host *host, json_t *findings);

/* project.c */

/* This one needs a repository. */
void examine_policy(bw_repo *repo, json_t *findings);

/* The policy and the ledger. */
void examine_project(bw_repo *repo, json_t *findings);

/* The Node tool, whose hooks would judge and record every call a second time. */
void examine_node_tool(bw_repo *repo, json_t *findings);

/* hooks.c */

/* Every host's registration, and a probe through each hook. Call it last: it replaces HOME. */
void examine_hosts(bw_repo *repo, json_t *findings);

#endif
