#include "symbol/unwind.h"

#include <dwarf.h>

#define PC (-1)
#define NONE (-2)
/* An address further off than this is no part of the same stack. */
#define MAX_STACK_BYTES (8 << 20)
#define CODE(bytes) .signal_return = (bytes), .signal_return_bytes = sizeof(bytes) - 1

static const struct architecture architectures[] = {
	{ .name = "x86_64",
	  .numbers = { 0,    3,	   2,	 1,    4,    5,	   6,	 7,    PC,   NONE, NONE,
		       NONE, NONE, NONE, NONE, NONE, 8,	   9,	 10,   11,   12,   13,
		       14,   15,   NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE },
	  .stack_pointer = 7,
	  .frame_pointer = 6,
	  .return_address = 16,
	  .preserved = BIT(3) | BIT(6) | BIT(12) | BIT(13) | BIT(14) | BIT(15) | BIT(16),
	  .code_mask = UINT64_MAX,
	  CODE("\x48\xc7\xc0\x0f\x00\x00\x00\x0f\x05"), /* mov $15,%rax; syscall */
	  .signal_registers_at = 40,
	  .system_call_bytes = 2,
	  .signal_numbers = { 8, 9, 10, 11, 12, 13, 14, 15, 5, 4, 6, 3, 1, 0, 2, 7, PC } },
	{ .name = "aarch64",
	  .numbers = { 0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15, 16,
		       17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, PC },
	  .stack_pointer = 31,
	  .frame_pointer = 29,
	  .return_address = 30,
	  .preserved = BIT(31) - BIT(19),
	  .code_mask = BIT(48) - 1,
	  .has_link_register = true,
	  CODE("\x68\x11\x80\xd2\x01\x00\x00\xd4"), /* mov x8,#139; svc #0 */
	  .signal_registers_at = 312,
	  .system_call_bytes = 4,
	  .signal_numbers = { 0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15, 16,
			      17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, PC } },
};

bool unwind_start(struct unwinder *unwinder, const char *machine, uint64_t mask,
		  struct cursor values, struct cursor stack)
{
	*unwinder = (struct unwinder){ .exact = true, .stack = stack };
	for (size_t i = 0; i < ARRAY_LEN(architectures); i++)
		if (strcmp(architectures[i].name, machine) == 0)
			unwinder->architecture = &architectures[i];
	if (!unwinder->architecture)
		return false;
	for (int bit = 0; bit < UNWIND_REGISTERS; bit++) {
		int number = mask & BIT(bit)
				     ? unwinder->architecture->numbers[bit]
				     : NONE; /* NOLINT(bugprone-signed-char-misuse,cert-str34-c) */
		uint64_t value = mask & BIT(bit) ? cursor_u64(&values) : 0;

		if (number == PC) {
			unwinder->pc = value;
		} else if (number != NONE) {
			unwinder->registers[number] = value;
			unwinder->known |= BIT(number);
		}
	}
	unwinder->stack_start = unwinder->registers[unwinder->architecture->stack_pointer];
	return !values.failed && unwinder->pc;
}

void unwind_start_at(struct unwinder *unwinder, uint64_t pc, uint64_t stack_pointer,
		     uint64_t frame_pointer, uint64_t link, struct cursor stack)
{
	unwind_start(unwinder, UNWIND_OWN_MACHINE, 0, cursor_over("", 0), stack);

	const struct architecture *own = unwinder->architecture;

	if (!own)
		return;
	unwinder->pc = pc;
	unwinder->stack_start = unwinder->registers[own->stack_pointer] = stack_pointer;
	unwinder->registers[own->frame_pointer] = frame_pointer;
	unwinder->registers[own->return_address] = link;
	unwinder->known = BIT(own->stack_pointer) | BIT(own->frame_pointer) |
			  (own->has_link_register ? BIT(own->return_address) : 0);
}

static inline bool load(struct unwinder *unwinder, uint64_t address, uint64_t *value)
{
	uint64_t offset = address - unwinder->stack_start, bytes = cursor_left(&unwinder->stack);

	if (offset >= bytes || bytes - offset < sizeof(*value)) {
		unwinder->past_the_copy |= offset < MAX_STACK_BYTES;
		return false;
	}
	memcpy(value, unwinder->stack.at + offset, sizeof(*value));
	*value = unwinder->stack.swapped ? bswap_64(*value) : *value;
	return true;
}

static bool get_register(const struct unwinder *unwinder, uint64_t number, uint64_t *value)
{
	bool is_pc = number == 16 && unwinder->architecture->return_address == 16;

	if (!is_pc && (number >= UNWIND_REGISTERS || !(unwinder->known & BIT(number))))
		return false;
	*value = is_pc ? unwinder->pc : unwinder->registers[number];
	return true;
}

static bool combine(uint64_t atom, uint64_t *left, uint64_t right)
{
	switch (atom) {
	case DW_OP_plus:
		*left += right;
		return true;
	case DW_OP_minus:
		*left -= right;
		return true;
	case DW_OP_and:
		*left &= right;
		return true;
	case DW_OP_shl:
		*left <<= right % 64;
		return true;
	case DW_OP_ge:
		*left = (int64_t)*left >= (int64_t)right;
		return true;
	default:
		return false;
	}
}

