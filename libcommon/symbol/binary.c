#include "symbol/binary.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <gelf.h>
#include <inttypes.h>
#include <link.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/file.h"
#include "symbol/fetch.h"

/* A file that is cut short while it is mapped, as by cp, reads as zeros from then on. */
static void fill_with_zeros(int number, siginfo_t *about, void *context)
{
	size_t page = (size_t)sysconf(_SC_PAGESIZE);
	char *address = about->si_addr;

	(void)context;
	if (about->si_code != BUS_ADRERR ||
	    mmap(address - (uintptr_t)address % page, page, PROT_READ | PROT_WRITE,
		 MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED) {
		signal(number, SIG_DFL);
		raise(number);
	}
}

/* Takes over `path`, which may be NULL. The file is mapped, so no descriptor is kept. */
static Elf *open_elf(char *path)
{
	int fd = path ? file_open_plain(path) : -1;
	Elf *elf = fd < 0 ? NULL : elf_begin(fd, ELF_C_READ_MMAP_PRIVATE, NULL);

	if (elf && (elf_kind(elf) != ELF_K_ELF || elf_cntl(elf, ELF_C_FDREAD) != 0)) {
		elf_end(elf);
		elf = NULL;
	}
	file_close(&fd);
	free(path);
	return elf;
}

void binary_adopt(struct binary *binary, Elf *code)
{
	GElf_Phdr header;

	binary->state = BINARY_FOUND;
	binary->code = code;
	binary->id = build_id_of_elf(code);
	for (int i = 0; gelf_getphdr(code, i, &header); i++)
		if (header.p_type == PT_LOAD)
			*LIST_ADD(&binary->segments) =
				(struct segment){ .offset = header.p_offset,
						  .bytes = header.p_filesz,
						  .address = header.p_vaddr };
	binary->go = go_open(binary);
}

static void offer_code(struct binary *binary, const struct build_id *wanted, Elf *elf)
{
	struct build_id id = build_id_of_elf(elf);

	if (elf && !binary->code && (!wanted->hex[0] || build_id_matches(wanted, &id))) {
		binary_adopt(binary, elf);
		return;
	}
	binary->state = elf && !binary->code ? BINARY_REBUILT : binary->state;
	elf_end(elf);
}

/* A copy, which can be written to as any other file's mapping can. */
static Elf *own_vdso(struct binary *binary)
{
	const ElfW(Ehdr) *header =
		(const void *)getauxval(AT_SYSINFO_EHDR); /* NOLINT(performance-no-int-to-ptr) */

	if (!header)
		return NULL;
	buf_add(&binary->vdso, header,
		header->e_shoff + (size_t)header->e_shnum * header->e_shentsize);
	return elf_memory(binary->vdso.data, binary->vdso.length);
}

static void find_code(struct binary *binary, const struct binary_request *request)
{
	const struct build_id *id = &request->id;
	bool vdso = strcmp(request->path, "[vdso]") == 0;
	char *inside = mem_format("/proc/%" PRId64 "/root%s", request->pid, request->path);
	struct stat about;

	if (request->pinned)
		offer_code(binary, id, open_elf(mem_string(request->pinned)));
	if (vdso && (id->hex[0] || request->same_kernel))
		offer_code(binary, id, own_vdso(binary));
	if (!binary->code && request->path[0] == '/' && !request->symfs &&
	    (id->hex[0] || (stat(inside, &about) == 0 && about.st_ino == request->inode)))
		offer_code(binary, id, open_elf(mem_string(inside)));
	/* A file of the same name that another vDSO or process has is no sign of a rebuild. */
	binary->state = binary->code ? BINARY_FOUND : BINARY_MISSING;
	if (!binary->code && request->path[0] == '/')
		offer_code(binary, id,
			   open_elf(mem_format("%s%s", request->symfs ? request->symfs : "",
					       request->path)));
	if (!binary->code && id->hex[0])
		offer_code(binary, id, open_elf(build_id_cached(id, vdso ? "vdso" : "elf")));
	if (!binary->code && !vdso)
		offer_code(binary, id,
			   open_elf(fetcher_get(request->fetcher, FETCH_BINARY, id->hex,
						binary->name)));
	free(inside);
}

/* Without build ids, the link's checksum has to vouch for it. */
static void offer_debug(struct binary *binary, uint32_t checksum, char *path)
{
	Elf *elf = binary->debug ? (free(path), NULL) : open_elf(path);

	if (!elf)
		return;

	struct build_id id = build_id_of_elf(elf);
	size_t length = 0;
	const void *bytes = binary->id.hex[0] ? NULL : elf_rawfile(elf, &length);

	if (bytes ? crc32_z(0, bytes, length) == checksum : build_id_matches(&binary->id, &id))
		binary->debug = elf;
	else
		elf_end(elf);
}

static void find_debug(struct binary *binary, const struct binary_request *request)
{
	const char *root = request->symfs ? request->symfs : "", *hex = binary->id.hex,
		   *path = request->path;
	GElf_Word checksum = 0;
	const char *link = dwelf_elf_gnu_debuglink(binary->code, &checksum);
	int folder = (int)(basename(path) - path);

	if (hex[0]) {
		offer_debug(
			binary, 0,
			mem_format("%s/usr/lib/debug/.build-id/%.2s/%s.debug", root, hex, hex + 2));
		offer_debug(binary, 0, build_id_cached(&binary->id, "debug"));
	}
	if (link) {
		offer_debug(binary, checksum, mem_format("%s%.*s%s", root, folder, path, link));
		offer_debug(binary, checksum,
			    mem_format("%s%.*s.debug/%s", root, folder, path, link));
		offer_debug(binary, checksum,
			    mem_format("%s/usr/lib/debug%.*s%s", root, folder, path, link));
	}
	if (!binary->debug && path[0] == '/' &&
	    !binary_has_section(binary, request->wants_lines ? ".debug_line" : ".symtab"))
		offer_debug(binary, 0,
			    fetcher_get(request->fetcher, FETCH_DEBUG_FILE, binary->id.hex,
					binary->name));
}

struct binary *binary_open(const struct binary_request *request)
{
	struct binary *binary = mem_alloc(1, sizeof(*binary));

	sigaction(SIGBUS,
		  &(struct sigaction){ .sa_sigaction = fill_with_zeros, .sa_flags = SA_SIGINFO },
		  NULL);
	elf_version(EV_CURRENT);
	binary->name = mem_string(basename(request->path));
	find_code(binary, request);
	if (!binary->code || request->unwinding_only)
		return binary;
	find_debug(binary, request);
	binary_read_functions(binary);
	return binary;
}

void binary_close(struct binary *binary)
{
	if (!binary)
		return;
	frames_free(binary->frames);
	dwarf_end(binary->dwarf);
	elf_end(binary->debug);
	elf_end(binary->code);
	if (binary->image)
		munmap(binary->image, binary->image_bytes);
	symtab_free(&binary->functions);
	symtab_free(&binary->nameless);
	buf_free(&binary->vdso);
	free(binary->go);
	free(binary->name);
	free(binary->units.items);
	free(binary->segments.items);
	free(binary);
}

uint64_t binary_address(const struct binary *binary, uint64_t offset)
{
	LIST_EACH(segment, &binary->segments)
		if (offset - segment->offset < segment->bytes)
			return offset - segment->offset + segment->address;
	return offset;
}

uint64_t binary_offset(const struct binary *binary, uint64_t address)
{
	LIST_EACH(segment, &binary->segments)
		if (address - segment->address < segment->bytes)
			return address - segment->address + segment->offset;
	return UINT64_MAX;
}

struct cursor binary_file(const struct binary *binary)
{
	size_t size = 0;
	const char *start = elf_rawfile(binary->code, &size);

	return cursor_over(start, start ? size : 0);
}

struct cursor binary_bytes(const struct binary *binary, uint64_t address, uint64_t length)
{
	LIST_EACH(segment, &binary->segments) {
		uint64_t within = address - segment->address;

		if (within >= segment->bytes)
			continue;

		struct cursor bytes = binary_file(binary);

		cursor_take(&bytes, segment->offset);
		cursor_take(&bytes, within);
		return cursor_take(&bytes, MIN(length, segment->bytes - within));
	}
	return cursor_over("", 0);
}
