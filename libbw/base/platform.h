/* Everything that differs between Linux and macOS. */
#ifndef BW_BASE_PLATFORM_H
#define BW_BASE_PLATFORM_H

#include "base/str.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/stat.h>

#ifdef __APPLE__
#define PLATFORM_MTIME(st) ((st)->st_mtimespec)
#define PLATFORM_CTIME(st) ((st)->st_ctimespec)
#define PLATFORM_LOOK_ONLY O_RDONLY
#define PLATFORM_SPAWN_FLAGS (POSIX_SPAWN_SETSID | POSIX_SPAWN_CLOEXEC_DEFAULT)
#define PLATFORM_LIBRARY(name, major) "lib" name "." major ".dylib"
#define PLATFORM_SYSTEM_SETTINGS(macos, others) "/Library/Application Support/" macos
#else
#define PLATFORM_MTIME(st) ((st)->st_mtim)
#define PLATFORM_CTIME(st) ((st)->st_ctim)
/** Opens a folder only to look names up in it. */
#define PLATFORM_LOOK_ONLY O_PATH
#define PLATFORM_SPAWN_FLAGS POSIX_SPAWN_SETSID
#define PLATFORM_LIBRARY(name, major) "lib" name ".so." major
/** The folder in which an administrator keeps a program's settings. */
#define PLATFORM_SYSTEM_SETTINGS(macos, others) "/etc/" others
#endif

char **platform_environment(void);
/** The real path of the running program, or NULL with errno set. */
const char *platform_program(scope *s);
/** Put a file's data on the medium itself. */
int platform_sync(int fd);
/** Give a part of a file back to the disk, if its file system can. Both numbers are multiples of 64 KiB. */
void platform_punch_hole(int fd, off_t start, off_t len);
/** A pipe that children do not inherit. */
int platform_pipe(int ends[2]);

/** Tells a process from a later one with its pid, on this boot of this machine. NULL if it is not running. */
const char *platform_process_stamp(scope *s, long pid);
/** The parent of a process, or 0. */
long platform_parent(scope *s, long pid);
/** The pids, as text, from @p pid up through its parents. */
strs platform_ancestors(scope *s, long pid);
/** The pids, as text, of the running children of @p pid and theirs, less the families of those in @p spared.
 */
strs platform_descendants(scope *s, long pid, const strs *spared);
/** Become the parent of any descendant whose own parent ends. macOS has no such thing. */
void platform_adopt_orphans(void);
/** The base name of the program that a process runs, or NULL. */
const char *platform_process_name(scope *s, long pid);
/** Whether the process with this pid and stamp is known to be gone. */
bool platform_process_gone(scope *s, long pid, const char *stamp);
/** False only if no process at work in @p dir is the program @p words[0] with the other @p words. */
bool platform_may_be_running(scope *s, const char *dir, const char *const *words);

#endif
