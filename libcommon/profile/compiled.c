#include "profile/compiled.h"

#include <stdlib.h>

void compiled_free(struct compiled *compiled)
{
	if (!compiled)
		return;
	jit_free(&compiled->jit);
	free(compiled->mappings.items);
	free(compiled->key);
	free(compiled->dump);
	free(compiled);
}
