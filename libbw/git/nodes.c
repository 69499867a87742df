#include "git/nodes.h"

#include "base/path.h"

#include <stdlib.h>

const char *node_name(const struct nodes *nodes, uint32_t at)
{
	return nodes->names.at + NODE(nodes, at)->name;
}

bool name_holds_rules(const char *name)
{
	return *name == '.' && (str_eq(name, ".gitignore") || str_eq(name, ".gitattributes"));
}

uint32_t node_child(const struct nodes *nodes, uint32_t dir, const char *name)
{
	for (uint32_t low = NODE(nodes, dir)->first, high = low + NODE(nodes, dir)->count; low < high;) {
		uint32_t middle = low + (high - low) / 2;
		int order = strcmp(node_name(nodes, middle), name);

		if (!order)
			return middle;
		if (order < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return 0;
}

uint32_t nodes_at(scope *s, const struct nodes *nodes, const char *path)
{
	strs parts = strs_split(s, path, "/");
	uint32_t at = 0;

	EACH(part, parts) {
		/* What lies inside a submodule changes only with the submodule. */
		if (NODE(nodes, at)->kind == NODE_GITLINK)
			break;
		if (NODE(nodes, at)->kind != NODE_DIR || !(at = node_child(nodes, at, *part)))
			return 0;
	}
	return at;
}

const struct node *nodes_find(scope *s, const struct nodes *nodes, const char *path)
{
	uint32_t at = nodes_at(s, nodes, path);

	if (!at && path[strspn(path, "/")])
		return NULL;
	return NODE(nodes, at)->mode && !NODE(nodes, at)->aside ? NODE(nodes, at) : NULL;
}

static uint32_t add_name(scope *s, struct nodes *nodes, const char *name, size_t len)
{
	uint32_t at = (uint32_t)nodes->names.len;

	buf_add(s, &nodes->names, name, len);
	buf_char(s, &nodes->names, '\0');
	return at;
}

void nodes_add(scope *s, struct nodes *nodes, uint32_t dir, const strs *names)
{
	uint32_t old = NODE(nodes, dir)->first, end = old + NODE(nodes, dir)->count,
	         first = (uint32_t)nodes->all.len;

	for (size_t next = 0; old < end || next < names->len;) {
		if (next == names->len || (old < end && strcmp(node_name(nodes, old), names->at[next]) < 0)) {
			PUSH(s, nodes->all, *NODE(nodes, old));
			old++;
			continue;
		}
		const char *name = names->at[next++];

		PUSH(s, nodes->all,
		     (struct node){ .name = add_name(s, nodes, name, strlen(name)), .kind = NODE_NEW });
	}
	NODE(nodes, dir)->first = first;
	NODE(nodes, dir)->count = (uint32_t)nodes->all.len - first;
}

/* The index sorts a folder as if its name ended in a slash, which puts very few of them out of place. */
static void sink_last(struct nodes *nodes, uint32_t first)
{
	for (uint32_t at = (uint32_t)nodes->all.len - 1;
	     at > first && strcmp(node_name(nodes, at - 1), node_name(nodes, at)) > 0; at--) {
		struct node moved = *NODE(nodes, at);

		*NODE(nodes, at) = *NODE(nodes, at - 1);
		*NODE(nodes, at - 1) = moved;
	}
}

static struct node node_of_entry(const struct index *index, const struct index_entry *entry, bool sparse)
{
	struct node node = { stamp_of_entry(index, entry),
		             .mode = entry->intended ? 0 : (uint16_t)entry->mode, .kind = NODE_FILE };

	if (entry->mode == MODE_GITLINK)
		node.kind = NODE_GITLINK;
	else if (entry->assumed || entry->skipped)
		node.kind = NODE_FIXED;
	node.pinned = entry->skipped && sparse;
	memcpy(node.oid, index_oid(index, entry), index->oid_len);
	return node;
}

/* On entry the folder's `first` and `end` are its range of entries, whose paths share @p prefix bytes. */
static void grow(scope *s, struct nodes *nodes, const struct index *index, uint32_t dir, size_t prefix,
                 bool sparse)
{
	uint32_t first = (uint32_t)nodes->all.len;

	for (uint32_t at = NODE(nodes, dir)->first, end = NODE(nodes, dir)->end; at < end;) {
		const char *name = index_path(index, &index->entries.at[at]) + prefix;
		size_t len = strcspn(name, "/");
		struct node node = { .first = at, .kind = NODE_DIR, .dirty = true };

		if (!name[len])
			node = node_of_entry(index, &index->entries.at[at++], sparse);
		while (name[len] && at < end &&
		       strncmp(index_path(index, &index->entries.at[at]) + prefix, name, len + 1) == 0)
			node.end = ++at;
		node.name = add_name(s, nodes, name, len);
		PUSH(s, nodes->all, node);
		sink_last(nodes, first);
	}
	NODE(nodes, dir)->first = first;
	NODE(nodes, dir)->count = (uint32_t)nodes->all.len - first;
	EACH_CHILD(child, nodes, dir)
	{
		if (NODE(nodes, child)->kind == NODE_DIR)
			grow(s, nodes, index, child, prefix + strlen(node_name(nodes, child)) + 1, sparse);
		NODE(nodes, dir)->pinned |=
		        NODE(nodes, child)->kind == NODE_FIXED || NODE(nodes, child)->pinned;
	}
	NODE(nodes, dir)->end = (uint32_t)nodes->all.len;
}

struct nodes nodes_from_index(scope *s, const struct index *index, bool sparse)
{
	struct nodes nodes = { 0 };

	PUSH(s, nodes.all,
	     (struct node){ .name = add_name(s, &nodes, ".", 1),
	                    .end = (uint32_t)index->entries.len,
	                    .kind = NODE_DIR,
	                    .dirty = true });
	grow(s, &nodes, index, 0, 0, sparse);
	return nodes;
}

static void pack(struct nodes *to, const struct nodes *from, uint32_t dir)
{
	uint32_t old = NODE(to, dir)->first, end = old + NODE(to, dir)->count, first = (uint32_t)to->all.len;

	for (; old < end; old++)
		if (NODE(from, old)->kind != NODE_GONE)
			to->all.at[to->all.len++] = *NODE(from, old);
	NODE(to, dir)->first = first;
	NODE(to, dir)->count = (uint32_t)to->all.len - first;
	EACH_CHILD(child, to, dir)
	{
		const char *name = from->names.at + NODE(to, child)->name;

		NODE(to, child)->name = (uint32_t)to->names.len;
		to->names.len = (size_t)(stpcpy(to->names.at + to->names.len, name) + 1 - to->names.at);
		if (NODE(to, child)->kind == NODE_DIR)
			pack(to, from, child);
	}
	NODE(to, dir)->end = (uint32_t)to->all.len;
}

struct nodes nodes_pack(scope *s, const struct nodes *nodes)
{
	struct nodes packed = { .all = { scope_resize(s, NULL, nodes->all.len * sizeof(struct node)), 1 } };

	buf_reserve(s, &packed.names, nodes->names.len);
	*NODE(&packed, 0) = *NODE(nodes, 0);
	NODE(&packed, 0)->name = add_name(s, &packed, ".", 1);
	pack(&packed, nodes, 0);
	return packed;
}

size_t nodes_count(const struct nodes *nodes, uint32_t dir)
{
	size_t count = NODE(nodes, dir)->count;

	EACH_CHILD(child, nodes, dir)
	if (NODE(nodes, child)->kind == NODE_DIR)
		count += nodes_count(nodes, child);
	return count;
}

void node_freeze(struct node *node)
{
	node->disk_mode = node->kind == NODE_DIR || node->kind == NODE_GITLINK ? S_IFDIR : S_IFREG;
	node->kind = NODE_IGNORED;
	node->count = 0;
}

static void put_aside(struct nodes *nodes, uint32_t at)
{
	struct node *node = NODE(nodes, at);

	node->aside = true;
	if (node->kind == NODE_FIXED && name_holds_rules(node_name(nodes, at)))
		node->kind = NODE_RULES;
	else if (node->kind == NODE_FIXED || node->kind == NODE_GITLINK ||
	         nodes_count(nodes, at) > MOST_ASIDE)
		node_freeze(node);
	EACH_CHILD(child, nodes, at)
	put_aside(nodes, child);
}

static bool set_aside(scope *s, struct nodes *nodes, uint32_t dir, buf *path, const strs *patterns)
{
	size_t len = path->len;
	bool plain = true;

	EACH_CHILD(child, nodes, dir)
	{
		struct node *node = NODE(nodes, child);

		path->len = len;
		buf_str(s, path, node_name(nodes, child));
		buf_str(s, path, node->kind == NODE_DIR || S_ISDIR(node->disk_mode) ? "/" : "");
		if (path_matches_any(path->at, patterns) != node->aside) {
			plain &= node->kind == NODE_FILE || (node->kind == NODE_IGNORED && !node->mode);
			NODE(nodes, dir)->dirty = true;
			if (node->aside)
				*node = (struct node){ .name = node->name, .kind = NODE_NEW };
			else
				put_aside(nodes, child);
		} else if (node->kind == NODE_DIR && !node->aside) {
			plain &= set_aside(s, nodes, child, path, patterns);
		}
	}
	return plain;
}

bool nodes_set_aside(scope *s, struct nodes *nodes, const strs *patterns)
{
	return set_aside(s, nodes, 0, &(buf){ 0 }, patterns);
}

struct tree_entry {
	const char *name;
	const struct node *node;
};

static int in_tree_order(const void *left, const void *right)
{
	const struct tree_entry *a = left, *b = right;
	size_t at = 0;

	while (a->name[at] && a->name[at] == b->name[at])
		at++;
	return (a->name[at]                  ? (unsigned char)a->name[at]
	        : a->node->mode == MODE_TREE ? '/'
	                                     : 0) -
	       (b->name[at]                  ? (unsigned char)b->name[at]
	        : b->node->mode == MODE_TREE ? '/'
	                                     : 0);
}

static void name_tree(scope *s, struct nodes *nodes, uint32_t dir, const struct store *store, bool all)
{
	uint64_t mark = scope_mark(s);
	struct tree_entry *entries = scope_alloc(s, NODE(nodes, dir)->count * sizeof(*entries));
	size_t count = 0;
	buf tree = { 0 };

	EACH_CHILD(child, nodes, dir)
	if (NODE(nodes, child)->mode && (all || !NODE(nodes, child)->aside))
		entries[count++] = (struct tree_entry){ node_name(nodes, child), NODE(nodes, child) };
	qsort(entries, count, sizeof(*entries), in_tree_order);
	buf_reserve(s, &tree, count * 64);
	for (size_t i = 0; i < count; i++) {
		for (int shift = entries[i].node->mode == MODE_TREE ? 12 : 15; shift >= 0; shift -= 3)
			buf_char(s, &tree, (char)('0' + (entries[i].node->mode >> shift & 7)));
		buf_char(s, &tree, ' ');
		buf_add(s, &tree, entries[i].name, strlen(entries[i].name) + 1);
		buf_add(s, &tree, entries[i].node->oid, store->oid_len);
	}
	object_put(NODE(nodes, dir)->oid, s, store, "tree", &tree);
	NODE(nodes, dir)->mode = count || !dir ? MODE_TREE : 0; /* Git has no empty folders. */
	scope_rewind(s, mark);
}

static bool seal(scope *s, struct nodes *nodes, uint32_t dir, const struct store *store)
{
	bool dirty = NODE(nodes, dir)->dirty;

	EACH_CHILD(child, nodes, dir)
	if (NODE(nodes, child)->kind == NODE_DIR)
		dirty |= seal(s, nodes, child, store);
	if (dirty)
		name_tree(s, nodes, dir, store, NODE(nodes, dir)->aside);
	NODE(nodes, dir)->dirty = false;
	return dirty;
}

void nodes_seal(scope *s, struct nodes *nodes, const struct store *store)
{
	seal(s, nodes, 0, store);
}

static bool put_back(scope *s, struct nodes *nodes, uint32_t dir, const struct store *store)
{
	bool differs = false;

	EACH_CHILD(child, nodes, dir)
	if (NODE(nodes, child)->aside)
		differs |= NODE(nodes, child)->mode != 0;
	else if (NODE(nodes, child)->kind == NODE_DIR)
		differs |= put_back(s, nodes, child, store);
	if (differs)
		name_tree(s, nodes, dir, store, true);
	return differs;
}

void nodes_name_complete(unsigned char *oid, scope *s, const struct nodes *nodes, const struct store *store)
{
	struct nodes copy = *nodes;

	copy.all.at = scope_copy(s, nodes->all.at, nodes->all.len * sizeof(struct node));
	put_back(s, &copy, 0, store);
	memcpy(oid, NODE(&copy, 0)->oid, store->oid_len);
	scope_release(s, copy.all.at);
}
