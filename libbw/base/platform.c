#include "base/platform.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#ifdef __APPLE__
#include <crt_externs.h>
#include <libproc.h>
#include <mach-o/dyld.h>
#include <sys/sysctl.h>

enum { PROGRAM_FIELDS = 4 }; /* A count and the executable's path come before the arguments. */

char **platform_environment(void)
{
	return *_NSGetEnviron();
}

int platform_sync(int fd)
{
	return fcntl(fd, F_FULLFSYNC) == 0 ? 0 : fsync(fd);
}

void platform_punch_hole(int fd, off_t start, off_t len)
{
	fcntl(fd, F_PUNCHHOLE, &(fpunchhole_t){ .fp_offset = start, .fp_length = len });
}

void platform_adopt_orphans(void)
{
}

int platform_pipe(int ends[2])
{
	if (pipe(ends) < 0)
		return -1;
	fcntl(ends[0], F_SETFD, FD_CLOEXEC);
	return fcntl(ends[1], F_SETFD, FD_CLOEXEC);
}

const char *platform_program(scope *s)
{
	char given[PATH_MAX];
	uint32_t size = sizeof(given);

	return _NSGetExecutablePath(given, &size) == 0 ? path_real(s, given) : NULL;
}

static const char *pid_space(scope *s)
{
	(void)s;
	return "";
}

static const char *start_time(scope *s, long pid)
{
	struct proc_bsdinfo info;

	if (proc_pidinfo((int)pid, PROC_PIDTBSDINFO, 0, &info, sizeof(info)) != (int)sizeof(info))
		return NULL;
	return str_fmt(s, "%llu.%llu", (unsigned long long)info.pbi_start_tvsec,
	               (unsigned long long)info.pbi_start_tvusec);
}

long platform_parent(scope *s, long pid)
{
	struct proc_bsdinfo info;

	(void)s;
	return proc_pidinfo((int)pid, PROC_PIDTBSDINFO, 0, &info, sizeof(info)) == (int)sizeof(info)
	               ? info.pbi_ppid
	               : 0;
}

static strs all_pids(scope *s)
{
	int count = proc_listallpids(NULL, 0) + 64;
	pid_t *pids = scope_alloc(s, (size_t)count * sizeof(*pids));
	strs names = { 0 };

	count = proc_listallpids(pids, count * (int)sizeof(*pids));
	for (int i = 0; i < count; i++)
		PUSH(s, names, str_fmt(s, "%d", pids[i]));
	return names;
}

static const char *working_dir(scope *s, const char *pid)
{
	struct proc_vnodepathinfo info;
	int size = proc_pidinfo((int)strtol(pid, NULL, 10), PROC_PIDVNODEPATHINFO, 0, &info, sizeof(info));

	return size == (int)sizeof(info) ? str_copy(s, info.pvi_cdir.vip_path) : NULL;
}

static buf command_line(scope *s, const char *pid)
{
	int name[] = { CTL_KERN, KERN_PROCARGS2, (int)strtol(pid, NULL, 10) };
	size_t len = 1 << 20;
	buf line = { 0 };

	buf_reserve(s, &line, len);
	line.len = sysctl(name, 3, line.at, &len, NULL, 0) == 0 ? len : 0;
	return line;
}

#else
#include <sys/prctl.h>

enum { PROGRAM_FIELDS = 2 };

char **platform_environment(void)
{
	return environ;
}

int platform_sync(int fd)
{
	return fdatasync(fd);
}

void platform_punch_hole(int fd, off_t start, off_t len)
{
	fallocate(fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, start, len);
}

void platform_adopt_orphans(void)
{
	prctl(PR_SET_CHILD_SUBREAPER, 1);
}

int platform_pipe(int ends[2])
{
	return pipe2(ends, O_CLOEXEC);
}

static const char *proc_link(scope *s, const char *pid, const char *name)
{
	char target[PATH_MAX];
	ssize_t len = readlink(str_fmt(s, "/proc/%s/%s", pid, name), target, sizeof(target));

	return len < 0 ? NULL : str_part(s, target, (size_t)len);
}

const char *platform_program(scope *s)
{
	return proc_link(s, "self", "exe");
}

static buf proc_file(scope *s, const char *pid, const char *name)
{
	buf text = { 0 };
	file *f;

	if (file_open(&f, s, str_fmt(s, "/proc/%s/%s", pid, name), O_RDONLY) == 0)
		file_read_at(&text, s, f, 0, 1 << 20);
	scope_release(s, f);
	return text;
}

