/* One stat for each known name. This is nearly all that a snapshot costs, so it allocates nothing. */
#include "base/platform.h"
#include "git/scan.h"

#include <errno.h>
#include <pthread.h>
#include <unistd.h>

/* A thread adds about 4% to the CPU time, so it must save a wait that someone could notice. */
enum { WORTH_A_THREAD = 30000 };

/* A share of the nodes. Each is written by one thread only. */
struct share {
	const struct scan *scan;
	uint32_t from, to;
	int root, failure;
};

void scan_compare(const struct scan *scan, struct node *node, const struct stat *st)
{
	node->changed = node->stamp != (st ? stamp_of_stat(st) : STAMP_MISSING);
	node->disk_mode = st ? (uint16_t)st->st_mode : 0;
	if (node->changed || scan->seeding)
		node->stamp = st ? stamp_since(st, scan->store.began) : STAMP_MISSING;
}

/* Any other failure must not pass for a file that is gone. */
static void note_failure(struct share *share, const struct node *node)
{
	if (!node->aside && errno != ENOENT && errno != ENOTDIR && errno != ELOOP && errno != EACCES)
		share->failure = errno;
}

static void stat_folder(struct share *share, uint32_t dir, int fd)
{
	const struct nodes *nodes = &share->scan->nodes;
	struct stat st;

	EACH_CHILD(child, nodes, dir)
	{
		struct node *node = NODE(nodes, child);

		if (node->kind != NODE_IGNORED && child >= share->from && child < share->to) {
			bool there = fd >= 0 &&
			             fstatat(fd, node_name(nodes, child), &st, AT_SYMLINK_NOFOLLOW) == 0;

			if (!there && fd >= 0)
				note_failure(share, node);
			scan_compare(share->scan, node, there ? &st : NULL);
		}
		if (node->kind != NODE_DIR || !node->count || node->first >= share->to ||
		    node->end <= share->from)
			continue;
		int below = fd < 0 ? -1
		                   : openat(fd, node_name(nodes, child),
		                            PLATFORM_LOOK_ONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);

		if (below < 0 && fd >= 0)
			note_failure(share, node);
		stat_folder(share, child, below);
		if (below >= 0)
			close(below);
	}
}

static void *stat_share(void *share)
{
	stat_folder(share, 0, ((struct share *)share)->root);
	return NULL;
}

int scan_stat_all(scope *s, struct scan *scan)
{
	uint32_t count = (uint32_t)scan->nodes.all.len;
	int root = open(scan->repo->root, PLATFORM_LOOK_ONLY | O_DIRECTORY | O_CLOEXEC);
	struct share ours = { scan, 0, count, root }, theirs = { scan, count / 2, count, root };
	pthread_t helper;
	struct stat st;

	if (root < 0 || fstat(root, &st) < 0) {
		ours.failure = errno;
	} else {
		bool helped =
		        count >= WORTH_A_THREAD && pthread_create(&helper, NULL, stat_share, &theirs) == 0;

		ours.to = helped ? theirs.from : count;
		scan_compare(scan, NODE(&scan->nodes, 0), &st);
		stat_share(&ours);
		if (helped)
			pthread_join(helper, NULL);
	}
	if (root >= 0)
		close(root);
	errno = ours.failure ? ours.failure : theirs.failure;
	return errno ? fail_errno(s, "look at the files in", scan->repo->root) : 0;
}
