/* The table of formulas. The sources are paths in Linux, under tools/perf.
 *
 * The NMI watchdog may hold a counter. A group that needs that one too is let in and never counts,
 * so each group leaves one free. */
#include "recipes.h"

#define NEOVERSE_SOURCE "pmu-events/arch/arm64/arm/neoverse-n2-v2/metrics.json"
#define GENERIC_SOURCE NEOVERSE_SOURCE ", with generic events"

static const struct refusal sibling_unseen = {
	.reason = "slots that the core's other hardware thread took are counted as backend_bound",
	.remedy = "keep that thread idle, or count whole cores with -a or -a --per-core"
};

/* clang-format off */
#define INPUT(name_) { .name = (name_) }

/* Each is rounded to a 255th of the slots, so they are shares of their own sum. */
#define OF_INTEL_SLOTS \
	" / (topdown-retiring + topdown-bad-spec + topdown-fe-bound + topdown-be-bound)"
#define INTEL_INPUTS \
	INPUT("topdown-retiring"), INPUT("topdown-bad-spec"), INPUT("topdown-fe-bound"), \
		INPUT("topdown-be-bound")

#define INTEL_LEVEL_1 \
	{ "retiring",        "topdown-retiring" OF_INTEL_SLOTS }, \
	{ "bad_speculation", "topdown-bad-spec" OF_INTEL_SLOTS }, \
	{ "frontend_bound",  "topdown-fe-bound" OF_INTEL_SLOTS }, \
	{ "backend_bound",   "topdown-be-bound" OF_INTEL_SLOTS }

/* The kernel has no aliases for these. The names and codes are of the JSON files beside the source. */
#define ZEN_GROUPS(full_width, restart_terms) { \
	{ .inputs = { { "ls_not_halted_cyc",    "event=0x76" }, \
		      { "ex_ret_ops",           "event=0xc1" }, \
		      { "de_src_op_disp.all",   "event=0xaa,umask=0x07" }, \
		      { "no_ops_from_frontend", "event=0x1a0,umask=0x01" }, \
		      { "backend_stalls",       "event=0x1a0,umask=0x1e" } }, \
	  .formulas = { \
		{ "retiring",        "ex_ret_ops / (width * ls_not_halted_cyc)" }, \
		{ "bad_speculation", "(de_src_op_disp.all - ex_ret_ops) / (width * ls_not_halted_cyc)" }, \
		{ "frontend_bound",  "no_ops_from_frontend / (width * ls_not_halted_cyc)" }, \
		{ "backend_bound",   "backend_stalls / (width * ls_not_halted_cyc)" } } }, \
	{ .inputs = { { "ls_not_halted_cyc",    "event=0x76" }, \
		      { "smt_stalls",           "event=0x1a0,umask=0x60" }, \
		      { "cycles_without_ops",   "event=0x1a0,umask=0x01,cmask=" full_width }, \
		      { "ex_ret_ucode_ops",     "event=0x1c2" } }, \
	  .formulas = { \
		{ "smt_contention",   "smt_stalls / (width * ls_not_halted_cyc)" }, \
		{ "fetch_latency",    "cycles_without_ops / ls_not_halted_cyc" }, \
		{ "fetch_bandwidth",  "frontend_bound - fetch_latency" }, \
		{ "heavy_operations", "ex_ret_ucode_ops / (width * ls_not_halted_cyc)" }, \
		{ "light_operations", "retiring - heavy_operations" } } }, \
	{ .inputs = { { "ex_ret_brn_misp",      "event=0xc3" }, \
		      { "resyncs",              restart_terms }, \
		      { "load_not_complete",    "event=0xd6,umask=0xa2" }, \
		      { "not_complete",         "event=0xd6,umask=0x02" } }, \
	  .formulas = { \
		{ "branch_mispredicts", "bad_speculation * ex_ret_brn_misp / (ex_ret_brn_misp + resyncs)" }, \
		{ "machine_clears",     "bad_speculation - branch_mispredicts" }, \
		{ "memory_bound",       "backend_bound * load_not_complete / not_complete" }, \
		{ "core_bound",         "backend_bound - memory_bound" } } } }

#define ARM_USED_INPUTS INPUT("cpu_cycles"), INPUT("stall_slot"), INPUT("op_spec"), INPUT("op_retired")
#define ARM_STALL_INPUTS INPUT("cpu_cycles"), INPUT("stall_slot_frontend"), INPUT("stall_slot_backend")

