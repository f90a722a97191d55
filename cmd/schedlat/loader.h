/* Puts kernel/probe.c into the kernel, where it lasts as long as this process's descriptors. */
#pragma once

#include "kernel/shared.h"
#include "schedlat.h"

struct probe {
	struct bpf_object *object;
	struct bpf_link *switches, *forks, *survey;
	size_t slot_count;
	struct probe_slot *slots;
	struct probe_counts *counts;
	int free_slots, long_waits; /* maps */
};

/* It gives up all capabilities once it has succeeded. */
bool probe_load(struct probe *probe, const struct schedlat *self, struct error *error);
void probe_unload(struct probe *probe);
