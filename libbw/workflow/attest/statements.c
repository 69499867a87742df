/* Proof that travels with a commit: in-toto statements in refs/notes/bw, one envelope to a line. */
#include "workflow/attest/attestations.h"
#include "workflow/attest/signing.h"
#include "workflow/core/objects.h"
#include "workflow/review/review.h"
#include "workflow/tasks/tasks.h"

#define NOTES "refs/notes/bw"
#define STATEMENT "https://in-toto.io/Statement/v1"
#define PREDICATE "urn:libbw:checks:v1"

enum { MOST_TASKS = 1000 };

struct subject {
	const git_oid *id;
	const char *commit, *tree;
	json_t *policy; /* The commit's own. */
};

/* BW_EPOLICY if the commit's policy gives nothing to vouch for. */
static int subject_of(struct subject *out, work *w, const char *revision)
{
	scope *s = w->s;
	git_commit *commit;

	TRY(objects_commit(&commit, w, str_or(revision, "HEAD")));
	*out = (struct subject){ git_commit_id(commit), objects_hex(s, git_commit_id(commit)),
		                 objects_hex(s, git_commit_tree_id(commit)) };

	git_object **blob = OWNED(s, git_object);

	if (git_object_lookup_bypath(blob, (git_object *)commit, BW_POLICY_PATH, GIT_OBJECT_BLOB) < 0)
		return fail(s, BW_EPOLICY,
		            "commit %.12s has no " BW_POLICY_PATH
		            ", so no checks are defined for it; commit the policy",
		            out->commit);
	if (work_parse_policy(&out->policy, w, git_blob_rawcontent((git_blob *)*blob),
	                      (size_t)git_blob_rawsize((git_blob *)*blob)) < 0)
		return fail(s, BW_EPOLICY, "the policy of commit %.12s is invalid: %s", out->commit,
		            s->message);
	if (!json_array_size(js_get(out->policy, "require")))
		return fail(s, BW_EPOLICY,
		            "the policy of commit %.12s requires no check, so there is nothing to vouch for",
		            out->commit);
	return 0;
}

static strs note_lines(work *w, const git_oid *commit)
{
	git_note **note = OWNED(w->s, git_note);

	return strs_split(w->s,
	                  git_note_read(note, w->git, NOTES, commit) == 0 ? git_note_message(*note) : NULL,
	                  "\r\n");
}

/* Sorted, unique lines are what git's cat_sort_uniq strategy merges without loss. */
static int add_to_note(work *w, const git_oid *commit, const char *line)
{
	scope *s = w->s;
	git_signature **author = OWNED(s, git_signature);
	git_config **config = OWNED(s, git_config);
	git_oid written;

	TRY(work_lock(NULL, s, w->state, "notes.flock"));

	strs lines = note_lines(w, commit);

	if (strs_has(&lines, line))
		return 0;
	PUSH(s, lines, line);
	strs_sort(&lines);
	if (git_signature_default(author, w->git) < 0)
		TRY(objects_check(w, git_signature_now(author, "bw", "bw@localhost"),
		                  "sign the note's commit"));
	TRY(objects_check(w,
	                  git_note_create(&written, w->git, NOTES, *author, *author, commit,
	                                  str_fmt(s, "%s\n", strs_join(s, &lines, "\n")), 1),
	                  "write " NOTES));
	if (objects_setting(w, "notes.bw.mergeStrategy"))
		return 0;
	TRY(objects_check(w, git_repository_config(config, w->git), "read git's configuration"));
	return objects_check(w, git_config_set_string(*config, "notes.bw.mergeStrategy", "cat_sort_uniq"),
	                     "set how the notes merge");
}

/* The proofs of the tasks in the commit's documents. A box that was ticked by hand has none to give. */
static int add_tasks(json_t *predicate, work *w, const struct subject *subject)
{
	scope *s = w->s;
	json_t *list = js_array_at(s, predicate, "tasks"), *proof;
	struct proofs proofs = { 0 };
	const char *key;

	TRY(proofs_load(&proofs, w));
	json_object_foreach(proofs.by_task, key, proof)
		if (js_str(proof, "path") && !js_get(proof, "signer") &&
		    git_revparse_single(OWNED(s, git_object), w->git,
		                        str_fmt(s, "%s:%s", subject->commit, js_str(proof, "path"))) == 0) {
			js_add(s, list,
			       js_object(s, "path:s id:s task:s manual:S phases:O", js_str(proof, "path"),
			                 js_str(proof, "id"), key, js_str(proof, "manual"),
			                 js_get(proof, "phases")));
			if (json_array_size(list) > MOST_TASKS)
				json_array_remove(list, 0);
		}
	return 0;
}

