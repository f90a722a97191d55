#include "symbol/frames.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <gelf.h>
#include <stdlib.h>

#include "base/spread.h"

#define MAX_FRAME_OPS 128
#define LEAST_CACHE_BITS 8
#define MOST_CACHE_BITS 16
/* The dynamic linker's entry has no call frame information, and makes its calls within this. */
#define ENTRY_BYTES 96

struct cached_rules {
	uint64_t address; /* plus 1 */
	const struct frame_rules *rules;
};

/* Most samples repeat known addresses, and a binary's many addresses share a few hundred sets of
 * rules. A new address replaces whatever is in its place in the cache. */
struct frames {
	Dwarf_CFI *eh_frame;
	bool has_debug_frame;
	uint64_t entry;
	struct cached_rules *cache;
	int cache_bits;
	size_t misses; /* since the cache last grew */
	struct intern contents;
	LIST(struct frame_rules *) distinct;
};

union rules_draft {
	struct frame_rules rules;
	char room[sizeof(struct frame_rules) + MAX_FRAME_OPS * sizeof(struct operation)];
};

static size_t keep_expression(struct frame_rules *rules, size_t used, uint8_t *length,
			      const Dwarf_Op *ops, size_t count)
{
	*length = count <= MAX_RULE_OPS && used + count <= MAX_FRAME_OPS ? (uint8_t)count : 0;
	for (size_t i = 0; i < *length; i++)
		rules->operations[used + i] = (struct operation){ .atom = ops[i].atom,
								  .first = ops[i].number,
								  .second = ops[i].number2 };
	return used + *length;
}

/* Whether a register lies at a fixed distance from the frame's address. */
static bool is_slot(const Dwarf_Op *ops, size_t count, int32_t *slot)
{
	*slot = count == 2 ? (int32_t)ops[1].number : 0;
	return ops[0].atom == DW_OP_call_frame_cfa &&
	       (count == 1 || (count == 2 && ops[1].atom == DW_OP_plus_uconst));
}

/* Returns how many operations the rules need. */
static size_t digest(const struct architecture *architecture, Dwarf_Frame *frame,
		     struct frame_rules *rules)
{
	Dwarf_Op room[3], *ops = NULL;
	size_t count = 0;

	dwarf_frame_cfa(frame, &ops, &count);

	size_t used = keep_expression(rules, 0, &rules->lengths[UNWIND_REGISTERS], ops, count);

	if (count == 1 && ops->atom == DW_OP_bregx && ops->number < UNWIND_REGISTERS) {
		rules->base = (int)ops->number;
		rules->offset = (int64_t)ops->number2;
	} else {
		rules->kind = FRAME_COMPUTED;
	}
	for (uint64_t left = architecture->preserved; left; left &= left - 1) {
		int number = __builtin_ctzll(left);

		if (dwarf_frame_register(frame, number, room, &ops, &count) != 0)
			continue;
		if (!count && ops && number == architecture->return_address) {
			rules->kind = FRAME_OUTERMOST;
			return 0;
		}
		if (!count)
			continue;
		rules->saved |= BIT(number);
		if (!is_slot(ops, count, &rules->slots[number]))
			rules->kind = FRAME_COMPUTED;
		used = keep_expression(rules, used, &rules->lengths[number], ops, count);
	}
	return rules->kind == FRAME_COMPUTED ? used : 0;
}

/* Go has a frame's size at each instruction. On x86-64 the return address lies above that, over the
 * saved frame pointer; on arm64 it lies at the bottom, with the frame pointer just below. */
static bool digest_go(const struct architecture *architecture, struct binary *binary,
		      uint64_t address, struct frame_rules *rules)
{
	int fp = architecture->frame_pointer, ra = architecture->return_address;
	struct go_frame frame;

	if (!go_frame_at(binary, address, &frame))
		return false;
	rules->kind = frame.outermost	     ? FRAME_OUTERMOST
		      : frame.switches_stack ? FRAME_OTHER_STACK
					     : FRAME_PLAIN;
	rules->base = architecture->stack_pointer;
	rules->offset = (int64_t)frame.bytes + (architecture->has_link_register ? 0 : 8);
	rules->saved = frame.bytes ? BIT(fp) | BIT(ra) : 0;
	rules->saved |= architecture->has_link_register ? 0 : BIT(ra);
	rules->slots[ra] = architecture->has_link_register ? -frame.bytes : -8;
	rules->slots[fp] = rules->slots[ra] - 8;
	return true;
}

/* arm64's vDSO and musl describe no such frame, so it is known by its code. `address` is one before
 * where the handler returns to. */
static bool is_signal_return(const struct architecture *architecture, const struct binary *binary,
			     uint64_t address)
{
	struct cursor code = binary_bytes(binary, address + 1, architecture->signal_return_bytes);

	return cursor_left(&code) == architecture->signal_return_bytes &&
	       memcmp(code.at, architecture->signal_return, cursor_left(&code)) == 0;
}

/* `signal_return` ends in the system call instruction, so its tail is the pattern. */
bool frames_follows_system_call(const struct architecture *architecture,
				const struct binary *binary, uint64_t address)
{
	size_t bytes = architecture->system_call_bytes;
	struct cursor code = binary_bytes(binary, address - bytes, bytes);

	return cursor_left(&code) == bytes &&
	       memcmp(code.at,
		      architecture->signal_return + architecture->signal_return_bytes - bytes,
		      bytes) == 0;
}