/* The operations that compilers and the C library use for frames. */
static bool evaluate(struct unwinder *unwinder, const struct operation *op, size_t count,
		     uint64_t frame, uint64_t *result, bool *is_value)
{
	uint64_t stack[MAX_RULE_OPS + 1], *top = stack;
	bool ok = true;

	*is_value = false;
	*top = 0;
	for (const struct operation *end = op + count; ok && op < end; op++) {
		uint64_t atom = op->atom;

		if (atom == DW_OP_call_frame_cfa) {
			*++top = frame;
		} else if (atom == DW_OP_plus_uconst) {
			*top += op->first;
		} else if (atom == DW_OP_bregx || (atom >= DW_OP_breg0 && atom <= DW_OP_breg31)) {
			ok = get_register(unwinder,
					  atom == DW_OP_bregx ? op->first : atom - DW_OP_breg0,
					  ++top);
			*top = ok ? *top + (atom == DW_OP_bregx ? op->second : op->first) : 0;
		} else if (atom == DW_OP_regx) {
			*++top = 0;
			ok = *is_value = get_register(unwinder, op->first, top);
		} else if (atom >= DW_OP_lit0 && atom <= DW_OP_lit31) {
			*++top = atom - DW_OP_lit0;
		} else if (atom >= DW_OP_const1u && atom <= DW_OP_consts) {
			*++top = op->first;
		} else if (atom == DW_OP_deref) {
			ok = load(unwinder, *top, top);
		} else if (atom == DW_OP_stack_value) {
			*is_value = true;
		} else if ((ok = top > stack + 1)) {
			top--;
			ok = combine(atom, top, top[1]);
		}
	}
	*result = *top;
	return ok && top > stack;
}

/* After a pop, the slot lies below the copy, and the register already has the value. */
static inline void restore(struct unwinder *unwinder, int number, uint64_t slot)
{
	if (slot < unwinder->stack_start)
		return;
	if (load(unwinder, slot, &unwinder->registers[number]))
		unwinder->known |= BIT(number);
	else
		unwinder->known &= ~BIT(number);
}

static bool leave_frame(struct unwinder *unwinder, uint64_t frame)
{
	const struct architecture *architecture = unwinder->architecture;

	unwinder->registers[architecture->stack_pointer] = frame;
	unwinder->known =
		(unwinder->known & architecture->preserved) | BIT(architecture->stack_pointer);
	unwinder->exact = false;
	unwinder->pc = unwinder->registers[architecture->return_address] & architecture->code_mask;
	return unwinder->known & BIT(architecture->return_address);
}

static bool follow_slots(struct unwinder *unwinder, const struct frame_rules *rules)
{
	int fp = unwinder->architecture->frame_pointer;
	uint64_t frame = unwinder->registers[rules->base] + (uint64_t)rules->offset;

	/* There, a frame pointer has not told the stack pointer. But it points at its own slot. */
	if (unwinder->by_frame_pointer && unwinder->architecture->has_link_register &&
	    rules->saved & BIT(fp))
		frame = unwinder->registers[fp] - (uint64_t)rules->slots[fp];
	if (!(unwinder->known & BIT(rules->base)))
		return false;
	for (uint64_t left = rules->saved; left; left &= left - 1)
		restore(unwinder, __builtin_ctzll(left),
			frame + (uint64_t)rules->slots[__builtin_ctzll(left)]);
	return leave_frame(unwinder, frame);
}

static bool follow_expressions(struct unwinder *unwinder, const struct frame_rules *rules)
{
	const struct operation *op = rules->operations;
	struct unwinder callee = *unwinder;
	uint64_t frame, value;
	bool is_value;

	if (!evaluate(unwinder, op, rules->lengths[UNWIND_REGISTERS], 0, &frame, &is_value))
		return false;
	op += rules->lengths[UNWIND_REGISTERS];
	for (uint64_t left = rules->saved; left; left &= left - 1) {
		int number = __builtin_ctzll(left);

		if (!evaluate(&callee, op, rules->lengths[number], frame, &value, &is_value)) {
			unwinder->known &= ~BIT(number);
		} else if (is_value) {
			unwinder->registers[number] = value;
			unwinder->known |= BIT(number);
		} else {
			restore(unwinder, number, value);
		}
		op += rules->lengths[number];
	}
	return leave_frame(unwinder, frame);
}

static bool follow_signal(struct unwinder *unwinder)
{
	const struct architecture *architecture = unwinder->architecture;
	uint64_t slot = unwind_stack_pointer(unwinder) + architecture->signal_registers_at;
	const int8_t *number = architecture->signal_numbers;

	for (unwinder->known = 0; *number != PC; number++, slot += 8)
		restore(unwinder, *number, slot);
	unwinder->exact = true;
	return load(unwinder, slot, &unwinder->pc);
}