static int build_predicate(json_t **predicate, work *w, const struct subject *subject)
{
	scope *s = w->s;
	json_t *policy, *evidence, *reviews, *receipt = NULL;

	TRY(work_policy(&policy, w));
	if (!js_says(policy, "digest", js_str(subject->policy, "digest")))
		return fail(s, BW_EREFUSED,
		            "the policy in force is not that of commit %.12s; check the commit out, with its "
		            "policy, and run its checks",
		            subject->commit);
	TRY(work_evidence(&evidence, w, NULL, subject->commit));

	strs unmet = evidence_unmet(s, evidence);

	if (unmet.len)
		return fail(
		        s, BW_EREFUSED,
		        "the content of commit %.12s is not proved: %s. The checks must run with that commit "
		        "checked out and nothing uncommitted",
		        subject->commit, strs_join(s, &unmet, "; "));
	TRY(reviews_read(&reviews, w));
	const json_t *review = json_array_get(reviews_of_tree(s, reviews, js_str(evidence, "tree")), 0);

	if (review)
		js_take(s, receipt = js_object(s, ""), review, "id state risk lenses base receipt");
	*predicate = js_object(s, "tree:s checks:o policyDigest:s review:o", js_str(evidence, "tree"),
	                       evidence_passes(s, evidence), js_str(policy, "digest"), receipt);
	return add_tasks(*predicate, w, subject);
}

static int attest_commit(json_t **out, work *w, const char *revision)
{
	scope *s = w->s;
	json_t *subjects = js_array(s), *predicate, *envelope;
	struct subject subject;
	const char *public;

	TRY(subject_of(&subject, w, revision));
	TRY(build_predicate(&predicate, w, &subject));
	js_add(s, subjects,
	       js_object(s, "name:s digest:o", subject.commit,
	                 js_object(s, "gitTree:s gitCommit:s", subject.tree, subject.commit)));
	TRY(signing_seal(&envelope, &public, s,
	                 js_object(s, "_type:s subject:o predicateType:s predicate:o", STATEMENT, subjects,
	                           PREDICATE, predicate)));
	TRY(add_to_note(w, subject.id, js_dump(s, envelope)));
	*out = js_object(s, "commit:s tree:s public:s envelope:o", subject.commit, subject.tree, public,
	                 envelope);
	js_take(s, *out, predicate, "checks review tasks");
	js_set(s, *out, "checkedTree:s", js_str(predicate, "tree"));
	return 0;
}

int bw_attest(char **json, bw_repo *repo, const char *revision, bw_error **err)
{
	ANSWER(json, repo, err, attest_commit(&out, w, revision));
}

/* NULL if the statement vouches for the subject. */
static const char *why_not_accepted(scope *s, const json_t *statement, const struct subject *subject)
{
	const json_t *predicate = js_get(statement, "predicate");
	const json_t *digest = js_get(json_array_get(js_get(statement, "subject"), 0), "digest");

	if (!js_says(statement, "_type", STATEMENT) || !js_says(statement, "predicateType", PREDICATE))
		return "its signed statement is of a kind that this bw does not know";
	if (!js_says(digest, "gitTree", subject->tree))
		return "its attestation is for other content";
	if (!js_says(predicate, "policyDigest", js_str(subject->policy, "digest")))
		return "its attestation was made under another policy";
	EACH_JSON(kind, js_get(subject->policy, "require")) {
		bool passed = false;

		EACH_JSON(check, js_get(predicate, "checks"))
			passed |= json_equal(js_get(check, "kind"), kind);
		if (!passed)
			return str_fmt(s, "its attestation leaves out the required check %s",
			               json_string_value(kind));
	}
	return NULL;
}

static void weigh_note(json_t *answer, work *w, const git_oid *commit, const struct subject *subject,
                       const strs *trusted)
{
	scope *s = w->s;
	strs lines = note_lines(w, commit);
	bool signed_one = false;

	EACH(line, lines) {
		const json_t *envelope = js_parse(s, *line, strlen(*line), 0, NULL);
		const char *signer;

		/* Checking the signature of every note in a long history would take minutes. */
		if (!git_oid_equal(commit, subject->id) && !strstr(signing_peek(s, envelope), subject->tree))
			continue;
		const json_t *statement = signing_open(&signer, s, envelope, trusted);
		const char *why =
		        statement ? why_not_accepted(s, statement, subject)
		                  : "no trusted key signed its attestation, or that was changed afterwards";

		if (git_oid_equal(commit, subject->id) && (statement || !signed_one))
			js_set(s, answer, "reason:s", why);
		signed_one |= statement != NULL;
		if (!why) {
			js_set(s, answer, "ok:b reason:s public:s", true, NULL, signer);
			js_take(s, answer, js_get(statement, "predicate"), "checks review tasks");
			return;
		}
	}
}

