#ifndef CLI_VIEWS_SDD_H
#define CLI_VIEWS_SDD_H

#include "document.h"
#include "output.h"

view_fn view_sdd;

#endif
