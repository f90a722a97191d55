#include "symbol/unwind.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <stdlib.h>

#define BIT(n) (UINT64_C(1) << (n))
#define MAX_RULE_OPS 16
#define MAX_FRAME_OPS 128
#define PC (-1)
#define NONE (-2)

struct architecture {
	const char *name;
	int8_t numbers[UNWIND_REGISTERS]; /* from perf's to DWARF's */
	int stack_pointer, frame_pointer, return_address;
	uint64_t preserved; /* across calls, and the return address */
	uint64_t code_mask; /* drops a pointer's signature */
};

static const struct architecture architectures[] = {
	{ .name = "x86_64",
	  .numbers = { 0,    3,	   2,	 1,    4,    5,	   6,	 7,    PC,   NONE, NONE,
		       NONE, NONE, NONE, NONE, NONE, 8,	   9,	 10,   11,   12,   13,
		       14,   15,   NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE },
	  .stack_pointer = 7,
	  .frame_pointer = 6,
	  .return_address = 16,
	  .preserved = BIT(3) | BIT(6) | BIT(12) | BIT(13) | BIT(14) | BIT(15) | BIT(16),
	  .code_mask = UINT64_MAX },
	{ .name = "aarch64",
	  .numbers = { 0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15, 16,
		       17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, PC },
	  .stack_pointer = 31,
	  .frame_pointer = 29,
	  .return_address = 30,
	  .preserved = BIT(31) - BIT(19),
	  .code_mask = BIT(48) - 1 },
};

struct operation {
	uint8_t atom;
	uint64_t first, second;
};

/* The expression for the frame's address comes first, and then one for each register that was
 * saved. */
