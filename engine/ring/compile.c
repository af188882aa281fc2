#include "base/context.h"

#include <tephra/ring.h>

void tephra_ring_desc_init(tephra_ring_desc *desc, size_t size)
{
    tp_write_desc(desc, size, &(tephra_ring_desc){0}, sizeof *desc);
}
