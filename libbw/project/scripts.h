/* What a command starts from the project's own files: package scripts, make recipes and shell scripts. */
#ifndef BW_PROJECT_SCRIPTS_H
#define BW_PROJECT_SCRIPTS_H

#include "shell/args.h"

/** Where the files come from: the disk, or the tree that a session began with. */
struct file_source {
	/**
	 * The text of the file at the absolute @p path; NULL if there is none, or it is too large. A folder
	 * or a binary is "".
	 */
	const char *(*read)(scope *s, const char *path, void *arg);
	void *arg;
};
extern const struct file_source files_on_disk;

struct script {
	const char *text; /* Shell text, with whatever words the command hands on to it. */
	const char *dir;  /* Absolute: where it starts. */
	const char *file; /* Absolute. */
	int line;         /* Of the file, where the text starts. */
	bool conditional; /* It may not run although the command succeeds, as a recipe for a file that is up
	                     to date. */
	bool excused;     /* Its failure does not fail the command, as after make's `-`. */
};
typedef VEC(struct script) scripts;

/**
 * The texts that one command gives to a shell, in their order; none if it starts nothing that can be read.
 * Nothing is run to find out, and what those texts start in turn is for the caller to ask.
 * @param dir   Absolute: where the command starts.
 * @param words With the wrappers taken off, so `sh ship.sh` and `. ./ship.sh` both arrive as `./ship.sh`.
 * @param shell Whether a shell was named for that file, which then needs no `#!` line.
 */
scripts project_scripts(scope *s, const struct file_source *files, const char *dir, sh_words words,
                        bool shell);

#endif
