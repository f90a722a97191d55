/* shelve DIR START_S STEP_S COUNT CPUS HOST: fills an archive as if sysrec --profile had run on so
 * many busy CPUs. Each sample's stack is main, then turnN for the Nth interval modulo 4, then a
 * few calls at random. Every fourth sample is of the process "web", and the rest are of "db". */
#include "profile/shelver.h"

#include "../workloads/work.h"

#define HZ 19
#define FUNCTIONS 400

static uint32_t draw(uint32_t limit)
{
	static uint64_t seed = 1;

	seed = seed * 6364136223846793005U + 1442695040888963407U;
	return (uint32_t)(seed >> 33) % limit;
}

static uint32_t frame_named(struct profile *profile, char *name)
{
	uint32_t object = profile_object(profile, "/usr/bin/made-up", NULL, OBJECT_NATIVE, NULL);
	uint32_t function = profile_function(profile, object, name);

	free(name);
	return profile_frame(profile, &(struct profile_frame){ .function = function });
}

/* Each function calls three others, the first most often. */
static uint32_t descend(struct profile *profile, const uint32_t *frames, uint32_t stack)
{
	for (uint32_t depth = 2 + draw(7), function = 0; depth; depth--) {
		function = (function * 7 + 1 + (draw(4) ? 0 : 1 + draw(2))) % FUNCTIONS;
		stack = profile_push(profile, stack, frames[function]);
	}
	return stack;
}

int main(int argc, char **argv)
{
	must(argc == 7);

	struct profile profile = { 0 };
	struct shelver shelver = { .folder = argv[1], .host = argv[6], .profile = &profile };
	struct sample samples[2] = { { .pid = 10, .tid = 11, .count = 1 },
				     { .pid = 20, .tid = 20, .count = 1 } };
	int64_t step_ns = argument(argc, argv, 3) * NS_PER_S;
	uint32_t frames[FUNCTIONS];
	struct error error;
	int claim = folder_claim(argv[1], ARCHIVE_PROFILE, &error);
	bool ok = claim >= 0;

	profile_init(&profile);
	samples[0].comm = profile_string(&profile, "web");
	samples[0].cgroup = profile_string(&profile, "/system.slice/web.service");
	samples[1].comm = profile_string(&profile, "db");
	samples[1].cgroup = profile_string(&profile, "/system.slice/db.service/main");
	for (int i = 0; i < FUNCTIONS; i++)
		frames[i] = frame_named(&profile, mem_format("function%d", i));

	uint32_t root =
		profile_push(&profile, PROFILE_NONE, frame_named(&profile, mem_string("main")));

	for (long i = 0; ok && i < argument(argc, argv, 4); i++) {
		uint32_t turn = profile_push(&profile, root,
					     frame_named(&profile, mem_format("turn%ld", i % 4)));
		int64_t steady_ns = (i + 1) * step_ns;

		for (long left = HZ * argument(argc, argv, 3) * argument(argc, argv, 5); left;
		     left--) {
			struct sample *sample = &samples[left % 4 != 0];

			sample->stack = descend(&profile, frames, turn);
			shelver_add(&shelver, sample);
		}
		ok = shelver_end_interval(
			&shelver,
			(struct stored_interval){
				.end = { .wall_ns = argument(argc, argv, 2) * NS_PER_S + steady_ns,
					 .steady_ns = steady_ns },
				.length_ns = step_ns,
				.period_ns = NS_PER_S / HZ },
			&error);
	}
	ok &= shelver_close(&shelver, &error);
	if (!ok)
		error_print(&error);
	profile_free(&profile);
	return !ok;
}
