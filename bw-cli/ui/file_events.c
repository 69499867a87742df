#include "ui/file_events.h"

#include "base/folder_watch.h"
#include "base/hash.h"
#include "base/path.h"
#include "output.h"

enum { MOST_IN_VAIN = 4, MOST_ROUNDS = 3 };

void file_events_open(struct file_events *events)
{
	*events = (struct file_events){ folder_watch_open(), .new_folders = true };
}

/* A folder that is made while we add the others shows only in the next round. */
void file_events_cover(const struct file_events *events, bw_repo *repo)
{
	bool added = events->fd >= 0;

	for (int round = 0; added && round < MOST_ROUNDS; round++) {
		const json_t *folders = ASK(bw_repo_folders, repo);
		strs paths = { 0 };

		EACH_JSON(folder, folders)
			PUSH(command_scope, paths,
			     path_join(command_scope, bw_repo_root(repo), json_string_value(folder)));
		added = folder_watch_add(command_scope, events->fd, paths);
	}
}

static bool counts(const struct folder_event *event, void *arg)
{
	struct file_events *events = arg;
	uint64_t name = hash_quick((uint64_t)event->folder, event->name, strlen(event->name));
	struct changed_file *slot = &events->files[name % COUNT(events->files)];

	if (slot->name != name)
		*slot = (struct changed_file){ name };
	if (slot->in_vain >= MOST_IN_VAIN)
		return false;
	slot->changed = true;
	events->new_folders |= event->may_be_folder || str_eq(event->name, ".gitignore");
	return true;
}

bool file_events_take(struct file_events *events)
{
	return events->fd >= 0 && folder_watch_read(events->fd, counts, events);
}

void file_events_reading(struct file_events *events)
{
	EACH_ROW(slot, events->files) {
		slot->in_vain += slot->changed;
		slot->changed = false;
	}
}

/* The news may be of any of them, even of one that had stopped counting. */
void file_events_found_news(struct file_events *events)
{
	EACH_ROW(slot, events->files)
		slot->in_vain = 0;
}
