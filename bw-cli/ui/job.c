#include "ui/job.h"

#include "command.h"
#include "foreground.h"
#include "output.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* In a session of its own, nothing that it starts can open /dev/tty and write over the screen. */
static void detach(FILE *output)
{
	sigset_t none;

	setsid();
	signal(SIGTSTP, SIG_DFL);
	signal(SIGCHLD, SIG_DFL);
	dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
	dup2(fileno(output), STDOUT_FILENO);
	dup2(fileno(output), STDERR_FILENO);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
}

bool job_start(struct background_job *job, int (*work)(const void *arg), const void *arg)
{
	if (!(job->file = tmpfile()))
		return false;
	fcntl(fileno(job->file), F_SETFD, FD_CLOEXEC);
	pid_t pid = fork();

	if (pid < 0) {
		fclose(job->file);
		return false;
	}
	if (pid == 0) {
		detach(job->file);
		int code = work(arg);

		_exit(fflush(stdout) ? EXIT_NO : code);
	}
	job->pid = pid;
	job->began = steady_seconds();
	return true;
}

static double seconds_of(struct timeval time)
{
	return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

bool job_collect(struct background_job *job)
{
	struct rusage usage;
	int status;

	if (!job->pid || wait4(job->pid, &status, WNOHANG, &usage) <= 0)
		return false;
	job->pid = 0;
	job->exit_code = WIFSIGNALED(status) ? EXIT_SIGNAL + WTERMSIG(status) : WEXITSTATUS(status);
	job->cost = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
	if (job->output)
		fclose(job->output);
	job->output = job->file;
	return true;
}

const char *job_output(const struct background_job *job)
{
	return job->output && !fseek(job->output, 0, SEEK_SET) ? read_rest(job->output, SIZE_MAX).at : NULL;
}

void job_signal(const struct background_job *job, int number)
{
	/* One that has only just started leads no group yet. */
	if (job->pid && kill(-job->pid, number))
		kill(job->pid, number);
}
