/*
 * Profiles and the user's choice are one file, and a repository's choice is another. Every change replaces
 * exactly one of them, which is what makes it atomic.
 */
#include "workflow/agents/profile.h"

#include "base/hash.h"
#include "base/text.h"
#include "base/written.h"

enum { VERSION = 1 };

struct profile_store {
	const char *path;
	json_t *doc;
	strs warnings;
};

static const struct written_key role_keys[] = { { "model" }, { "effort", .values = EFFORTS }, { 0 } },
                                roles_keys[] = { { ROLES, role_keys }, { 0 } },
                                hosts_keys[] = { { "*", roles_keys }, { 0 } },
                                profile_keys[] = { { "persona", .values = PERSONAS },
	                                           { "routing", .values = SWITCH },
	                                           { "roles", roles_keys },
	                                           { "hosts", hosts_keys },
	                                           { 0 } },
                                profiles_keys[] = { { "*", profile_keys }, { 0 } },
                                use_keys[] = { { "orchestrator workers" }, { 0 } },
                                store_keys[] = { { "version" },
	                                         { "profiles", profiles_keys },
	                                         { "use", use_keys },
	                                         { 0 } };

static int load_store(struct profile_store *out, scope *s, const char *path)
{
	buf text = { 0 };
	int code = path ? file_read(&text, s, path, 1 << 20) : BW_ENOTFOUND;

	*out = (struct profile_store){ path,
		                       code == BW_ENOTFOUND ? js_object(s, "version:i", VERSION) : NULL };
	if (out->doc)
		return 0;
	TRY(code);
	out->doc = js_parse_foreign(s, buf_text(&text), text.len);
	if (!json_is_object(out->doc))
		return fail(s, BW_EINVAL, "%s: %s; fix it, or move it away to start afresh", path,
		            out->doc ? "it is not a JSON object"
		                     : written_fault(s, buf_text(&text), text.len));
	out->doc = written_check(&out->warnings, s, text.at, out->doc, store_keys);
	EACH(warning, out->warnings)
		*warning = str_fmt(s, "%s, %s", path, *warning);
	return js_int(out->doc, "version") > VERSION
	               ? fail(s, BW_EINVAL, "a newer bw wrote %s; upgrade bw", path)
	               : 0;
}

static int load_user(struct profile_store *out, work *w)
{
	TRY(load_store(out, w->s, path_in_config(w->s, "bw/profiles.json")));
	if (js_get(out->doc, "profiles") && !json_is_object(js_get(out->doc, "profiles")))
		return fail(w->s, BW_EINVAL, "\"profiles\" in %s is not an object; fix it", out->path);
	js_object_at(w->s, js_object_at(w->s, out->doc, "profiles"), "default");
	return 0;
}

static int load_repository(struct profile_store *out, work *w)
{
	return load_store(out, w->s, w->state ? path_join(w->s, w->state, "profile.json") : NULL);
}

/* A setting that was emptied by hand is not set. */
static const char *written_value(scope *s, const json_t *role, const char *key)
{
	const char *value = str_trim(s, str_or(js_str(role, key), ""));

	return *value ? value : NULL;
}

/* With @p host, what is set for it alone comes first. */
static const char *setting_of(scope *s, const json_t *profile, const char *host, const char *role,
                              const char *key)
{
	const json_t *own = host ? js_get(js_get(profile, "hosts"), host) : NULL;

	return str_or(written_value(s, js_get(own, role), key),
	              written_value(s, js_get(js_get(profile, "roles"), role), key));
}

static json_t *roles_of(scope *s, const json_t *orchestrator, const json_t *workers, const char *host)
{
	json_t *roles = js_object(s, "");
	strs names = strs_split(s, ROLES, " ");

	EACH(name, names) {
		const json_t *profile = name == names.at ? orchestrator : workers;
		const char *effort = setting_of(s, profile, host, *name, "effort");

		js_put(s, roles, *name,
		       js_object(s, "model:s effort:s", setting_of(s, profile, host, *name, "model"),
		                 effort ? str_lower(s, effort) : NULL));
	}
	return roles;
}

static bool setting_is_among(scope *s, const json_t *profile, const char *key, const char *words)
{
	return str_among(str_lower(s, str_or(js_str(profile, key), "")), words);
}

static json_t *profile_report_of(scope *s, const json_t *orchestrator, const json_t *workers)
{
	json_t *roles = roles_of(s, orchestrator, workers, NULL), *hosts = js_object(s, ""), *own;
	const json_t *const halves[] = { orchestrator, workers };
	const char *host;

	EACH_ROW(half, halves)
		json_object_foreach(js_get(*half, "hosts"), host, own) {
			json_t *differing = roles_of(s, orchestrator, workers, host);

			if (!json_equal(differing, roles))
				js_put(s, hosts, host, differing);
		}
	return js_object(s, "persona:s routing:b roles:o hosts:o",
	                 setting_is_among(s, orchestrator, "persona", "mentor") ? "mentor" : "neutral",
	                 !json_is_false(js_get(orchestrator, "routing")) &&
	                         !setting_is_among(s, orchestrator, "routing", "off false"),
	                 roles, hosts);
}

