/* A worktree as the stat cache knows it: every name that git would look at, with its stat data and id. */
#ifndef BW_GIT_NODES_H
#define BW_GIT_NODES_H

#include "git/index.h"
#include "git/object.h"

enum node_kind {
	NODE_GONE,
	NODE_NEW, /* Nobody has asked yet whether git ignores it. */
	NODE_DIR,
	NODE_FILE,    /* Or a symbolic link. */
	NODE_FIXED,   /* Git takes it from the index, whatever is on disk. */
	NODE_GITLINK, /* A submodule, or a nested repository with a commit. */
	NODE_UNBORN,  /* A nested repository with none, which git leaves out. */
	NODE_IGNORED, /* Never looked at. One that is aside may keep the id that it last had. */
	NODE_RULES    /* An ignored .gitignore or .gitattributes, which still rules its folder. */
};

/** A folder that is aside and holds more names than this is frozen. */
enum { MOST_ASIDE = 2000 };

struct node {
	uint64_t stamp;
	uint32_t name;         /* Where it starts in `names`. */
	uint32_t first, count; /* Of a folder: its children, sorted by name. */
	uint32_t end;          /* Of a folder, when packed: all below it lies from `first` to here. */
	uint16_t mode;         /* In the tree; 0 if it is not part of it. */
	uint16_t disk_mode;    /* On disk; 0 if it is missing. */
	uint8_t kind;
	bool changed; /* On disk, since its id or its children were read. */
	bool dirty;   /* A folder whose id is out of date. */
	bool pinned;  /* A folder with a NODE_FIXED below it; a NODE_FIXED whose absence is no edit. */
	bool aside;   /* It, or a folder above it, is part of the complete tree only. */
	unsigned char oid[OID_SHA256];
};

/** The root is node 0. Nodes refer to each other by position, because the array moves as it grows. */
struct nodes {
	VEC(struct node) all;
	buf names;
};

#define NODE(nodes, at_) (&(nodes)->all.at[at_])
#define EACH_CHILD(child, nodes, dir)                                                                        \
	for (uint32_t child = NODE(nodes, dir)->first;                                                       \
	     child < NODE(nodes, dir)->first + NODE(nodes, dir)->count; child++)

const char *node_name(const struct nodes *nodes, uint32_t at);
/** The child called @p name, or 0. */
uint32_t node_child(const struct nodes *nodes, uint32_t dir, const char *name);
/** The node at a relative path, or the submodule that holds it, or 0. */
uint32_t nodes_at(scope *s, const struct nodes *nodes, const char *path);
/** The node at a relative path, if it is part of the tree; otherwise NULL. */
const struct node *nodes_find(scope *s, const struct nodes *nodes, const char *path);
/** Give @p dir a NODE_NEW for each of these names. Its children move. */
void nodes_add(scope *s, struct nodes *nodes, uint32_t dir, const strs *names);

/** Packed, with every folder dirty. */
struct nodes nodes_from_index(scope *s, const struct index *index, bool sparse);
/** A packed copy without what is gone. */
struct nodes nodes_pack(scope *s, const struct nodes *nodes);
/** How many nodes lie below @p dir. */
size_t nodes_count(const struct nodes *nodes, uint32_t dir);
/** Stop looking at a node. It stays in the complete tree as it last was. */
void node_freeze(struct node *node);
/** Set aside what matches @p patterns, and no more. False if that changed more than plain files. */
bool nodes_set_aside(scope *s, struct nodes *nodes, const strs *patterns);
/** Bring the id of every dirty folder, and of those above it, up to date. */
void nodes_seal(scope *s, struct nodes *nodes, const struct store *store);
/** The id of sealed nodes with all that is aside put back. */
void nodes_name_complete(unsigned char *oid, scope *s, const struct nodes *nodes, const struct store *store);

/** Whether git reads ignore or attribute rules from a file of this name. */
bool name_holds_rules(const char *name);

#endif
