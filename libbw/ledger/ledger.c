#include "ledger/ledger.h"

#include "base/clock.h"
#include "base/path.h"
#include "base/platform.h"

#include <unistd.h>

/*
 * What the lock file holds. It is disposable: without it the whole chain is checked again.
 * A checkpoint cannot see an edit behind it, but the file's stat data can.
 */
struct note {
	int64_t inode, size, seconds, nanoseconds; /* As we last left the file. */
	int64_t writing;                           /* The first record being added after `size`, or 0. */
};

static struct note note_of(const file *f)
{
	struct stat st;

	if (fstat(f->fd, &st) < 0)
		return (struct note){ .size = -1 };
	return (struct note){ (int64_t)st.st_ino, st.st_size, PLATFORM_CTIME(&st).tv_sec,
		              PLATFORM_CTIME(&st).tv_nsec };
}

/* After a failure, the next reader checks the whole chain. */
static bool leave_note(const struct ledger *ledger, int64_t writing)
{
	struct note note = note_of(ledger->file);

	note.writing = writing;
	return ledger->lock && pwrite(ledger->lock->fd, &note, sizeof(note), 0) >= 0;
}

/* A reader makes do with what it may open, down to no lock at all on a read-only disk. */
static int open_as_allowed(file **out, scope *s, const char *path, int flags, enum ledger_mode mode)
{
	int code = file_open(out, s, path, O_RDWR | flags);

	if (code < 0 && mode == LEDGER_READ)
		code = file_open(out, s, path, O_RDONLY);
	if (code < 0)
		*out = NULL;
	return code == BW_ENOTFOUND ? 0 : code;
}

static struct note note_left(const struct ledger *ledger)
{
	struct note note;
	bool whole = ledger->lock && pread(ledger->lock->fd, &note, sizeof(note), 0) == sizeof(note);

	return whole ? note : (struct note){ 0 };
}

/* A writer that was killed in mid-line acknowledged nothing, so its bytes can go without asking anyone. */
static void undo_killed_write(scope *s, struct ledger *ledger)
{
	struct note note = note_left(ledger);
	struct link head;
	char last = '\n';

	if (!note.writing || note.inode != note_of(ledger->file).inode || ledger->size <= note.size ||
	    pread(ledger->file->fd, &last, 1, ledger->size - 1) != 1 || last == '\n' ||
	    !head_read(&head, s, ledger->dir) || head.seq >= note.writing)
		return;
	if (ftruncate(ledger->file->fd, note.size) == 0)
		ledger->size = note.size;
}

int ledger_attach(struct ledger **out, scope *s, const char *dir, enum ledger_mode mode)
{
	struct ledger *ledger = *out = NEW(s, struct ledger);

	*ledger = (struct ledger){ dir, mode, .tip = link_start(), .fold = fold_new(s, NULL) };
	ledger->state = ledger->fold->state;
	/* Made now, so that it outlives whatever scratch work a record is added from. */
	buf_reserve(s, &ledger->unsaved, 0);
	if (mode == LEDGER_WRITE)
		TRY(dir_make(s, dir, 0700));
	TRY(open_as_allowed(&ledger->lock, s, path_join(s, dir, "ledger.flock"), O_CREAT, mode));

	int code = ledger->lock ? file_lock(s, ledger->lock, 40 * (int64_t)SECOND) : 0;

	if (!code)
		code = open_as_allowed(&ledger->file, s, path_join(s, dir, "ledger.jsonl"),
		                       O_APPEND | (mode == LEDGER_WRITE ? O_CREAT : 0), mode);
	if (!code && ledger->file && (ledger->size = note_of(ledger->file).size) < 0)
		code = fail_errno(s, "read", ledger->file->path);
	if (code < 0)
		ledger_unlock(s, ledger);
	else if (ledger->file)
		undo_killed_write(s, ledger);
	return code;
}

void ledger_unlock(scope *s, struct ledger *ledger)
{
	scope_release(s, ledger->lock);
	ledger->lock = NULL;
}

/* Gives 1 if the checkpoint led to the end of a sound ledger. */
static int load_from_checkpoint(scope *s, struct ledger *ledger, struct chain_range range, bool untouched)
{
	if (!checkpoint_load(s, ledger) || ledger->size > range.to)
		return 0;
	struct link saved = ledger->tip;

	range.from = range.fold_from = ledger->size;
	if (!untouched) {
		struct chain_range behind = { range.head.seq > saved.seq ? saved : range.head, 0, range.from,
			                      INT64_MAX };

		ledger->tip = link_start();
		TRY(chain_follow(s, ledger, &behind));
	}
	if (ledger->damage || !str_eq(saved.hash, ledger->tip.hash))
		return 0;
	TRY(chain_follow(s, ledger, &range));
	return !ledger->damage;
}

