/* probe_cost PID COMMAND...: prints the nanoseconds that the BPF programs of a process ran for
 * while the command did. The kernel times them only as long as this runs. */
#include <bpf/bpf.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/scan.h"

static int64_t run_time_ns(const char *pid)
{
	char *folder = mem_format("/proc/%s/fdinfo", pid);
	string_list descriptors = file_list_sorted(folder);
	struct buf text = { 0 };
	int64_t sum_ns = 0;

	LIST_EACH(fd, &descriptors) {
		char *path = mem_format("%s/%s", folder, *fd);
		int64_t ns = file_read(AT_FDCWD, path, &text)
				     ? scan_keyed_number(text.data, "run_time_ns:")
				     : GAP;

		sum_ns += ns > 0 ? ns : 0;
		free(path);
	}
	buf_free(&text);
	string_list_free(&descriptors);
	free(folder);
	return sum_ns;
}

int main(int argc, char **argv)
{
	if (argc < 3 || bpf_enable_stats(BPF_STATS_RUN_TIME) < 0)
		return 2;

	int64_t before_ns = run_time_ns(argv[1]);
	int status = 1;

	if (fork() == 0) {
		execvp(argv[2], argv + 2);
		_exit(127);
	}
	wait(&status);
	printf("%" PRId64 "\n", run_time_ns(argv[1]) - before_ns);
	return status != 0;
}