/* What the hosts' settings are made from, as one line. "" if it asks nothing of them. */
static const char *routes_of(scope *s, const json_t *profile)
{
	json_t *routes = js_object(s, ""), *none = js_object(s, "");

	js_take(s, routes, profile, "roles hosts");
	js_take(s, none, profile_report_of(s, NULL, NULL), "roles hosts");
	return json_equal(routes, none) ? "" : js_dump(s, routes);
}

static const char *carried_path(work *w)
{
	return path_join(w->s, w->state, "profile.carried");
}

static bool is_carried(work *w, const json_t *profile)
{
	const char *routes = routes_of(w->s, profile);

	return str_eq(str_or(file_read_line(w->s, carried_path(w)), ""),
	              *routes ? hash_name(w->s, LIST(routes)) : "");
}

/* { name, origin } for "orchestrator" or "workers". A choice of a profile that is gone is passed over. */
static json_t *choice_for(scope *s, json_t *report, const json_t *user, const json_t *repository,
                          const char *half)
{
	const json_t *const stores[] = { repository, user };

	EACH_ROW(store, stores) {
		const char *name = js_str(js_get(*store, "use"), half);

		if (name && js_get(js_get(user, "profiles"), name))
			return js_object(s, "name:s origin:s", name, *store == user ? "user" : "repository");
		if (name)
			js_set(s, report, "warning:s",
			       str_fmt(s, "the chosen profile %s no longer exists", text_brief(s, name, 80)));
	}
	return js_object(s, "name:s origin:s", "default", "default");
}

static json_t *in_force(scope *s, json_t *report, const json_t *user, const json_t *repository)
{
	json_t *orchestrator = choice_for(s, report, user, repository, "orchestrator"),
	       *workers = choice_for(s, report, user, repository, "workers");
	const json_t *profiles = js_get(user, "profiles");

	js_put(s, report, "chosen", js_object(s, "orchestrator:o workers:o", orchestrator, workers));
	return profile_report_of(s, js_get(profiles, js_str(orchestrator, "name")),
	                         js_get(profiles, js_str(workers, "name")));
}

int profile_report(json_t **out, work *w)
{
	scope *s = w->s;
	struct profile_store user, repository;
	json_t *profiles = js_array(s), *profile;
	const char *name;

	TRY(load_user(&user, w));
	*out = js_object(s, "profiles:o warning:s", profiles, NULL);
	if (load_repository(&repository, w) < 0) {
		PUSH(s, user.warnings, str_copy(s, s->message));
		repository.doc = NULL;
	}
	strs_add_all(s, &user.warnings, repository.warnings.at);
	if (user.warnings.len)
		js_set(s, *out, "warning:s", str_clip(s, strs_join(s, &user.warnings, "\n"), 2000));
	json_object_foreach(js_get(user.doc, "profiles"), name, profile) {
		json_t *entry = js_object(s, "name:s", name);

		js_take(s, entry, profile_report_of(s, profile, profile), "persona routing roles hosts");
		js_add(s, profiles, entry);
	}
	js_put(s, *out, "inForce", in_force(s, *out, user.doc, repository.doc));
	js_set(s, *out, "carried:o", w->state ? json_boolean(is_carried(w, js_get(*out, "inForce"))) : NULL);
	return 0;
}

int bw_profile_list(char **json, bw_repo *repo, bw_error **err)
{
	ANSWER_ANYWHERE(json, repo, err, profile_report(&out, w));
}

static int lock_and_load_user(struct profile_store *user, work *w)
{
	TRY(work_lock(NULL, w->s, path_in_config(w->s, "bw"), "profiles.flock"));
	return load_user(user, w);
}

static int save_and_report(json_t **out, work *w, const struct profile_store *store)
{
	TRY(work_write(w->s, store->path, str_fmt(w->s, "%s\n", js_dump(w->s, store->doc)), FILE_SYNC));
	return profile_report(out, w);
}

static int find_profile(json_t **out, scope *s, const struct profile_store *user, const char *name)
{
	strs names = { 0 };
	const char *each;

	json_object_foreach(js_get(user->doc, "profiles"), each, *out)
		PUSH(s, names, each);
	*out = js_get(js_get(user->doc, "profiles"), str_or(name, ""));
	return json_is_object(*out)
	               ? 0
	               : fail(s, BW_ENOTFOUND, "there is no profile \"%s\"%s",
	                      text_brief(s, str_or(name, ""), 80), text_suggest(s, str_or(name, ""), &names));
}

