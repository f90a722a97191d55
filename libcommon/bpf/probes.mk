# A probe is DIR/kernel/NAME.c, which is compiled for BPF and embedded in its reader, DIR/NAME.c.
# bpftool's skeletons would do the same, but some distributions tie bpftool to the running kernel's
# package, and this way takes only clang and libbpf.
PROBES := $(wildcard cmd/*/kernel/*.c libcommon/*/kernel/*.c)
PROBE_READERS := $(subst /kernel/,/,$(PROBES))
ifneq ($(filter cap,$(MISSING)),)
LIBRARY_SOURCES := $(filter-out libcommon/bpf/% libcommon/absent/bpf.c $(PROBE_READERS),$(LIBRARY_SOURCES))
endif

BPF_LANGUAGE = -target bpf -mcpu=v3 -std=gnu11 -ffreestanding -Ilibcommon \
	-idirafter /usr/include/$(shell $(CC) -print-multiarch 2>/dev/null) -idirafter /usr/include/$(shell uname -m)-linux-gnu

# Without BPF, the readers embed nothing.
$(BUILD)/bpf/%.o: %.c libcommon/bpf/probes.mk $(MISSING_STAMP) | packages
	@mkdir -p $(@D)
ifneq ($(filter bpf,$(MISSING)),)
	@: >$@
else
	$(call step,BPF,$<)$(CLANG) $(BPF_LANGUAGE) -Wall -Wextra -Wshadow $(filter -Werror,$(CFLAGS)) -O2 -g -fdebug-prefix-map=$(CURDIR)=. \
		-MMD -MP -c -o $@ $<
endif

$(call objects_of,$(PROBE_READERS)): $(BUILD)/obj/%.o: $(BUILD)/bpf/$$(*D)/kernel/$$(*F).o
$(call objects_of,$(PROBE_READERS)): private COMPILE += -Wa,-I$(BUILD)/bpf/$(<D)/kernel
$(PROBES:%.c=$(BUILD)/tidy/%.ok): LANGUAGE = $(BPF_LANGUAGE)
# The kernel's helpers give addresses as numbers, and the analyser misreads libbpf's macro for bit fields.
$(PROBES:%.c=$(BUILD)/tidy/%.ok): TIDY_FLAGS = --checks=-performance-no-int-to-ptr,-clang-analyzer-core.uninitialized.Assign

-include $(wildcard $(PROBES:%.c=$(BUILD)/bpf/%.d))
