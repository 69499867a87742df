/* What an action's words say about its target. Each returns false if, after all, it is no side effect. */
#ifndef BW_RULES_TARGETS_H
#define BW_RULES_TARGETS_H

#include "rules/line.h"

typedef bool target_fn(scope *s, struct action *action, const struct step *step, const struct args *args);

target_fn target_push, target_pr_create, target_pr_merge, target_release, target_gh_api;
target_fn target_npm, target_cargo, target_python, target_gem, target_goals, target_image_build;
target_fn target_curl, target_wget, target_httpie;

#endif
