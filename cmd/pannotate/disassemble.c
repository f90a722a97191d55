/* A body's bytes as instructions, through capstone, with their samples, lines and targets. */
#include <capstone/capstone.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

#include "pannotate.h"

#include "base/strings.h"

struct decoder {
	csh handle;
	cs_insn *decoded;
	bool arm;
};

static bool decoder_open(struct decoder *decoder, const char *machine, bool intel)
{
	bool wide = strcmp(machine, "x86_64") == 0;

	decoder->arm = strcmp(machine, "aarch64") == 0 || strcmp(machine, "arm64") == 0;
	if ((!decoder->arm && !wide && strcmp(machine, "i686") != 0) ||
	    cs_open(decoder->arm ? CS_ARCH_ARM64 : CS_ARCH_X86,
		    decoder->arm ? CS_MODE_ARM
		    : wide	 ? CS_MODE_64
				 : CS_MODE_32,
		    &decoder->handle) != CS_ERR_OK)
		return false;
	cs_option(decoder->handle, CS_OPT_DETAIL, CS_OPT_ON);
	if (!decoder->arm)
		cs_option(decoder->handle, CS_OPT_SYNTAX,
			  intel ? CS_OPT_SYNTAX_INTEL : CS_OPT_SYNTAX_ATT);
	decoder->decoded = cs_malloc(decoder->handle);
	return decoder->decoded;
}

static bool is_one_of(unsigned id, const unsigned *ids)
{
	while (*ids && *ids != id)
		ids++;
	return *ids;
}

static void take_flow(const struct decoder *decoder, struct instruction *instruction)
{
	static const unsigned x86_ends[] = { X86_INS_JMP,  X86_INS_RET, X86_INS_UD2,
					     X86_INS_INT3, X86_INS_HLT, 0 };
	static const unsigned arm_ends[] = { ARM64_INS_BR, ARM64_INS_RET, ARM64_INS_BRK, 0 };
	static const unsigned arm_calls[] = { ARM64_INS_BL, ARM64_INS_BLR, 0 };
	const cs_insn *decoded = decoder->decoded;
	const cs_x86 *x86 = &decoded->detail->x86;
	const cs_arm64 *arm = &decoded->detail->arm64;
	bool calls = decoder->arm ? is_one_of(decoded->id, arm_calls) : decoded->id == X86_INS_CALL;

	instruction->jumps =
		!calls && (cs_insn_group(decoder->handle, decoded, CS_GRP_JUMP) ||
			   cs_insn_group(decoder->handle, decoded, CS_GRP_BRANCH_RELATIVE));
	instruction->falls_through = !is_one_of(decoded->id, decoder->arm ? arm_ends : x86_ends) &&
				     !(decoder->arm && strcmp(decoded->mnemonic, "b") == 0);
	instruction->pads = string_starts_with(decoded->mnemonic, "nop");
	if (!calls && !instruction->jumps)
		return;
	if (decoder->arm && arm->op_count && arm->operands[arm->op_count - 1].type == ARM64_OP_IMM)
		instruction->target = (uint64_t)arm->operands[arm->op_count - 1].imm;
	else if (!decoder->arm && x86->op_count && x86->operands[0].type == X86_OP_IMM)
		instruction->target = (uint64_t)x86->operands[0].imm;
}

/* Returns its length. What capstone does not know is shown as bytes. */
static size_t decode(struct decoder *decoder, const uint8_t *bytes, size_t room, uint64_t address,
		     struct instruction *instruction)
{
	const cs_insn *decoded = decoder->decoded;
	size_t length = MIN(decoder->arm ? 4 : 1, room);
	const uint8_t *start = bytes;
	struct buf text = { 0 };