struct frame_rules {
	bool signal, outermost;
	uint64_t saved;
	uint8_t lengths[UNWIND_REGISTERS + 1];
	struct operation operations[];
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

static bool load(const struct unwinder *unwinder, uint64_t address, uint64_t *value)
{
	struct cursor stack = unwinder->stack;

	cursor_take(&stack, address - unwinder->stack_start);
	*value = cursor_u64(&stack);
	return !stack.failed;
}

static bool get_register(const struct unwinder *unwinder, uint64_t number, uint64_t *value)
{
	bool is_pc = number == 16 && unwinder->architecture->return_address == 16;

	if (!is_pc && (number >= UNWIND_REGISTERS || !(unwinder->known & BIT(number))))
		return false;
	*value = is_pc ? unwinder->pc : unwinder->registers[number];
	return true;
}

static bool combine(uint8_t atom, uint64_t *left, uint64_t right)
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
static bool evaluate(const struct unwinder *unwinder, const struct operation *op, size_t count,
		     uint64_t frame, uint64_t *result, bool *is_value)
{
	uint64_t stack[MAX_RULE_OPS + 1], *top = stack;
	bool ok = true;

	*is_value = false;
	*top = 0;
	for (const struct operation *end = op + count; ok && op < end; op++) {
		uint8_t atom = op->atom;

		if (atom == DW_OP_call_frame_cfa) {
			*++top = frame;
		} else if (atom == DW_OP_plus_uconst) {
			*top += op->first;
		} else if (atom == DW_OP_bregx || (atom >= DW_OP_breg0 && atom <= DW_OP_breg31)) {
			ok = get_register(unwinder,
					  atom == DW_OP_bregx ? op->first
							      : (uint64_t)atom - DW_OP_breg0,
					  ++top);
			*top = ok ? *top + (atom == DW_OP_bregx ? op->second : op->first) : 0;
		} else if (atom == DW_OP_regx) {
			*++top = 0;
			ok = *is_value = get_register(unwinder, op->first, top);
		} else if (atom >= DW_OP_lit0 && atom <= DW_OP_lit31) {
			*++top = (uint64_t)atom - DW_OP_lit0;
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

static size_t keep_rule(struct frame_rules *rules, size_t used, uint8_t *length,
			const Dwarf_Op *ops, size_t count)
{
	*length = count <= MAX_RULE_OPS && used + count <= MAX_FRAME_OPS ? (uint8_t)count : 0;
	for (size_t i = 0; i < *length; i++)
		rules->operations[used + i] = (struct operation){ .atom = ops[i].atom,
								  .first = ops[i].number,
								  .second = ops[i].number2 };
	return used + *length;
}

static struct frame_rules *digest(const struct architecture *architecture, Dwarf_Frame *frame)
{
	struct frame_rules *rules =
		mem_alloc(1, sizeof(*rules) + MAX_FRAME_OPS * sizeof(struct operation));
	Dwarf_Op room[3], *ops = NULL;
	size_t count = 0;

	dwarf_frame_info(frame, NULL, NULL, &rules->signal);
	dwarf_frame_cfa(frame, &ops, &count);

	size_t used = keep_rule(rules, 0, &rules->lengths[UNWIND_REGISTERS], ops, count);

	for (int number = 0; number < UNWIND_REGISTERS; number++) {
		if (!(architecture->preserved & BIT(number)) ||
		    dwarf_frame_register(frame, number, room, &ops, &count) != 0)
			continue;
		if (count)
			rules->saved |= BIT(number);
		else if (ops && number == architecture->return_address)
			rules->outermost = true;
		used = keep_rule(rules, used, &rules->lengths[number], ops, count);
	}
	return mem_resize(rules, 1, sizeof(*rules) + used * sizeof(struct operation));
}

static const struct frame_rules *rules_at(const struct architecture *architecture,
					  struct binary *binary, uint64_t address)
{
	size_t number = intern_add(&binary->ruled, &address, sizeof(address));
	Dwarf_Frame *frame = NULL;

	if (number < binary->rules.count)
		return binary->rules.items[number];
	if (!binary->frames_tried)
		binary->eh_frames = dwarf_getcfi_elf(binary->code);
	binary->frames_tried = true;
	/* Opening the DWARF inflates all of it, so it has to be worth it. */
	if (dwarf_cfi_addrframe(binary->eh_frames, address, &frame) != 0 &&
	    (!binary_has_section(binary, ".debug_frame") ||
	     dwarf_cfi_addrframe(dwarf_getcfi(binary_dwarf(binary)), address, &frame) != 0))
		frame = NULL;
	*LIST_ADD(&binary->rules) = frame ? digest(architecture, frame) : NULL;
	free(frame);
	return binary->rules.items[number];
}

static bool follow_rules(struct unwinder *unwinder, const struct frame_rules *rules)
{
	const struct architecture *architecture = unwinder->architecture;
	const struct operation *op = rules->operations;
	uint64_t frame, values[UNWIND_REGISTERS],
		known = unwinder->known & architecture->preserved & ~rules->saved;
	bool is_value;

	if (!evaluate(unwinder, op, rules->lengths[UNWIND_REGISTERS], 0, &frame, &is_value))
		return false;
	op += rules->lengths[UNWIND_REGISTERS];

	for (uint64_t left = rules->saved; left; left &= left - 1) {
		int number = __builtin_ctzll(left);
		uint64_t value;

		values[number] = unwinder->registers[number];
		/* After a pop, the slot lies below the copy, and the register already has the
		 * value. */
		if (!evaluate(unwinder, op, rules->lengths[number], frame, &value, &is_value))
			known &= ~BIT(number);
		else if (!is_value && value < unwinder->stack_start)
			known |= unwinder->known & BIT(number);
		else if (is_value ? (values[number] = value, true)
				  : load(unwinder, value, &values[number]))
			known |= BIT(number);
		op += rules->lengths[number];
	}
	for (uint64_t left = rules->saved; left; left &= left - 1)
		unwinder->registers[__builtin_ctzll(left)] = values[__builtin_ctzll(left)];
	unwinder->registers[architecture->stack_pointer] = frame;
	unwinder->known = known | BIT(architecture->stack_pointer);
	unwinder->exact = rules->signal;
	return known & BIT(architecture->return_address);
}

static bool follow_frame_pointer(struct unwinder *unwinder)
{
	const struct architecture *architecture = unwinder->architecture;
	uint64_t *registers = unwinder->registers, frame = registers[architecture->frame_pointer];

	if (!(unwinder->known & BIT(architecture->frame_pointer)) ||
	    frame < registers[architecture->stack_pointer] ||
	    !load(unwinder, frame, &registers[architecture->frame_pointer]) ||
	    !load(unwinder, frame + 8, &registers[architecture->return_address]))
		return false;
	registers[architecture->stack_pointer] = frame + 16;
	unwinder->exact = false;
	return true;
}

/* A chain of frame pointers ends in 0. Unless the chain has led here, a 0 in that register may be
 * any value of code that keeps no frame pointer. */
static bool ends_frame_chain(const struct unwinder *unwinder)
{
	return unwinder->by_frame_pointer &&
	       !unwinder->registers[unwinder->architecture->frame_pointer];
}

enum unwind_result unwind_step(struct unwinder *unwinder, struct binary *binary, uint64_t address)
{
	const struct architecture *architecture = unwinder->architecture;
	const struct frame_rules *rules =
		binary && binary->code ? rules_at(architecture, binary, address) : NULL;
	uint64_t old_pc = unwinder->pc,
		 old_stack = unwinder->registers[architecture->stack_pointer];

	if (rules ? rules->outermost : ends_frame_chain(unwinder))
		return UNWIND_OUTERMOST;
	if (!(rules ? follow_rules(unwinder, rules) : follow_frame_pointer(unwinder)))
		return UNWIND_FAILED;
	unwinder->by_frame_pointer = !rules;
	unwinder->pc = unwinder->registers[architecture->return_address] & architecture->code_mask;
	/* Some runtimes start a thread with a return address of 0. */
	if (!unwinder->pc)
		return rules || ends_frame_chain(unwinder) ? UNWIND_OUTERMOST : UNWIND_FAILED;
	return unwinder->pc != old_pc ||
			       unwinder->registers[architecture->stack_pointer] != old_stack
		       ? UNWIND_CALLER
		       : UNWIND_FAILED;
}
