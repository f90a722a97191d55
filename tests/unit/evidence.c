/* The evidence for culprits that no copied tree can hold. */
#include "unit.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "figure/storage.h"
#include "proc/open_files.h"
#include "proc/short_names.h"

#define DIGITS "0123456789abcdef"
#define CONTAINER "/docker/" DIGITS DIGITS DIGITS DIGITS

static char *name_web(int root, const struct container *container)
{
	(void)root, (void)container;
	return mem_string("web");
}

TEST(a_container_gets_its_name_once_the_runtime_has_it)
{
	static const char *const names[] = { "docker:0123456789ab", "docker:0123456789ab", "web" };
	struct snapshot samples[ARRAY_LEN(names)];

	for (size_t i = 0; i < ARRAY_LEN(samples); i++) {
		struct section *cgroups = &samples[i].sections[SECTION_CGROUP];

		snapshot_init(&samples[i]);
		samples[i].at.wall_ns = (int64_t)i * 6 * NS_PER_S;
		section_set_string(cgroups, section_add_row(cgroups), CGROUP_NAME, CONTAINER);
		short_names_fill(&samples[i], i ? &samples[i - 1] : NULL, i ? name_web : NULL, -1);
		assert_string_equal(
			short_names_find(&samples[i].sections[SECTION_CGROUP_NAME], CONTAINER),
			names[i]);
	}
	for (size_t i = 0; i < ARRAY_LEN(samples); i++)
		snapshot_free(&samples[i]);
}

static void add_disk_with_file(struct snapshot *snapshot, const char *name, int64_t sectors,
			       int64_t file_kib)
{
	struct section *disks = &snapshot->sections[SECTION_DISK];
	struct section *uses = &snapshot->sections[SECTION_FILE_USE];
	size_t row = section_add_row(disks);

	section_set_string(disks, row, DISK_NAME, name);
	section_set(disks, row, DISK_READ_SECTORS, sectors);
	section_set(disks, row, DISK_WRITE_SECTORS, sectors);
	section_add_row(uses);
	section_set(uses, row, FILE_USE_PID, 7);
	section_set(uses, row, FILE_USE_DEVICE, (int64_t)row);
	section_set_string(uses, row, FILE_USE_DISKS, name);
	section_set(uses, row, FILE_USE_READ_KIB, file_kib);
	section_set(uses, row, FILE_USE_WRITTEN_KIB, file_kib);
	disks->collected = uses->collected = true;
}

TEST(a_large_file_on_a_quiet_disk_does_not_take_the_io)
{
	struct snapshot now;
	struct delta delta;
	struct section *processes = &now.sections[SECTION_PROCESS];
	struct section *memory = &now.sections[SECTION_MEMORY];

	snapshot_init(&now);
	delta_init(&delta);
	now.at.uptime_ns = NS_PER_S;
	add_disk_with_file(&now, "sda", 100, 990000);
	add_disk_with_file(&now, "sdb", 5000, 10000);
	section_set(processes, section_add_row(processes), TASK_PID, 7);
	section_set(processes, 0, TASK_READ_BYTES, 1000 * INT64_C(512));
	section_set(processes, 0, TASK_WRITE_BYTES, 1000 * INT64_C(512));
	section_set(memory, section_add_row(memory), MEMORY_DIRTY, 100);
	processes->collected = memory->collected = true;
	delta_between(&delta, NULL, &now);

	struct item process = item_at(&delta, SECTION_PROCESS, 0);
	struct storage_share share =
		storage_share_of((struct storage){ .disk = "sdb" }, &process, &delta);

	/* 200 sectors that were written for sda may still be in the cache. */
	assert_int_equal(lround(share.read_bytes_per_s / 512), 900);
	assert_int_equal(lround(share.write_bytes_per_s / 512), 700);
	delta_free(&delta);
	snapshot_free(&now);
}

