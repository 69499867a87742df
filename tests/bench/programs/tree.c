/* A tree check and nothing else, through the installed library. */
#include <bw/bw.h>
#include <stdio.h>

int main(void)
{
	bw_error *err = NULL;
	bw_repo *repo = NULL;
	char *id = NULL;
	int failed = bw_repo_open(&repo, ".", &err) < 0 || bw_repo_tree(&id, repo, NULL, &err) < 0;

	fprintf(failed ? stderr : stdout, "%s\n", failed ? bw_error_message(err) : id);
	bw_free(id);
	bw_error_free(err);
	bw_repo_free(repo);
	return failed;
}
