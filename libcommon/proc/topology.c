/* Where each online CPU sits, and how fast it runs. */
#include "proc/topology.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "proc/reader.h"

#define CPU_FOLDER "sys/devices/system/cpu/cpu%d"

static int64_t read_cpu_number(int root, int cpu, const char *file)
{
	char path[128];

	snprintf(path, sizeof(path), CPU_FOLDER "/%s", cpu, file);
	return file_read_number(root, path);
}

static void note_node(void *context, const char *name, uint64_t inode)
{
	(void)inode;
	if (scan_prefix(&name, "node") && scan_is_digit(*name))
		*(int64_t *)context = scan_whole_number(name);
}

struct node_search {
	int root;
	struct section *section;
	struct buf text;
};

/* For trees that were copied without their links, which is how a CPU names its node. */
static void claim_node_cpus(void *context, const char *name, uint64_t inode)
{
	struct node_search *search = context;
	struct idset cpus = { 0 };
	int64_t node = GAP;

	note_node(&node, name, inode);
	if (node == GAP)
		return;

	char *path = mem_format("sys/devices/system/node/%s/cpulist", name);
	const char *list = file_read(search->root, path, &search->text);

	if (list && idset_scan(&cpus, list, IDSET_MAX_CPU)) {
		IDSET_EACH(cpu, &cpus) {
			size_t row = section_find(search->section, cpu);

			if (row != NO_ROW)
				section_set(search->section, row, TOPOLOGY_NODE, node);
		}
	}
	idset_free(&cpus);
	free(path);
}

static int64_t known_if_not_negative(int64_t id)
{
	return id < 0 ? GAP : id;
}

struct cpu_place topology_place(int root, int cpu)
{
	struct cpu_place place = {
		.core = known_if_not_negative(read_cpu_number(root, cpu, "topology/core_id")),
		.socket = known_if_not_negative(
			read_cpu_number(root, cpu, "topology/physical_package_id")),
		.die = known_if_not_negative(read_cpu_number(root, cpu, "topology/die_id")),
		.node = GAP,
	};
	char folder[64];

	snprintf(folder, sizeof(folder), CPU_FOLDER, cpu);
	file_list(root, folder, note_node, &place.node);
	return place;
}

bool read_topology(struct proc *proc, struct section *section)
{
	const struct section *cpus = &proc->now->sections[SECTION_CPU];
	const struct section *before = &proc->before->sections[SECTION_TOPOLOGY];
	struct node_search search = { .root = proc->root, .section = section };
	bool nodes_missing = false;

	for (size_t i = 0; i < cpus->rows; i++) {
		int64_t cpu = section_get(cpus, i, CPU_ID);
		size_t known = section_find(before, cpu);

		/* A CPU stays where it is for as long as it is online. */
		if (known != NO_ROW && !snapshot_restarted(proc->before, proc->now)) {
			section_copy_row(section, before, known);
			continue;
		}

		struct cpu_place place = topology_place(proc->root, (int)cpu);
		size_t row = section_add_row(section);

		section_set(section, row, TOPOLOGY_CPU, cpu);
		section_set(section, row, TOPOLOGY_CORE, place.core);
		section_set(section, row, TOPOLOGY_SOCKET, place.socket);
		section_set(section, row, TOPOLOGY_NODE, place.node);
		nodes_missing |= place.node == GAP;
	}
	if (nodes_missing)
		file_list(proc->root, "sys/devices/system/node", claim_node_cpus, &search);
	buf_free(&search.text);
	return cpus->rows > 0;
}

static void add_frequency(struct section *section, int64_t cpu, int64_t khz)
{
	if (cpu == GAP || khz <= 0)
		return;

	size_t row = section_add_row(section);

	section_set(section, row, FREQUENCY_CPU, cpu);
	section_set(section, row, FREQUENCY_KHZ, khz);
}

/* Virtual machines have no cpufreq, but on x86 they have this. */
static void read_cpuinfo(struct proc *proc, struct section *section)
{
	int64_t cpu = GAP;

	for (const char *p = reader_text(proc, "proc/cpuinfo"); p && *p; p = scan_next_line(p)) {
		if (scan_prefix(&p, "processor") && scan_prefix(&p, ":"))
			cpu = scan_number(&p);
		else if (scan_prefix(&p, "cpu MHz") && scan_prefix(&p, ":"))
			add_frequency(section, cpu, scan_fixed(&p, 3));
	}
}

bool read_frequency(struct proc *proc, struct section *section)
{
	const struct section *cpus = &proc->now->sections[SECTION_CPU];

	for (size_t i = 0; i < cpus->rows; i++) {
		int64_t cpu = section_get(cpus, i, CPU_ID);

		add_frequency(section, cpu,
			      read_cpu_number(proc->root, (int)cpu, "cpufreq/scaling_cur_freq"));
	}
	if (!section->rows)
		read_cpuinfo(proc, section);
	return section->rows > 0;
}

void topology_read_cpus(const char *path, struct idset *cpus)
{
	struct buf text = { 0 };

	if (!file_read_record(AT_FDCWD, path, &text) || !idset_scan(cpus, text.data, IDSET_MAX_CPU))
		for (long cpu = sysconf(_SC_NPROCESSORS_ONLN); cpu-- > 0;)
			idset_add(cpus, (int)cpu);
	buf_free(&text);
}

void topology_online_cpus(struct idset *cpus)
{
	topology_read_cpus("/sys/devices/system/cpu/online", cpus);
}

struct cpuinfo topology_cpuinfo(const char *root)
{
	struct cpuinfo info = { .text = "" };
	char *path = mem_format("%s/proc/cpuinfo", root);
	int fd = file_open(AT_FDCWD, path);

	if (fd >= 0 && read(fd, info.text, sizeof(info.text) - 1) < 0)
		info.text[0] = '\0';
	file_close(&fd);
	free(path);
	return info;
}

const char *topology_cpuinfo_value(const struct cpuinfo *info, const char *key)
{
	const char *value = scan_find_key(info->text, key);

	return scan_prefix(&value, ":") ? scan_blanks(value) : "";
}