static const struct frame_rules *share(struct frames *frames, const struct frame_rules *rules,
				       size_t operations)
{
	size_t bytes = sizeof(*rules) + operations * sizeof(struct operation),
	       number = intern_add(&frames->contents, rules, bytes);

	if (number == frames->distinct.count)
		*LIST_ADD(&frames->distinct) = memcpy(mem_alloc(1, bytes), rules, bytes);
	return frames->distinct.items[number];
}

/* NULL if there is none; the caller frees it. Opening the DWARF inflates all of it, so that is the
 * last resort. */
static Dwarf_Frame *find_frame(struct binary *binary, uint64_t address)
{
	Dwarf_Frame *frame = NULL;

	if (dwarf_cfi_addrframe(binary->frames->eh_frame, address, &frame) == 0 ||
	    (binary->frames->has_debug_frame &&
	     dwarf_cfi_addrframe(dwarf_getcfi(binary_dwarf(binary)), address, &frame) == 0))
		return frame;
	return NULL;
}

static const struct frame_rules *work_out(const struct architecture *architecture,
					  struct binary *binary, uint64_t address)
{
	struct frames *frames = binary->frames;
	union rules_draft draft;
	struct frame_rules *rules = memset(&draft, 0, sizeof(draft.rules));

	if (digest_go(architecture, binary, address, rules))
		return share(frames, rules, 0);

	Dwarf_Frame *frame = find_frame(binary, address);
	bool signal = !frame;
	size_t operations = 0;

	if (frame)
		dwarf_frame_info(frame, NULL, NULL, &signal);
	/* The C library describes no frame around clone's system call, where two threads go on. An
	 * excerpt has no code to tell that by, but the rules just before are right for it. */
	else
		frame = find_frame(binary, address - architecture->system_call_bytes - 1);
	if (signal && is_signal_return(architecture, binary, address))
		rules->kind = FRAME_SIGNAL;
	else if (frame)
		operations = digest(architecture, frame, rules);
	else if (frames->entry && address - frames->entry < ENTRY_BYTES)
		rules->kind = FRAME_OUTERMOST;
	else
		return NULL;
	free(frame);
	return share(frames, rules, operations);
}

static struct cached_rules *place_of(const struct frames *frames, uint64_t address)
{
	return &frames->cache[spread(address, frames->cache_bits)];
}

static void grow_cache(struct frames *frames)
{
	struct cached_rules *old = frames->cache;
	size_t count = old ? (size_t)1 << frames->cache_bits : 0;

	frames->cache_bits = old ? frames->cache_bits + 2 : LEAST_CACHE_BITS;
	frames->cache = mem_alloc((size_t)1 << frames->cache_bits, sizeof(*old));
	frames->misses = 0;
	for (size_t i = 0; i < count; i++)
		if (old[i].address)
			*place_of(frames, old[i].address - 1) = old[i];
	free(old);
}

/* libdw misses the index of .eh_frame if its section comes after that, as gold has it, and then
 * reads every entry. Without names for the sections, it goes by the segment that has the index. */
static Dwarf_CFI *open_eh_frame(const struct binary *binary)
{
	uint64_t entries = 0, index = 0;
	GElf_Ehdr header;

	binary_section(binary, ".eh_frame", &entries);
	binary_section(binary, ".eh_frame_hdr", &index);
	if (index <= entries || !gelf_getehdr(binary->code, &header))
		return dwarf_getcfi_elf(binary->code);

	GElf_Ehdr nameless = header;

	nameless.e_shstrndx = SHN_UNDEF;
	gelf_update_ehdr(binary->code, &nameless);

	Dwarf_CFI *frames = dwarf_getcfi_elf(binary->code);

	gelf_update_ehdr(binary->code, &header);
	return frames;
}

static struct frames *frames_open(const struct binary *binary)
{
	struct frames *frames = mem_alloc(1, sizeof(*frames));
	GElf_Ehdr header;

	frames->eh_frame = open_eh_frame(binary);
	frames->has_debug_frame = binary_has_section(binary, ".debug_frame") && !binary->go;
	frames->entry = gelf_getehdr(binary->code, &header) ? header.e_entry : 0;
	grow_cache(frames);
	return frames;
}

const struct frame_rules *frames_at(const struct architecture *architecture, struct binary *binary,
				    uint64_t address)
{
	struct frames *frames = binary->frames =
		binary->frames ? binary->frames : frames_open(binary);
	struct cached_rules *cached = place_of(frames, address);

	if (cached->address == address + 1)
		return cached->rules;

	const struct frame_rules *rules = work_out(architecture, binary, address);

	*cached = (struct cached_rules){ .address = address + 1, .rules = rules };
	if (++frames->misses >> (frames->cache_bits - 2) && frames->cache_bits < MOST_CACHE_BITS)
		grow_cache(frames);
	return rules;
}

void frames_free(struct frames *frames)
{
	if (!frames)
		return;
	LIST_EACH(rules, &frames->distinct)
		free(*rules);
	free(frames->distinct.items);
	intern_free(&frames->contents);
	dwarf_cfi_end(frames->eh_frame);
	free(frames->cache);
	free(frames);
}