/* Few clones have verified any, and the others need not search their ledger. */
static const char *sign_of_use(work *w)
{
	return path_join(w->s, w->state, "attested");
}

int attestations_verified(json_t **out, work *w)
{
	json_t *records = NULL;

	*out = js_object(w->s, "");
	if (path_exists(sign_of_use(w)))
		TRY(work_records(&records, w, "attest.verified", 0));
	EACH_JSON(record, records) {
		json_t *data = js_get(record, "data");

		js_put(w->s, *out, str_or(js_str(data, "checkedTree"), ""), js_is(data, "ok") ? data : NULL);
	}
	return 0;
}

/* A later "no", as after a key was revoked, takes the earlier "yes" back. */
static int remember_verdict(json_t *answer, work *w)
{
	scope *s = w->s;
	json_t *known, *data = js_object(s, "");
	const char *tree;
	strs counted = { 0 };

	TRY(work_tree(&tree, w, js_str(answer, "commit")));
	TRY(attestations_verified(&known, w));
	js_set(s, answer, "checkedTree:s", tree);
	js_take(s, data, answer, "ok commit checkedTree public signer checks review tasks");
	if (js_get(known, tree) ? !json_equal(js_get(known, tree), data) : js_is(answer, "ok")) {
		TRY(work_write(s, sign_of_use(w), "", 0));
		TRY(work_record(w, "attest.verified", data));
	}
	EACH_JSON(check, js_get(answer, "checks")) {
		bool doubted = false;

		EACH_JSON(caveat, js_get(check, "caveats"))
			doubted |= js_is(caveat, "serious");
		if (!doubted && bw_evidence_accept_attested(
		                        w->repo, js_str(check, "kind"), js_str(answer, "commit"),
		                        js_str(check, "command"), js_str(answer, "public"), NULL) == 0)
			PUSH(s, counted, js_str(check, "kind"));
	}
	js_set(s, answer, "counted:l", &counted);
	return 0;
}

static int verify_commit(json_t **out, work *w, const char *revision, const char *keys)
{
	scope *s = w->s;
	struct subject subject = { 0 };
	git_oid blob, commit;
	json_t *names;
	strs trusted;

	TRY(signing_trusted(&trusted, &names, s, keys));

	int code = subject_of(&subject, w, revision);

	TRY(code == BW_EPOLICY ? 0 : code);
	*out = js_object(
	        s, "ok:b reason:s commit:s tree:s public:s checks:o review:o", false,
	        code < 0 ? s->message
	                 : "it has no attestation here. If `bw attest` made one elsewhere, push " NOTES
	                   " there and run `git fetch origin " NOTES ":" NOTES "`",
	        subject.commit, subject.tree, NULL, js_array(s), NULL);
	if (code < 0)
		return 0;
	weigh_note(*out, w, subject.id, &subject, &trusted);

	git_note_iterator **notes = OWNED(s, git_note_iterator);

	/* A reworded or squashed commit has the same content under another id. */
	if (!js_is(*out, "ok") && git_note_iterator_new(notes, w->git, NOTES) == 0)
		while (!js_is(*out, "ok") && git_note_next(&blob, &commit, *notes) == 0) {
			uint64_t mark = scope_mark(s);

			weigh_note(*out, w, &commit, &subject, &trusted);
			scope_rewind(s, mark);
		}
	js_set(s, *out, "signer:s", js_str(names, str_or(js_str(*out, "public"), "")));
	/* The answer needs no ledger, so it stands in a clone that cannot be written. */
	if (remember_verdict(*out, w) < 0)
		js_set(s, *out, "warning:s",
		       str_fmt(s, "status and tasks will not show this: %s", s->message));
	return 0;
}

int bw_attest_verify(char **json, bw_repo *repo, const char *revision, const char *keys, bw_error **err)
{
	ANSWER(json, repo, err, verify_commit(&out, w, revision, keys));
}

static int find_verified(json_t **out, work *w, const char *tree)
{
	TRY(attestations_verified(out, w));
	*out = js_object(w->s, "attestation:o", js_get(*out, str_or(tree, "")));
	json_object_del(js_get(*out, "attestation"), "tasks");
	return 0;
}

int bw_attest_find(char **json, bw_repo *repo, const char *tree, bw_error **err)
{
	ANSWER(json, repo, err, find_verified(&out, w, tree));
}