static bool follow_frame_pointer(struct unwinder *unwinder)
{
	const struct architecture *architecture = unwinder->architecture;
	uint64_t frame = unwind_frame_pointer(unwinder), outer, return_address;

	if (frame < unwind_stack_pointer(unwinder) || !load(unwinder, frame, &outer) ||
	    !load(unwinder, frame + 8, &return_address))
		return false;
	unwinder->registers[architecture->frame_pointer] = outer;
	unwinder->registers[architecture->return_address] = return_address;
	unwinder->known |= BIT(architecture->return_address);
	return leave_frame(unwinder, frame + 16);
}

uint64_t unwind_stack_pointer(const struct unwinder *unwinder)
{
	return unwinder->registers[unwinder->architecture->stack_pointer];
}

uint64_t unwind_frame_pointer(const struct unwinder *unwinder)
{
	int number = unwinder->architecture->frame_pointer;

	return unwinder->known & BIT(number) ? unwinder->registers[number] : 0;
}

/* A chain of frame pointers ends in 0. Unless the chain has led here, a 0 in that register may be
 * any value of code that keeps no frame pointer. */
static bool ends_frame_chain(const struct unwinder *unwinder)
{
	return unwinder->by_frame_pointer && !unwind_frame_pointer(unwinder);
}

static bool follow(struct unwinder *unwinder, const struct frame_rules *rules)
{
	switch (rules ? rules->kind : FRAME_OTHER_STACK) {
	case FRAME_PLAIN:
		return follow_slots(unwinder, rules);
	case FRAME_COMPUTED:
		return follow_expressions(unwinder, rules);
	case FRAME_SIGNAL:
		return follow_signal(unwinder);
	default:
		return follow_frame_pointer(unwinder);
	}
}

static enum unwind_result step_by(struct unwinder *unwinder, const struct frame_rules *rules)
{
	uint64_t old_pc = unwinder->pc, old_stack = unwind_stack_pointer(unwinder);

	if (rules ? rules->kind == FRAME_OUTERMOST : ends_frame_chain(unwinder))
		return UNWIND_OUTERMOST;
	unwinder->past_the_copy = false;

	bool followed = follow(unwinder, rules);

	unwinder->by_frame_pointer = !rules || rules->kind == FRAME_OTHER_STACK;
	if (!followed)
		return UNWIND_FAILED;
	/* Some runtimes start a thread with a return address of 0. */
	if (!unwinder->pc)
		return rules || ends_frame_chain(unwinder) ? UNWIND_OUTERMOST : UNWIND_FAILED;
	return unwinder->pc != old_pc || unwind_stack_pointer(unwinder) != old_stack
		       ? UNWIND_CALLER
		       : UNWIND_FAILED;
}

static const struct frame_rules *rules_of(const struct unwinder *unwinder, struct binary *binary,
					  uint64_t address)
{
	return binary && binary->code ? frames_at(unwinder->architecture, binary, address) : NULL;
}

enum unwind_result unwind_step(struct unwinder *unwinder, struct binary *binary, uint64_t address)
{
	return step_by(unwinder, rules_of(unwinder, binary, address));
}

bool unwind_step_to_link(struct unwinder *unwinder)
{
	const struct architecture *architecture = unwinder->architecture;
	uint64_t link = unwinder->registers[architecture->return_address], saved = 0;

	if (!architecture->has_link_register ||
	    (load(unwinder, unwind_frame_pointer(unwinder) + 8, &saved) && saved == link))
		return false;
	unwinder->by_frame_pointer = true;
	return leave_frame(unwinder, unwind_stack_pointer(unwinder));
}

bool unwind_has_rules(const struct unwinder *unwinder, struct binary *binary, uint64_t address)
{
	return rules_of(unwinder, binary, address);
}

enum unwind_result unwind_step_over_stub(struct unwinder *unwinder)
{
	const struct architecture *architecture = unwinder->architecture;
	struct frame_rules rules = { .base = architecture->stack_pointer,
				     .offset = 16,
				     .saved = BIT(architecture->return_address) };

	rules.slots[architecture->return_address] = -8;
	return step_by(unwinder, unwind_frame_pointer(unwinder) == unwind_stack_pointer(unwinder)
					 ? NULL
					 : &rules);
}

bool unwind_is_outermost(const struct unwinder *unwinder, struct binary *binary, uint64_t address)
{
	const struct frame_rules *rules = rules_of(unwinder, binary, address);

	return rules && rules->kind == FRAME_OUTERMOST;
}

size_t unwind_count_frame_pointers(struct unwinder *unwinder, uint64_t first)
{
	size_t count = 0;

	for (uint64_t frame = first, outer; frame != unwind_frame_pointer(unwinder);
	     frame = outer) {
		if (!load(unwinder, frame, &outer) || ++count > cursor_left(&unwinder->stack) / 16)
			return SIZE_MAX;
	}
	return count;
}

bool unwind_is_in_system_call(const struct unwinder *unwinder, const struct binary *binary,
			      uint64_t address)
{
	return frames_follows_system_call(unwinder->architecture, binary, address);
}