const struct recipe recipes[] = {
	{ .set = SET_TOPDOWN,
	  .cpus = "Intel from Sapphire Rapids and Alder Lake's P-cores",
	  .source = "Documentation/topdown.txt",
	  .indivisible = true,
	  .groups = {
	{ .inputs = { INPUT("slots"), INTEL_INPUTS, INPUT("topdown-heavy-ops"),
		      INPUT("topdown-br-mispredict"), INPUT("topdown-fetch-lat"), INPUT("topdown-mem-bound") },
	  .formulas = {
		INTEL_LEVEL_1,
		{ "heavy_operations",   "topdown-heavy-ops" OF_INTEL_SLOTS },
		{ "light_operations",   "retiring - heavy_operations" },
		{ "branch_mispredicts", "topdown-br-mispredict" OF_INTEL_SLOTS },
		{ "machine_clears",     "bad_speculation - branch_mispredicts" },
		{ "fetch_latency",      "topdown-fetch-lat" OF_INTEL_SLOTS },
		{ "fetch_bandwidth",    "frontend_bound - fetch_latency" },
		{ "memory_bound",       "topdown-mem-bound" OF_INTEL_SLOTS },
		{ "core_bound",         "backend_bound - memory_bound" } } } } },

	{ .set = SET_TOPDOWN,
	  .cpus = "Intel from Ice Lake",
	  .source = "Documentation/topdown.txt",
	  .indivisible = true,
	  .groups = { { .inputs = { INPUT("slots"), INTEL_INPUTS }, .formulas = { INTEL_LEVEL_1 } } } },

	{ .set = SET_TOPDOWN,
	  .cpus = "Intel's E-cores",
	  .source = "Documentation/topdown.txt, for the events of the same names",
	  .groups = { { .inputs = { INTEL_INPUTS }, .formulas = { INTEL_LEVEL_1 } } } },

	/* With SMT, the kernel's events give each thread half of the core's slots, which is right only in
	 * the sum over a core. These are its events without SMT, whose scale is twice as large. */
	{ .set = SET_TOPDOWN,
	  .cpus = "Intel from Sandy Bridge, one hardware thread",
	  .source = "util/stat-shadow.c, in commit 239bd47f8355",
	  .for_siblings = true,
	  .caveat = &sibling_unseen,
	  .groups = {
	{ .inputs = { { "half-of-slots", "topdown-total-slots,any=0" },
		      INPUT("topdown-slots-retired"), INPUT("topdown-slots-issued"),
		      { "half-of-recovery", "topdown-recovery-bubbles,any=0" } },
	  .formulas = {
		{ "retiring",        "topdown-slots-retired / (2 * half-of-slots)" },
		{ "bad_speculation", "(topdown-slots-issued - topdown-slots-retired + 2 * half-of-recovery)"
				     " / (2 * half-of-slots)" } } },
	{ .inputs = { { "half-of-slots", "topdown-total-slots,any=0" }, INPUT("topdown-fetch-bubbles") },
	  .formulas = {
		{ "frontend_bound",  "topdown-fetch-bubbles / (2 * half-of-slots)" },
		{ "backend_bound",   "1 - retiring - bad_speculation - frontend_bound" } } } } },

	{ .set = SET_TOPDOWN,
	  .cpus = "Intel from Sandy Bridge",
	  .source = "util/stat-shadow.c, in commit 239bd47f8355",
	  .groups = {
	{ .inputs = { INPUT("topdown-total-slots"), INPUT("topdown-slots-retired"),
		      INPUT("topdown-slots-issued"), INPUT("topdown-recovery-bubbles") },
	  .formulas = {
		{ "retiring",        "topdown-slots-retired / topdown-total-slots" },
		{ "bad_speculation", "(topdown-slots-issued - topdown-slots-retired + topdown-recovery-bubbles)"
				     " / topdown-total-slots" } } },
	{ .inputs = { INPUT("topdown-total-slots"), INPUT("topdown-fetch-bubbles") },
	  .formulas = {
		{ "frontend_bound",  "topdown-fetch-bubbles / topdown-total-slots" },
		{ "backend_bound",   "1 - retiring - bad_speculation - frontend_bound" } } } } },

	/* The models are those of pmu-events/arch/x86/mapfile.csv. The rest of family 25 is Zen 3. */
	{ .set = SET_TOPDOWN,
	  .cpus = "AMD Zen 4",
	  .source = "pmu-events/arch/x86/amdzen4/pipeline.json",
	  .model = "AuthenticAMD-25-[!0245]?",
	  .width = 6,
	  .groups = ZEN_GROUPS("6", "event=0x96") },

	{ .set = SET_TOPDOWN,
	  .cpus = "AMD Zen 5 and 6",
	  .source = "pmu-events/arch/x86/amdzen[56]/pipeline.json",
	  .model = "AuthenticAMD-26-*",
	  .width = 8,
	  .groups = ZEN_GROUPS("8", "event=0x9f,umask=0x01") },

	/* By an erratum, stall_slot and stall_slot_frontend count one too many in every cycle. */
	{ .set = SET_TOPDOWN,
	  .cpus = "Arm Neoverse N2 before r0p3",
	  .source = NEOVERSE_SOURCE,
	  .model = "410fd49[0-2]",
	  .width = WIDTH_FROM_PMU,
	  .groups = {
	{ .inputs = { ARM_USED_INPUTS, INPUT("br_mis_pred") },
	  .formulas = {
		{ "retiring",        "op_retired / op_spec * (1 - (stall_slot - cpu_cycles) / (width * cpu_cycles))" },
		{ "bad_speculation", "1 - (stall_slot - cpu_cycles) / (width * cpu_cycles) - retiring"
				     " + 4 * br_mis_pred / cpu_cycles" } } },
	{ .inputs = { ARM_STALL_INPUTS, INPUT("br_mis_pred") },
	  .formulas = {
		{ "frontend_bound",  "((stall_slot_frontend - cpu_cycles) / width - br_mis_pred) / cpu_cycles" },
		{ "backend_bound",   "(stall_slot_backend / width - 3 * br_mis_pred) / cpu_cycles" } } } } },

	{ .set = SET_TOPDOWN,
	  .cpus = "Arm Neoverse N2 and V2",
	  .source = NEOVERSE_SOURCE,
	  .model = "41?fd4[9f]?",
	  .width = WIDTH_FROM_PMU,
	  .groups = {
	{ .inputs = { ARM_USED_INPUTS, INPUT("br_mis_pred") },
	  .formulas = {
		{ "retiring",        "op_retired / op_spec * (1 - stall_slot / (width * cpu_cycles))" },
		{ "bad_speculation", "1 - stall_slot / (width * cpu_cycles) - retiring"
				     " + 4 * br_mis_pred / cpu_cycles" } } },
	{ .inputs = { ARM_STALL_INPUTS, INPUT("br_mis_pred") },
	  .formulas = {
		{ "frontend_bound",  "(stall_slot_frontend / width - br_mis_pred) / cpu_cycles" },
		{ "backend_bound",   "(stall_slot_backend / width - 3 * br_mis_pred) / cpu_cycles" } } } } },

	{ .set = SET_TOPDOWN,
	  .cpus = "arm64 with stall_slot events",
	  .source = "pmu-events/arch/arm64/sbsa.json",
	  .width = WIDTH_FROM_PMU,
	  .groups = {
	{ .inputs = { ARM_USED_INPUTS },
	  .formulas = {
		{ "retiring",        "op_retired / op_spec * (1 - stall_slot / (width * cpu_cycles))" },
		{ "bad_speculation", "1 - stall_slot / (width * cpu_cycles) - retiring" } } },
	{ .inputs = { ARM_STALL_INPUTS },
	  .formulas = {
		{ "frontend_bound",  "stall_slot_frontend / (width * cpu_cycles)" },
		{ "backend_bound",   "stall_slot_backend / (width * cpu_cycles)" } } } } },

	{ .set = SET_TOPDOWN,
	  .cpus = "any CPU",
	  .source = GENERIC_SOURCE,
	  .groups = {
	{ .inputs = { INPUT("cycles"), INPUT("stalled-cycles-frontend"), INPUT("stalled-cycles-backend") },
	  .formulas = {
		{ "retiring", NULL }, { "bad_speculation", NULL },
		{ "frontend_bound", NULL }, { "backend_bound", NULL },
		{ "frontend_stalled", "stalled-cycles-frontend / cycles" },
		{ "backend_stalled",  "stalled-cycles-backend / cycles" } } } } },

	{ .set = SET_IPC,
	  .cpus = "any CPU",
	  .source = GENERIC_SOURCE,
	  .groups = {
	{ .inputs = { INPUT("cycles"), INPUT("instructions") },
	  .formulas = { { "ipc", "instructions / cycles" } } } } },

	{ .set = SET_CACHE,
	  .cpus = "any CPU",
	  .source = GENERIC_SOURCE,
	  .groups = {
	{ .inputs = { INPUT("cache-references"), INPUT("cache-misses") },
	  .formulas = { { "cache_miss_rate", "cache-misses / cache-references" } } },
	{ .inputs = { INPUT("L1-dcache-loads"), INPUT("L1-dcache-load-misses") },
	  .formulas = { { "l1d_miss_rate", "L1-dcache-load-misses / L1-dcache-loads" } } },
	{ .inputs = { INPUT("LLC-loads"), INPUT("LLC-load-misses") },
	  .formulas = { { "llc_miss_rate", "LLC-load-misses / LLC-loads" } } } } },

	{ .set = SET_BRANCH,
	  .cpus = "any CPU",
	  .source = GENERIC_SOURCE,
	  .groups = {
	{ .inputs = { INPUT("instructions"), INPUT("branches"), INPUT("branch-misses") },
	  .formulas = {
		{ "branch_miss_rate", "branch-misses / branches" },
		{ "branch_mpki",      "1000 * branch-misses / instructions" } } } } },

	/* What Intel counts as iTLB-loads are hits in the second level, if anything, so misses are set
	 * against instructions only. */
	{ .set = SET_TLB,
	  .cpus = "any CPU",
	  .source = GENERIC_SOURCE,
	  .groups = {
	{ .inputs = { INPUT("instructions"), INPUT("dTLB-loads"), INPUT("dTLB-load-misses"),
		      INPUT("iTLB-load-misses") },
	  .formulas = {
		{ "dtlb_miss_rate", "dTLB-load-misses / dTLB-loads" },
		{ "dtlb_mpki",      "1000 * dTLB-load-misses / instructions" },
		{ "itlb_mpki",      "1000 * iTLB-load-misses / instructions" } } } } },

	{ 0 },
};
/* clang-format on */
