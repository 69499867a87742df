/* Small pieces that several views draw alike. */
#ifndef CLI_VIEWS_PARTS_H
#define CLI_VIEWS_PARTS_H

#include "document.h"
#include "output.h"

/* For "%.*s": how much of an id or a hash is enough to tell it apart, its `act_` or `ask_` included. */
int short_length(const char *id);
#define SHORT(id) short_length(id), (id)

/* A blank line and a title. */
void heading(const char *title);

/* Such as "3 minutes ago", for an ISO 8601 time. */
void put_age(const char *at);

/* An indented line with something to type, and what it is for. */
void say_step(const char *command, const char *purpose);

/* The longest text at @key among @items, and the same for `kind`. */
int text_width(const json_t *items, const char *key);
int kind_width(const json_t *items);

enum style decision_style(const char *decision);
enum style outcome_style(const char *outcome);
enum style caveat_style(const json_t *caveat);

#endif