TEST(a_victim_whose_cgroup_was_not_logged_has_that_of_the_sample_before)
{
	struct snapshot samples[2];
	struct section *processes = &samples[0].sections[SECTION_PROCESS];
	struct section *victims = &samples[1].sections[SECTION_VICTIM];
	struct delta delta;

	delta_init(&delta);
	for (int i = 0; i < 2; i++) {
		struct section *paging = &samples[i].sections[SECTION_PAGING];

		snapshot_init(&samples[i]);
		samples[i].host.ticks_per_s = 100;
		samples[i].at.steady_ns = i * NS_PER_S;
		section_set(paging, section_add_row(paging), PAGING_OOM_KILLS, i);
		paging->collected = true;
	}
	section_set(processes, section_add_row(processes), TASK_PID, 7);
	section_set_substring(processes, 0, TASK_CGROUP, "/app", strlen("/app"));
	section_set(victims, section_add_row(victims), VICTIM_PID, 7);
	victims->collected = true;
	delta_between(&delta, &samples[0], &samples[1]);
	assert_non_null(section_text(&delta.sections[SECTION_VICTIM], 0, VICTIM_CGROUP));
	assert_string_equal(section_string(&delta.sections[SECTION_VICTIM], 0, VICTIM_CGROUP),
			    "/app");
	delta_free(&delta);
	snapshot_free(&samples[0]);
	snapshot_free(&samples[1]);
}

enum flusher {
	BY_FOLDER,
	BY_FLAG,
	BY_MAPPING,
	FLUSHER_COUNT,
};

static void flush_for_good(enum flusher how, int fd, const char *path)
{
	char *page = mmap(NULL, 1, PROT_WRITE, MAP_SHARED, fd, 0);
	int folder = open("/var/tmp", O_RDONLY);

	if (how != BY_FLAG)
		close_range(0, (unsigned)folder - 1, 0);
	for (;;) {
		if (how == BY_FOLDER) {
			unlink(path);
			close(creat(path, 0600));
			fsync(folder);
		} else if (how == BY_FLAG) {
			if (pwritev2(fd, &(struct iovec){ &how, 1 }, 1, 0, RWF_DSYNC) < 0)
				_exit(1);
		} else {
			++*page;
			msync(page, 1, MS_SYNC);
		}
	}
}

static bool is_caught_flushing(int pid)
{
	struct section uses = { .type = &section_types[SECTION_FILE_USE] };
	struct idset pids = { 0 };
	bool caught = false;

	idset_add(&pids, pid);
	for (int tries = 0; !caught && tries < 200; tries++) {
		section_truncate(&uses, 0);
		open_files_read(&(struct open_files_request){ .pids = &pids, .glances = 10 },
				&uses);
		for (size_t row = 0; row < uses.rows; row++)
			caught |= section_get(&uses, row, FILE_USE_FLUSHING) > 0;
	}
	section_free(&uses);
	idset_free(&pids);
	return caught;
}

TEST(each_way_to_ask_for_a_flush_is_seen)
{
	struct stat folder;

	if (geteuid() || stat("/var/tmp", &folder) != 0 || !major(folder.st_dev))
		skip();
	for (enum flusher how = 0; how < FLUSHER_COUNT; how++) {
		char path[] = "/var/tmp/usekit-XXXXXX";
		int fd = mkstemp(path);

		assert_int_equal(write(fd, "x", 1), 1);

		int pid = fork();

		if (pid == 0)
			flush_for_good(how, fd, path);
		assert_true(pid > 0);

		bool caught = is_caught_flushing(pid);

		kill(pid, SIGKILL);
		waitpid(pid, NULL, 0);
		close(fd);
		unlink(path);
		assert_int_equal(caught * FLUSHER_COUNT + how, FLUSHER_COUNT + how);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_container_gets_its_name_once_the_runtime_has_it),
		cmocka_unit_test(a_large_file_on_a_quiet_disk_does_not_take_the_io),
		cmocka_unit_test(
			a_victim_whose_cgroup_was_not_logged_has_that_of_the_sample_before),
		cmocka_unit_test(each_way_to_ask_for_a_flush_is_seen),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