/* In a container, a pid from outside names some other process, or none. */
static const char *pid_space(scope *s)
{
	return str_or(proc_link(s, "self", "ns/pid"), "");
}

enum { STATE = 1, PARENT = 2, START = 20 }; /* Fields of stat, counted from the end of the program's name. */

static const char *stat_field(scope *s, long pid, size_t index)
{
	buf stat = proc_file(s, str_fmt(s, "%ld", pid), "stat");
	strs fields = strs_split(s, strrchr(buf_text(&stat), ')'), " ");

	return fields.len > START && !str_eq(fields.at[STATE], "Z") ? fields.at[index] : NULL;
}

static const char *start_time(scope *s, long pid)
{
	return stat_field(s, pid, START);
}

long platform_parent(scope *s, long pid)
{
	return strtol(str_or(stat_field(s, pid, PARENT), "0"), NULL, 10);
}

static strs all_pids(scope *s)
{
	return dir_list(s, "/proc");
}

static const char *working_dir(scope *s, const char *pid)
{
	return str_is_number(pid) ? proc_link(s, pid, "cwd") : NULL;
}

static buf command_line(scope *s, const char *pid)
{
	return proc_file(s, pid, "cmdline");
}

#endif

strs platform_ancestors(scope *s, long pid)
{
	enum { MOST_ANCESTORS = 32 };
	strs pids = { 0 };

	for (; pid > 1 && pids.len < MOST_ANCESTORS; pid = platform_parent(s, pid))
		PUSH(s, pids, str_fmt(s, "%ld", pid));
	return pids;
}

strs platform_descendants(scope *s, long pid, const strs *spared)
{
	strs pids = all_pids(s), found = { 0 };
	long *parents = scope_alloc(s, (pids.len + 1) * sizeof(*parents));

	for (size_t i = 0; i < pids.len; i++) {
		uint64_t mark = scope_mark(s);

		if (str_is_number(pids.at[i]) && !strs_has(spared, pids.at[i]))
			parents[i] = platform_parent(s, strtol(pids.at[i], NULL, 10));
		scope_rewind(s, mark);
	}
	for (size_t next = 0; pid; pid = next < found.len ? strtol(found.at[next++], NULL, 10) : 0)
		for (size_t i = 0; i < pids.len; i++)
			if (parents[i] == pid)
				strs_add_once(s, &found, pids.at[i]);
	return found;
}

const char *platform_process_name(scope *s, long pid)
{
	buf line = command_line(s, str_fmt(s, "%ld", pid));

	return line.len ? path_base(line.at) : NULL;
}

static const char *machine(scope *s)
{
	char name[256] = "";

	gethostname(name, sizeof(name) - 1);
	return str_fmt(s, "%.12s:", hash_name(s, LIST(name, pid_space(s))));
}

const char *platform_process_stamp(scope *s, long pid)
{
	const char *started = pid > 0 && pid <= INT_MAX ? start_time(s, pid) : NULL;

	return started ? str_fmt(s, "%s%s", machine(s), started) : NULL;
}

bool platform_process_gone(scope *s, long pid, const char *stamp)
{
	if (pid <= 0 || pid > INT_MAX || !str_starts(stamp, machine(s)))
		return false;
	if (kill((pid_t)pid, 0) < 0)
		return errno == ESRCH;
	return !str_eq(stamp, platform_process_stamp(s, pid));
}

/* The program comes first, or after its interpreter. Further on, its name is only text, as in a prompt. */
static bool runs(scope *s, const buf *line, const char *const *words)
{
	strs fields = strs_fields(s, line);
	bool named = false;

	for (size_t i = 0, seen = 0; i < fields.len && seen < PROGRAM_FIELDS; seen += !!*fields.at[i++])
		named |= str_starts(path_base(fields.at[i]), *words);
	while (named && *++words)
		named = memmem(buf_text(line), line->len, *words, strlen(*words));
	return named;
}

bool platform_may_be_running(scope *s, const char *dir, const char *const *words)
{
	strs pids = all_pids(s);
	bool running = !pids.len;

	EACH(pid, pids) {
		uint64_t mark = scope_mark(s);
		const char *cwd = working_dir(s, *pid);

		if (cwd && path_inside(cwd, dir)) {
			buf line = command_line(s, *pid);

			running |= runs(s, &line, words);
		}
		scope_rewind(s, mark);
	}
	return running;
}