	if (cs_disasm_iter(decoder->handle, &bytes, &room, &address, decoder->decoded)) {
		instruction->text = decoded->op_str[0] ? mem_format("%-7s %s", decoded->mnemonic,
								    decoded->op_str)
						       : mem_string(decoded->mnemonic);
		take_flow(decoder, instruction);
		return decoded->size;
	}
	for (size_t i = 0; i < length; i++)
		buf_printf(&text, "%s0x%02x", i ? ", " : ".byte   ", start[i]);
	instruction->text = buf_string(&text);
	return length;
}

static void name_target(const struct pannotate *self, const struct body *body,
			struct instruction *instruction)
{
	struct buf name = { 0 };

	if (instruction->target == NO_TARGET)
		return;
	code_put_name(&self->code, &self->profile, body, instruction->target, &name);
	instruction->target_name = name.length ? buf_string(&name) : NULL;
}

/* A sample's address is the start of an instruction. Where one that capstone does not know has put
 * the decoding out of step, that brings it back. */
static void decode_all(struct listing *listing, const struct pannotate *self,
		       struct decoder *decoder, const struct buf *bytes)
{
	const struct site *site = listing->site;
	const struct hit *hit = site->hits.items, *end = hit + site->hits.count;
	bool in_step = true;

	for (size_t at = 0; at < bytes->length;) {
		struct instruction *instruction = LIST_ADD(&listing->instructions);
		const struct hit *next = hit;

		while (next < end && next->offset <= at)
			next++;
		in_step |= next > hit;
		*instruction = (struct instruction){ .offset = at,
						     .target = NO_TARGET,
						     .falls_through = true,
						     .place = code_place(&site->body, at) };
		at += decode(decoder, (const uint8_t *)bytes->data + at,
			     (!in_step && next < end ? MIN(next->offset, bytes->length)
						     : bytes->length) -
				     at,
			     site->body.start + at, instruction);
		in_step &= instruction->text[0] != '.';
		name_target(self, &site->body, instruction);
		for (; hit < end && hit->offset < at; hit++) {
			instruction->weight.samples += hit->weight.samples;
			instruction->weight.period += hit->weight.period;
		}
	}
}

/* Python has no instructions here, so each hit stands for its line. */
static void list_script(struct listing *listing, const struct pannotate *self)
{
	const struct site *site = listing->site;

	LIST_EACH(hit, &site->hits)
		*LIST_ADD(&listing->instructions) = (struct instruction){
			.weight = hit->weight,
			.place = { .file = profile_text(&self->profile, site->body.script),
				   .line = (int)(hit->offset & INT32_MAX) }
		};
}

bool listing_make(struct listing *listing, struct pannotate *self, const struct site *site,
		  struct error *error)
{
	const char *machine = code_machine(&self->code, &site->body);
	struct decoder decoder = { 0 };
	struct buf bytes = { 0 };

	*listing = (struct listing){ .site = site };
	if (site->body.script) {
		list_script(listing, self);
		return true;
	}

	bool ok = site_fetch(self, site, &bytes, error) &&
		  (decoder_open(&decoder, machine, self->intel) ||
		   fail(error, "cannot disassemble the code of %s: only x86 and arm64 are known",
			machine));

	if (ok) {
		decode_all(listing, self, &decoder, &bytes);
		loops_find(listing);
		cs_free(decoder.decoded, 1);
	}
	if (decoder.handle)
		cs_close(&decoder.handle);
	buf_free(&bytes);
	return ok;
}

void listing_free(struct listing *listing)
{
	LIST_EACH(instruction, &listing->instructions) {
		free(instruction->text);
		free(instruction->target_name);
	}
	free(listing->instructions.items);
}

static int has_offset(const void *offset, const void *instruction)
{
	return COMPARE(*(const uint64_t *)offset,
		       ((const struct instruction *)instruction)->offset);
}

size_t listing_find(const struct listing *listing, uint64_t address)
{
	uint64_t offset = address - listing->site->body.start;
	const struct instruction *found =
		bsearch(&offset, listing->instructions.items, listing->instructions.count,
			sizeof(*found), has_offset);

	return found ? (size_t)(found - listing->instructions.items) : SIZE_MAX;
}
