#include "space/callers.h"

enum unwind_result space_find_caller(struct space *space, const struct space_process *process,
				     struct unwinder *unwinder)
{
	uint64_t ip = unwinder->pc - !unwinder->exact, address = 0;
	struct binary *binary = space_binary_at(space, maps_find(&process->maps, ip), ip, &address);
	enum unwind_result result = unwind_step(unwinder, binary, address);

	return result == UNWIND_CALLER && !maps_find(&process->maps, unwinder->pc) ? UNWIND_FAILED
										   : result;
}
