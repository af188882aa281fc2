// Sorts sprites as an engine would with the standard library.
#include "../sort.h"

#include <algorithm>

extern "C" void sort_peer(sort_entry *entries, uint32_t count)
{
    std::stable_sort(entries, entries + count,
                     [](const sort_entry &a, const sort_entry &b) { return a.depth > b.depth; });
}
