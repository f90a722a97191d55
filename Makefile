# make [all|TOOL]      build into build/bin; installs nothing
# make setup GOAL...   install what those goals need, then make them
# make demo | test | test-guest | test-browser | test-python | test-kernels | test-distros | lint | fuzz | bench
# make generated | install | uninstall | static | dist | deb | clean
# make WITHOUT="LIBRARY..."  build as if those of LIBRARIES, below, were missing
# make V=1 ...         show each command, not a short line for each step

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man
BUILD ?= build
CFLAGS ?= -O2 -g
CLANG ?= clang

TOOLS := $(notdir $(patsubst %/main.c,%,$(wildcard cmd/*/main.c)))

# $(call step,WHAT,FILE) starts a recipe's line. `make -s` shows no steps.
ifdef V
step =
else ifneq ($(findstring s,$(firstword -$(MAKEFLAGS))),)
step = @
else
step = @printf '  %-7s %s\n' $(1) $(2);
endif

ifneq ($(filter setup,$(MAKECMDGOALS)),)

# The other goals wait for a second make, which sees what setup has installed.
GOALS := $(filter-out setup,$(MAKECMDGOALS))
.PHONY: setup $(GOALS)
setup:
	@tests/setup $(GOALS)
	$(if $(GOALS),@$(MAKE) --no-print-directory $(GOALS))
$(GOALS): setup
	@:

else

# Each outside library: a header that shows it is there, its Debian package, how to link it, and
# the files of libcommon that need it. libcommon is built without the files whose library is missing
# or too old. If it says what the tools then `lose`, libcommon/absent/ has a file to take their place,
# which refuses; otherwise the tools that use it are left out.
LIBRARIES := libc proc2 cap elf pfm zlib zstd bpf mnl jansson archive ncurses dw lzma debuginfod iberty traceevent capstone cmocka
PROFILE_FILES = $(patsubst libcommon/%,%,$(wildcard libcommon/space/*.c libcommon/profile/*.c libcommon/record/*.c \
		libcommon/wait/*.c)) \
	$(addprefix symbol/,binary.c build_id.c cpython.c cpython_lines.c elf_symbols.c excerpt.c fetch.c frames.c golang.c \
		lines.c nameless.c unwind.c)
libc.header := stdio.h
libc.package := gcc libc6-dev
proc2.header := libproc2/pids.h
proc2.package := libproc2-dev
proc2.link := -lproc2
proc2.files := proc/describe.c proc/slab.c
proc2.lose := vstat -m, and pstat's columns wchan, tty, unit, exe, pss_kib and uss_kib
cap.header := sys/capability.h
cap.package := libcap-dev
cap.link := -lcap
cap.files := cli/capability.c
elf.header := gelf.h
elf.package := libelf-dev
elf.link := -lelf
elf.static := -lz -lzstd
elf.files := symbol/function.c $(PROFILE_FILES)
# It is loaded at run time, and only when a name needs it.
pfm.header := perfmon/pfmlib.h
pfm.package := libpfm4-dev
pfm.link := -ldl
pfm.static := -lpfm
pfm.files := event/vendor.c
zlib.header := zlib.h
zlib.package := zlib1g-dev
zlib.link := -lz
zlib.files := archive/frame.c web/pack.c web/palette.c $(PROFILE_FILES)
zstd.header := zstd.h
zstd.package := libzstd-dev
zstd.link := -lzstd
zstd.files := archive/frame.c $(addprefix perfdata/,annex.c stream.c writer.c)
bpf.header := bpf/libbpf_version.h
bpf.check := LIBBPF_MAJOR_VERSION >= 1
bpf.package := libbpf-dev 1.0 or clang
bpf.link := -lbpf
bpf.static := -lelf $(elf.static)
bpf.files := $(patsubst libcommon/%,%,$(wildcard libcommon/bpf/*.c))
bpf.lose := the BPF probes: waits and delays are sampled from /proc, and Python's frames are not shown
mnl.header := libmnl/libmnl.h
mnl.package := libmnl-dev
mnl.link := -lmnl
mnl.files := proc/accounting.c net/diag.c
mnl.lose := the lists of sockets, and the delays and ended processes that taskstats tells of
# It is loaded at run time, and only when a container's files are read.
jansson.header := jansson.h
jansson.package := libjansson-dev
jansson.link := -ldl
jansson.static := -ljansson
jansson.files := proc/json.c
# It is loaded at run time, and only when a file of sysstat's is compressed.
archive.header := archive.h
archive.package := libarchive-dev
archive.link := -ldl
archive.files := base/unpack.c
archive.lose := the reading of sysstat's compressed files
# It is loaded at run time, and only for a full screen.
ncurses.header := curses.h
ncurses.package := libncurses-dev
ncurses.link := -ldl
ncurses.static := -lncursesw -ltinfo
ncurses.files := draw/screen.c
dw.header := elfutils/libdw.h
dw.package := libdw-dev
dw.link := -ldw
dw.static := -lbz2
dw.files := $(PROFILE_FILES)
lzma.header := lzma.h
lzma.package := liblzma-dev
lzma.link := -llzma
lzma.files := $(PROFILE_FILES)
# It too is loaded at run time, and only when a file is to be fetched.
debuginfod.header := elfutils/debuginfod.h
debuginfod.package := libdebuginfod-dev
debuginfod.link := -ldl
debuginfod.files := symbol/fetch.c
debuginfod.lose := the fetching of symbols from DEBUGINFOD_URLS
iberty.header := libiberty/ansidecl.h ansidecl.h
iberty.package := libiberty-dev
iberty.link := -liberty
iberty.files := symbol/demangle.c
traceevent.header := traceevent/event-parse.h
traceevent.package := libtraceevent-dev
traceevent.link := -ltraceevent
traceevent.files := perfdata/tracing.c
capstone.header := capstone/capstone.h
capstone.package := libcapstone-dev
capstone.link := -lcapstone
cmocka.header := cmocka.h
cmocka.package := libcmocka-dev
cmocka.link := -lcmocka

HISTORY := archive zlib zstd
$(foreach tool,cpustat loadavg usar,$(eval $(tool).uses := $(HISTORY)))
$(foreach tool,linkstat sysplot sysrec,$(eval $(tool).uses := $(HISTORY) jansson mnl))
usestat.uses := $(HISTORY) jansson mnl ncurses
cgstat.uses := $(HISTORY) jansson
diskstat.uses := $(HISTORY) bpf cap
pstat.uses := $(HISTORY) bpf cap jansson proc2 mnl ncurses
vstat.uses := $(HISTORY) proc2
pcount.uses := cap elf jansson pfm
PROFILES := archive debuginfod dw elf iberty lzma traceevent zlib zstd
pexport.uses := $(PROFILES)
pannotate.uses := $(PROFILES) capstone
$(foreach tool,pflame precord preport waitstat,$(eval $(tool).uses := $(PROFILES) bpf cap jansson pfm))
preport.uses += ncurses
schedlat.uses := bpf cap jansson traceevent zstd

# Any of its headers will do.
is_there = $(shell for header in $($(1).header); do \
	printf '\043include <%s>\n\043if !(%s)\n\043error\n\043endif\n' $$header '$(or $($(1).check),1)' | \
	$(CC) $(CPPFLAGS) -E -x c - >/dev/null 2>&1 && echo yes; done)
MISSING := $(sort $(WITHOUT) $(foreach lib,$(LIBRARIES),$(if $(call is_there,$(lib)),,$(lib))) \
	$(if $(shell command -v $(CLANG)),,bpf))
STOOD_IN := $(foreach lib,$(MISSING),$(if $($(lib).lose),$(lib)))
# $(call lacking,LIBRARIES): the packages without which those cannot be had.
lacking = $(strip $(foreach lib,$(filter $(1),$(filter-out $(STOOD_IN),$(MISSING))),$($(lib).package)))
BUILT_TOOLS := $(foreach tool,$(TOOLS),$(if $(call lacking,libc $($(tool).uses)),,$(tool)))
links_of = $(foreach lib,$(filter-out $(MISSING),$(1)),$($(lib).link) $(if $(STATIC),$($(lib).static)))

WARNINGS := -Wall -Wextra -Wshadow -Wconversion -Wformat=2 -Wundef -Wvla -Wwrite-strings \
	-Wstrict-prototypes -Wmissing-prototypes -Wno-sign-conversion
# gcc 10 and earlier take a compound literal among designated initialisers for a missing one.
WARNINGS += $(if $(filter 8 9 10,$(shell $(CC) -dumpversion)),-Wno-missing-field-initializers)
LANGUAGE := -std=gnu11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -Ilibcommon
HARDENING := -fPIE -fstack-protector-strong -fstack-clash-protection
ifdef SANITIZE
HARDENING += -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
else ifeq ($(findstring _FORTIFY_SOURCE,$(CPPFLAGS) $(CFLAGS)),)
HARDENING += -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2
endif
COMPILE = $(CC) $(LANGUAGE) $(if $(STATIC),-DUSEKIT_STATIC) $(WARNINGS) $(HARDENING) -fno-math-errno -ffunction-sections -fdata-sections \
	$(CPPFLAGS) $(CFLAGS)
LINK = $(CC) $(HARDENING) $(CFLAGS) $(if $(STATIC),-static-pie,-pie) -pthread -Wl,--gc-sections,--as-needed,-z,relro,-z,now $(LDFLAGS)

objects_of = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))
LIBRARY_SOURCES := $(filter-out libcommon/absent/% $(foreach lib,$(MISSING),$(addprefix libcommon/,$($(lib).files))), \
	$(wildcard libcommon/*/*.c)) $(STOOD_IN:%=libcommon/absent/%.c)
UNIT_TESTS := $(patsubst tests/%.c,$(BUILD)/%,$(wildcard tests/unit/*.c))
WORKLOADS := $(patsubst tests/%.c,$(BUILD)/%,$(wildcard tests/workloads/*.c))
TEST_TOOLS := $(patsubst tests/%.c,$(BUILD)/%,$(wildcard tests/tools/*.c))
FUZZERS := $(patsubst tests/%.c,$(BUILD)/%,$(filter-out %/replay.c,$(wildcard tests/fuzz/*.c)))

.PHONY: all $(TOOLS) static test-distros test-kernels workloads test-tools test-programs sanitized guests pythons demo test test-guest test-browser test-python lint fuzz fuzzers bench generated install uninstall dist deb clean
.SECONDEXPANSION:
.SECONDARY:
.DELETE_ON_ERROR:

all: $(BUILT_TOOLS) | packages
	@$(foreach tool,$(filter-out $(BUILT_TOOLS),$(TOOLS)),echo "$(tool) is left out: it needs $(call lacking,$($(tool).uses))";) \
	$(foreach lib,$(STOOD_IN),echo "Built without $($(lib).package), so the tools lack $($(lib).lose)";) :
$(TOOLS): %: $(BUILD)/bin/%

# Stops before anything is compiled, and names every package that the goals lack. Only a plain
# build or installation makes do with the tools that can be built.
MAKES_DO := all install uninstall workloads dist
GOAL_TOOLS := $(if $(filter-out $(TOOLS) $(MAKES_DO),$(MAKECMDGOALS))$(if $(BUILT_TOOLS),,none),$(TOOLS),$(MAKECMDGOALS))
LACKING := $(call lacking,libc $(foreach tool,$(GOAL_TOOLS),$($(tool).uses)) \
	$(if $(filter test test-programs lint,$(MAKECMDGOALS)),cmocka))
.PHONY: packages
packages:
	$(if $(LACKING),$(error missing packages: $(LACKING). `make setup` installs them))

# What has to be made again when a library comes or goes depends on this.
space := $() $()
MISSING_STAMP := $(BUILD)/without-$(subst $(space),-,$(MISSING)).stamp
$(MISSING_STAMP):
	@mkdir -p $(@D) && rm -f $(BUILD)/without-*.stamp && touch $@

$(BUILD)/obj/%.o: %.c Makefile | packages
	@mkdir -p $(@D)
	$(call step,CC,$<)$(COMPILE) -MMD -MP -c -o $@ $<

include libcommon/bpf/probes.mk

# The names of the system calls, from the headers of the machine that is built for.
$(BUILD)/generated/call_list.h: Makefile | packages
	@mkdir -p $(@D)
	$(call step,LIST,$@)$(CC) $(CPPFLAGS) -dM -E -include sys/syscall.h -x c /dev/null | \
		sed -n 's/^#define SYS_\([a-z0-9_]*\) .*/CALL(\1)/p' | sort >$@
$(BUILD)/obj/libcommon/wait/calls.o $(BUILD)/tidy/libcommon/wait/calls.ok: $(BUILD)/generated/call_list.h
$(BUILD)/obj/libcommon/wait/calls.o $(BUILD)/tidy/libcommon/wait/calls.ok: private LANGUAGE += -I$(BUILD)/generated

# The pages' scripts and styles are embedded. A page's modules become one, whose names have to differ.
WEB := libcommon/web
PAGES := pflame sysplot
pflame.modules := tables pivot main
sysplot.modules := history times view chart charts tops incidents main
$(BUILD)/web/%.js: $(patsubst %,$(WEB)/%.js,format dom data calls state flame) \
		$$(addprefix cmd/$$*/web/,$$(addsuffix .js,$$($$*.modules))) Makefile
	@mkdir -p $(@D)
	$(call step,BUNDLE,$@)sed -e '/^import /d' -e 's/^export //' $(filter %.js,$^) >$@
$(BUILD)/web/%.css: $(WEB)/base.css cmd/%/web/page.css
	@mkdir -p $(@D)
	$(call step,BUNDLE,$@)cat $^ >$@
PAGE_ASSETS := $(PAGES:%=$(BUILD)/obj/cmd/%/assets.o)
$(PAGE_ASSETS): $(BUILD)/obj/cmd/%/assets.o: $(BUILD)/web/%.js $(BUILD)/web/%.css cmd/%/web/page.html
$(PAGE_ASSETS): private COMPILE += -Wa,-I$(BUILD)/web -Wa,-I$(<D)/web
$(BUILD)/obj/cmd/pflame/assets.o: cmd/pflame/web/picture.js

$(BUILD)/libcommon.a: $(call objects_of,$(LIBRARY_SOURCES)) $(MISSING_STAMP)
	@rm -f $@
	$(call step,AR,$@)$(AR) qcs $@ $(filter %.o,$^)

$(BUILD)/bin/%: $$(call objects_of,$$(wildcard cmd/$$*/*.c)) $(BUILD)/libcommon.a
	@mkdir -p $(@D)
	$(call step,LINK,$@)$(LINK) -o $@ $^ -Wl,--start-group $(call links_of,$($*.uses)) -Wl,--end-group -lm $(LDLIBS)

$(UNIT_TESTS) $(TEST_TOOLS): $(BUILD)/%: $(BUILD)/obj/tests/%.o $(BUILD)/libcommon.a
	@mkdir -p $(@D)
	$(call step,LINK,$@)$(LINK) -o $@ $^ $(call links_of,$(LIBRARIES)) -lm $(LDLIBS)

# Workloads have a known shape, so they are never built with sanitizers or a packager's flags.
$(BUILD)/workloads/%: tests/workloads/%.c Makefile | packages
	@mkdir -p $(@D)
	$(call step,CC,$<)$(CC) $(LANGUAGE) $(WARNINGS) $(filter -Werror,$(CFLAGS)) -O1 -g -pthread -o $@ $< -lrt

workloads: $(WORKLOADS)
test-tools: all workloads $(filter-out $(if $(filter bpf,$(MISSING)),%/probe_cost),$(TEST_TOOLS))
test-programs: all workloads $(UNIT_TESTS) $(TEST_TOOLS) $(FUZZERS)

demo:
	@echo 'Building the tools; the first time, that takes a minute or so.'
	@$(MAKE) --no-print-directory -s $(if $(findstring -j,$(MAKEFLAGS)),,-j$(shell nproc)) all $(BUILD)/workloads/shares
	@tests/demo $(BUILD)

# These would each bring a dozen other libraries, and Debian has no static libmnl.
NEVER_STATIC = archive debuginfod proc2 $(if $(filter /%,$(shell $(CC) -print-file-name=libmnl.a)),,mnl)
static:
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/static STATIC=1 WITHOUT='$(NEVER_STATIC) $(WITHOUT)' \
		LDFLAGS='-s $(LDFLAGS)' all

sanitized:
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/sanitized SANITIZE=1 CFLAGS='-O1 -g' test-programs

# Asked for together, the kinds of test are one run with one total, after the linters have left the CPUs.
WITH_GUESTS := $(filter test-guest,$(MAKECMDGOALS))
test: $(if $(WITH_GUESTS),guests) pythons test-programs sanitized $(filter lint,$(MAKECMDGOALS))
	@GUESTS=$(WITH_GUESTS) BROWSER_TESTS=$(filter test-browser,$(MAKECMDGOALS)) PYTHONS=$(PYTHONS)/ends \
		tests/run $(BUILD) $(BUILD)/sanitized

# The guests run the plain build for x86-64, and three tools with the workloads cross-built for arm64.
GUEST := $(abspath $(BUILD))/guest
ARM64_LIBS := $(GUEST)/arm64/root/usr/lib/aarch64-linux-gnu:$(GUEST)/arm64/root/lib/aarch64-linux-gnu

$(GUEST)/%/kernel: tests/guest/fetch
	@tests/guest/fetch $(word 1,$(subst -, ,$*)) $(@D) $(word 2,$(subst -, ,$*))

guests: all workloads $(GUEST)/amd64/kernel $(GUEST)/arm64/kernel
	@$(MAKE) --no-print-directory BUILD=$(GUEST)/arm64 CC=aarch64-linux-gnu-gcc AR=aarch64-linux-gnu-ar \
		CPPFLAGS='-idirafter $(GUEST)/arm64/root/usr/include' CFLAGS='-O2 -g' \
		LDFLAGS='-L$(subst :, -L,$(ARM64_LIBS)) -Wl,-rpath-link,$(ARM64_LIBS)' pcount precord waitstat workloads

test-guest: guests $(TEST_TOOLS)
	@$(if $(filter test,$(MAKECMDGOALS)),:,SUITES=tests/guest tests/run $(BUILD))

# Other releases of Debian: their kernels in the guests; and, as root, their compilers and libraries,
# and the package and the static build in a system that has nothing else.
OTHER_RELEASES := 11 13
test-kernels: guests $(TEST_TOOLS) $(foreach release,$(OTHER_RELEASES),$(GUEST)/amd64-$(release)/kernel $(GUEST)/arm64-$(release)/kernel)
	@$(foreach release,$(OTHER_RELEASES),KERNEL_OF=$(release) SUITES=tests/guest tests/run $(BUILD) &&) :

test-distros: all workloads $(TEST_TOOLS) static
	@tests/distros/run $(BUILD) $(OTHER_RELEASES)
	@SUITES='tests/distros/static.bats tests/distros/package.bats' tests/run $(BUILD)

# Beside this machine's own Python, `make test` has the oldest and the newest, and test-python all.
PYTHONS := $(abspath $(BUILD))/python
pythons:
	@tests/python/fetch $(PYTHONS)/ends 3.9 3.14

test-python: all $(TEST_TOOLS)
	@tests/python/fetch $(PYTHONS)/all 3.9 3.10 3.11 3.12 3.13 3.14
	@PYTHONS=$(PYTHONS)/all SUITES=tests/python.bats tests/run $(BUILD)

test-browser: all workloads $(TEST_TOOLS)
	@$(if $(filter test,$(MAKECMDGOALS)),:,SUITES=none BROWSER_TESTS=yes tests/run $(BUILD))

# Without libFuzzer, a target replays the files that it is given.
$(FUZZERS): $(BUILD)/%: $(BUILD)/obj/tests/%.o $(if $(FUZZING),,$(BUILD)/obj/tests/fuzz/replay.o) $(BUILD)/libcommon.a
	@mkdir -p $(@D)
	$(call step,LINK,$@)$(LINK) $(if $(FUZZING),-fsanitize=fuzzer) -o $@ $^ $(call links_of,$(LIBRARIES)) -lm
fuzzers: $(FUZZERS)

# Each parser, or those that ONLY names, gets FUZZ_SECONDS. What is found stays in $(BUILD)/fuzzing.
FUZZ_SECONDS ?= 300
fuzz: all workloads $(TEST_TOOLS)
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/fuzzing CC=$(CLANG) SANITIZE=1 FUZZING=1 \
		CFLAGS='-O1 -g -fsanitize=fuzzer-no-link' fuzzers
	@tests/fuzz/run $(BUILD) $(FUZZ_SECONDS) $(ONLY)

bench: all workloads $(TEST_TOOLS)
	@tests/bench/run $(BUILD) $(ONLY)

# Rewrites the completions and the man pages' lists of fields from the tools' own tables.
generated: all
	$(call step,WRITE,'completions and man pages')tests/generate $(BUILD) .

C_FILES := $(wildcard cmd/*/*.[ch] cmd/*/*/*.[ch] libcommon/*/*.[ch] libcommon/*/*/*.[ch] tests/*/*.[ch])
SHELL_FILES = .ci/run .dist/deb $(wildcard completions/bash/* tests/*.bats tests/*/*.bats tests/*.bash tests/*/*.bash) \
	$(shell grep -rlE '^\#!/(usr/bin/env bash|bin/sh)$$' tests)
MAN_PAGES := $(wildcard man/*.[1-8])

.PHONY: lint-text lint-gcc lint-clang
lint: lint-text lint-gcc lint-clang $(patsubst %.c,$(BUILD)/tidy/%.ok,$(filter %.c,$(C_FILES)))

lint-text:
	$(call step,LINT,clang-format)clang-format --dry-run --Werror $(C_FILES) tests/workloads/*.cpp
	$(call step,LINT,shellcheck)shellcheck -x $(sort $(SHELL_FILES))
	$(call step,LINT,mandoc)mandoc -Tlint -Wwarning $(MAN_PAGES)
	$(call step,LINT,eslint)NODE_PATH=/usr/share/nodejs eslint -f unix tests/workloads tests/browser $(WEB) $(PAGES:%=cmd/%/web)
	$(call step,LINT,tsc)tsc -p $(WEB)
	$(call step,LINT,flake8)flake8 tests/python
	$(call step,LINT,go)test -z "$$(gofmt -l tests/runtimes)" && go vet tests/runtimes/*.go
	$(call step,LINT,clippy)MAKEFLAGS= clippy-driver -D warnings --emit=metadata --out-dir $(BUILD)/linted tests/runtimes/*.rs
	$(call step,LINT,javac)javac -Xlint:all -Werror -d $(BUILD)/linted tests/runtimes/*.java

# Some of gcc's warnings come from its optimiser, and none of clang's.
gcc.lint := -O2
clang.lint := -O0 -U_FORTIFY_SOURCE
lint-gcc lint-clang: lint-%:
	@$(MAKE) --no-print-directory -s BUILD=$(BUILD)/$* CC=$* CFLAGS='$($*.lint) -Werror' test-programs

# The paths to explore in each function. The default of 225,000 makes CI too slow.
ANALYZER_BUDGET := -Xclang -analyzer-config -Xclang max-nodes=50000
$(BUILD)/tidy/%.ok: %.c .clang-tidy $(filter %.h,$(C_FILES)) | packages
	@mkdir -p $(@D)
	$(call step,TIDY,$<)clang-tidy --quiet $(TIDY_FLAGS) $< -- $(LANGUAGE) $(ANALYZER_BUDGET) >$@ 2>&1 || { cat $@; exit 1; }

$(BUILD)/tidy/tests/python/%.ok: LANGUAGE += $(addprefix -isystem ,$(wildcard /usr/include/python3.*))

UNITDIR ?= $(PREFIX)/lib/systemd/system

# Each entry is SOURCE:DESTINATION:MODE.
INSTALLED = $(foreach tool,$(if $(filter uninstall,$(MAKECMDGOALS)),$(TOOLS),$(BUILT_TOOLS)),$(BUILD)/bin/$(tool):$(BINDIR)/$(tool):755 \
		completions/bash/$(tool):$(DATADIR)/bash-completion/completions/$(tool):644 \
		completions/zsh/_$(tool):$(DATADIR)/zsh/site-functions/_$(tool):644 \
		completions/fish/$(tool).fish:$(DATADIR)/fish/vendor_completions.d/$(tool).fish:644) \
	cmd/sysrec/sysrec.cron:$(DATADIR)/usekit/sysrec.cron:644 \
	$(foreach unit,sysrec.service sysrec.timer sysrec-flight.service,cmd/sysrec/$(unit):$(UNITDIR)/$(unit):644) \
	$(foreach page,$(MAN_PAGES),$(page):$(MANDIR)/man$(subst .,,$(suffix $(page)))/$(notdir $(page)):644)
part = $(word $(1),$(subst :, ,$(2)))
define newline


endef

# It writes nothing in $(BUILD), where sudo would leave files that the user cannot remove.
install: all
	$(foreach entry,$(INSTALLED),$(call step,INSTALL,'$(DESTDIR)$(call part,2,$(entry))')install -D \
		-m $(call part,3,$(entry)) $(call part,1,$(entry)) '$(DESTDIR)$(call part,2,$(entry))'$(newline))
	$(if $(V),,@)sed -i 's|@BINDIR@|$(BINDIR)|' '$(DESTDIR)$(DATADIR)/usekit/sysrec.cron' \
		'$(DESTDIR)$(UNITDIR)/sysrec.service' '$(DESTDIR)$(UNITDIR)/sysrec-flight.service'
	$(if $(V),,@)sed -i 's|/usr/local/share/|$(DATADIR)/|' '$(DESTDIR)$(MANDIR)/man1/sysrec.1'

uninstall:
	$(call step,REMOVE,'the files under $(DESTDIR)$(PREFIX)')rm -f $(foreach entry,$(INSTALLED),'$(DESTDIR)$(call part,2,$(entry))')

VERSION := $(shell sed -n 's/.*define USEKIT_VERSION "\(.*\)"/\1/p' libcommon/cli/cli.h)
SOURCES := .ci .clang-format .clang-tidy .dist .gitignore LICENSE Makefile README.md cmd completions libcommon man tests

dist:
	@mkdir -p $(BUILD)
	$(call step,TAR,$(BUILD)/usekit-$(VERSION).tar.gz)tar -czf $(BUILD)/usekit-$(VERSION).tar.gz --transform 's,^,usekit-$(VERSION)/,S' --sort=name --owner=0 --group=0 \
		--numeric-owner $(SOURCES)

deb: all
	@rm -rf $(BUILD)/deb
	@$(MAKE) --no-print-directory -s -o all install DESTDIR=$(abspath $(BUILD))/deb PREFIX=/usr
	@.dist/deb $(BUILD)/deb $(VERSION)

clean:
	$(call step,REMOVE,$(BUILD))rm -rf $(BUILD)

-include $(wildcard $(BUILD)/obj/*/*/*.d)

endif