static int load(scope *s, struct ledger *ledger)
{
	struct note note = note_left(ledger), now = ledger->file ? note_of(ledger->file) : (struct note){ 0 };
	struct chain_range range;

	chain_prepare(&range, s, ledger);

	struct ledger blank = *ledger;
	bool untouched = now.inode && memcmp(&note, &now, sizeof(note)) == 0;
	int loaded = load_from_checkpoint(s, ledger, range, untouched);

	TRY(loaded);
	if (!loaded) {
		/* It may be the checkpoint that is wrong. */
		*ledger = blank;
		TRY(chain_follow(s, ledger, &range));
	}
	if (ledger->damage || !ledger->file)
		return 0;
	if (!untouched)
		leave_note(ledger, 0);
	checkpoint_save(s, ledger);
	return 0;
}

int ledger_open(struct ledger **out, scope *s, const char *dir, enum ledger_mode mode)
{
	TRY(ledger_attach(out, s, dir, mode));

	int code = load(s, *out);

	if (code < 0)
		ledger_unlock(s, *out);
	return code;
}

void ledger_add_json(scope *s, struct ledger *ledger, const char *type, const json_t *data)
{
	uint64_t mark = scope_mark(s);
	const char *line =
	        record_make(s, &ledger->tip, clock_format(s, clock_now()), type, data, LEDGER_VERSION);

	/* Folding the line itself makes the state just what any later reader gets. */
	fold_line(s, ledger->fold, line, strlen(line), ledger->size + (int64_t)ledger->unsaved.len);
	buf_str(s, &ledger->unsaved, line);
	buf_char(s, &ledger->unsaved, '\n');
	ledger->unsaved_count++;
	scope_rewind(s, mark);
}

void ledger_add(scope *s, struct ledger *ledger, enum record_type type, const void *value)
{
	ledger_add_json(s, ledger, record_type_name(type), record_write(s, type, value));
}

static int write_through(scope *s, const struct ledger *ledger)
{
	TRY(file_write(s, ledger->file, ledger->unsaved.at, ledger->unsaved.len));
	TRY(file_sync(s, ledger->file));
	if (!ledger->size) {
		TRY(file_sync_dir(s, ledger->dir));
		TRY(file_sync_dir(s, path_parent(s, ledger->dir)));
	}
	return head_write(s, ledger->dir, &ledger->tip);
}

static int save(scope *s, struct ledger *ledger)
{
	if (ledger->damage)
		return fail(s, BW_ELEDGER, "%s", ledger->damage);
	/* Without the note, half a line could not be told from damage. */
	if (!leave_note(ledger, ledger->tip.seq - ledger->unsaved_count + 1))
		return fail_errno(s, "write", ledger->lock->path);

	int code = write_through(s, ledger);

	if (code < 0 && ftruncate(ledger->file->fd, ledger->size) < 0)
		return code;
	leave_note(ledger, 0);
	if (code < 0)
		return code;
	ledger->size += (int64_t)ledger->unsaved.len;
	ledger->unsaved.len = 0;
	EACH_OF(path, ledger->taken_in)
		file_remove(path);
	checkpoint_save(s, ledger);
	return 0;
}

int ledger_close(scope *s, struct ledger *ledger)
{
	int code = ledger->mode == LEDGER_WRITE && ledger->unsaved.len ? save(s, ledger) : 0;

	ledger_unlock(s, ledger);
	return code;
}

const char *ledger_fault(scope *s, const struct ledger *ledger)
{
	if (ledger->damage || ledger->tip.version <= LEDGER_VERSION)
		return ledger->damage;
	return str_fmt(s, "a newer bw wrote to the ledger (version %lld; this one reads %d); upgrade bw",
	               (long long)ledger->tip.version, LEDGER_VERSION);
}

static int keep_data(scope *s, const struct text_line *line, void *holder)
{
	js_add(s, holder, record_data(s, record_parse(s, line->text, line->len)));
	return 1;
}

json_t *ledger_data_at(scope *s, const struct ledger *ledger, int64_t where)
{
	json_t *holder = js_array(s);

	if (where >= ledger->size) {
		const char *text = ledger->unsaved.at + (where - ledger->size);

		keep_data(s, &(struct text_line){ text, strcspn(text, "\n") }, holder);
	} else {
		lines_forward(s, ledger->file, where, ledger->size, keep_data, holder);
	}
	return json_array_get(holder, 0);
}
