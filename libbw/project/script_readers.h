/* What the readers behind project_scripts() share. */
#ifndef BW_PROJECT_SCRIPT_READERS_H
#define BW_PROJECT_SCRIPT_READERS_H

#include "project/scripts.h"

enum { MOST_SCRIPTS = 256 };

/** Stands for what cannot be known without running something. */
#define UNKNOWN_WORD "${unknown}"

struct reading {
	scope *s;
	const struct file_source *files;
	const char *dir, *program;
	sh_words words;
	scripts found;
};

/** A copy of a file without its byte order mark and with plain line ends, or NULL. */
char *reading_text(const struct reading *r, const char *path);
/** Where the spec's directory options lead, or NULL if that is unknown. */
const char *reading_dir(const struct reading *r, const struct args *args, const struct command_spec *spec);
void reading_add(struct reading *r, struct script script);

/* Each does nothing for a program that is not its own. */
void read_package_scripts(struct reading *r);
void read_make_recipes(struct reading *r);

#endif
