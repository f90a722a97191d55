# schedlat's program for the kernel is embedded in its loader.
BPF_LANGUAGE = -target bpf -mcpu=v3 -std=gnu11 -ffreestanding -idirafter /usr/include/$(shell $(CC) -print-multiarch)
$(BUILD)/bpf/probe.o: $(wildcard cmd/schedlat/kernel/*.[ch]) Makefile | packages
	@mkdir -p $(@D)
	$(CLANG) $(BPF_LANGUAGE) -Wall -Wextra -Wshadow $(filter -Werror,$(CFLAGS)) -O2 -g -fdebug-prefix-map=$(CURDIR)=. \
		-c -o $@ cmd/schedlat/kernel/probe.c
$(BUILD)/obj/cmd/schedlat/loader.o: $(BUILD)/bpf/probe.o
$(BUILD)/obj/cmd/schedlat/loader.o: private COMPILE += -Wa,-I$(BUILD)/bpf
$(BUILD)/tidy/cmd/schedlat/kernel/%.ok: LANGUAGE = $(BPF_LANGUAGE)
