#ifndef CLI_VIEWS_PROFILE_H
#define CLI_VIEWS_PROFILE_H

#include "document.h"

/* These take the library's document. */
view_fn view_profiles, view_in_force;

/* One of its `profiles`, or its `inForce`. */
view_fn view_profile;

/* What sync_profile() reached. */
view_fn view_reached;

#endif
