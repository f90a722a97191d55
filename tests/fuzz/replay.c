/* TARGET FILE...: in place of libFuzzer, gives the target each file once. */
#include "fuzz.h"

#include <fcntl.h>
#include <stdio.h>

int main(int argc, char **argv)
{
	struct buf bytes = { 0 };
	int status = 0;

	for (int i = 1; i < argc && !status; i++) {
		if (file_read(AT_FDCWD, argv[i], &bytes)) {
			LLVMFuzzerTestOneInput((const uint8_t *)bytes.data, bytes.length);
			puts(argv[i]);
		} else {
			perror(argv[i]);
			status = 1;
		}
	}
	buf_free(&bytes);
	return status;
}