static int create_profile(json_t **out, work *w, const char *name, const char *from)
{
	json_t *model = js_object(w->s, "");
	struct profile_store user;

	TRY(work_name(w->s, name, "a profile"));
	TRY(lock_and_load_user(&user, w));
	if (js_get(js_get(user.doc, "profiles"), name))
		return fail(w->s, BW_EEXISTS, "the profile %s exists; change it with `bw profile set`", name);
	if (from)
		TRY(find_profile(&model, w->s, &user, from));
	js_put(w->s, js_get(user.doc, "profiles"), name, model);
	return save_and_report(out, w, &user);
}

int bw_profile_new(char **json, bw_repo *repo, const char *name, const char *from, bw_error **err)
{
	ANSWER_ANYWHERE(json, repo, err, create_profile(&out, w, name, from));
}

static int change_profile(json_t **out, work *w, const char *name, const char *const *settings)
{
	struct profile_store user;
	json_t *profile;

	TRY(lock_and_load_user(&user, w));
	TRY(find_profile(&profile, w->s, &user, name));
	for (; settings && *settings; settings++)
		TRY(profile_apply(w->s, profile, *settings));
	return save_and_report(out, w, &user);
}

int bw_profile_set(char **json, bw_repo *repo, const char *name, const char *const *settings, bw_error **err)
{
	ANSWER_ANYWHERE(json, repo, err, change_profile(&out, w, name, settings));
}

static int switch_profile(json_t **out, work *w, const char *name, unsigned flags)
{
	struct profile_store store;
	json_t *profile;

	if (flags & ~(unsigned)(BW_PROFILE_ORCHESTRATOR | BW_PROFILE_WORKERS | BW_PROFILE_USER))
		return fail(w->s, BW_EINVAL, "a flag is set that libbw %s does not know", BW_VERSION);
	TRY(lock_and_load_user(&store, w));
	if (name)
		TRY(find_profile(&profile, w->s, &store, name));
	if (w->repo && !(flags & BW_PROFILE_USER))
		TRY(load_repository(&store, w));

	json_t *choice = js_object_at(w->s, store.doc, "use");

	if ((flags & BW_PROFILE_ORCHESTRATOR) || !(flags & BW_PROFILE_WORKERS))
		profile_put(w->s, choice, "orchestrator", str_or(name, ""));
	if ((flags & BW_PROFILE_WORKERS) || !(flags & BW_PROFILE_ORCHESTRATOR))
		profile_put(w->s, choice, "workers", str_or(name, ""));
	return save_and_report(out, w, &store);
}

int bw_profile_use(char **json, bw_repo *repo, const char *name, unsigned flags, bw_error **err)
{
	ANSWER_ANYWHERE(json, repo, err, switch_profile(&out, w, name, flags));
}

/*
 * The note is spoilt first and mended last, so that whatever stops the work in between leaves it to be done.
 */
static int carry_in_force(json_t **out, work *w, bw_profile_carrier *carry, void *arg)
{
	scope *s = w->s;
	const char *profiles = path_in_config(s, "bw/profiles.json");
	struct profile_store user;

	if (!w->repo || !carry)
		return fail(s, BW_EINVAL, "give a repository and a function");
	/* One who has never had a profile gets no file for it. */
	if (profiles && path_exists(profiles))
		TRY(lock_and_load_user(&user, w));
	TRY(profile_report(out, w));

	const char *routes = routes_of(s, js_get(*out, "inForce"));

	if (*routes || path_exists(carried_path(w)))
		TRY(work_write(s, carried_path(w), "unfinished", FILE_SYNC));

	bool done = carry(js_dump(s, js_get(*out, "inForce")), arg) == 0;

	js_set(s, *out, "carried:b", done);
	if (done && *routes)
		return work_write(s, carried_path(w), hash_name(s, LIST(routes)), FILE_SYNC);
	if (done)
		file_remove(carried_path(w));
	return 0;
}

int bw_profile_carry(char **json, bw_repo *repo, bw_profile_carrier *carry, void *arg, bw_error **err)
{
	ANSWER_ANYWHERE(json, repo, err, carry_in_force(&out, w, carry, arg));
}

static int delete_profile(json_t **out, work *w, const char *name)
{
	struct profile_store stores[2];
	json_t *profile;

	TRY(lock_and_load_user(&stores[0], w));
	TRY(load_repository(&stores[1], w));
	TRY(find_profile(&profile, w->s, &stores[0], name));
	if (str_eq(name, "default"))
		return fail(w->s, BW_EREFUSED, "the profile default always exists");
	EACH_ROW(store, stores)
		if (js_says(js_get(store->doc, "use"), "orchestrator", name) ||
		    js_says(js_get(store->doc, "use"), "workers", name))
			return fail(w->s, BW_EREFUSED, "%s is in use %s; switch to another profile first",
			            name, store == stores ? "for this user" : "in this repository");
	json_object_del(js_get(stores[0].doc, "profiles"), name);
	return save_and_report(out, w, &stores[0]);
}

int bw_profile_delete(char **json, bw_repo *repo, const char *name, bw_error **err)
{
	ANSWER_ANYWHERE(json, repo, err, delete_profile(&out, w, name));
}
