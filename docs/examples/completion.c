/* Exits 0 if every required check is fresh. Build: cc completion.c $(pkg-config --cflags --libs libbw) */
#include <bw/bw.h>
#include <stdio.h>

int main(void)
{
	bw_repo *repo = NULL;
	bw_evidence *evidence = NULL;
	bw_error *err = NULL;

	if (bw_repo_open(&repo, ".", &err) || bw_evidence_open(&evidence, repo, NULL, &err))
		fprintf(stderr, "%s\n", bw_error_message(err));
	for (size_t i = 0; evidence && bw_evidence_kind(evidence, i); i++)
		if (bw_evidence_status_of(evidence, i) != BW_EVIDENCE_FRESH)
			printf("%s is not fresh\n", bw_evidence_kind(evidence, i));
	int done = evidence && bw_evidence_ok(evidence);

	bw_evidence_free(evidence);
	bw_repo_free(repo);
	bw_error_free(err);
	return done ? 0 : 2;
}
