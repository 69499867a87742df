#ifndef CLI_VIEWS_TDD_H
#define CLI_VIEWS_TDD_H

#include "document.h"

view_fn view_tdd, view_tdd_exempted;

#endif
