// Little-endian numbers in bytes, under a checksum.
#ifndef TEPHRA_DESTRUCTION_WIRE_H
#define TEPHRA_DESTRUCTION_WIRE_H

#include "base/context.h"

enum
{
    TP_CHECKSUM_SIZE = 4,
};

/// Start it as `{.context = context}`.
typedef struct tp_bytes
{
    tp_context *context;
    uint8_t *data;
    size_t size, capacity;
} tp_bytes;

/// Makes room for `more`. The writers below do not look.
bool tp_bytes_reserve(tp_bytes *bytes, size_t more);
void tp_bytes_destroy(tp_bytes *bytes);

/// The low `size` bytes of `value`.
void tp_put(tp_bytes *bytes, uint64_t value, size_t size);
void tp_put_float(tp_bytes *bytes, float value);
void tp_put_double(tp_bytes *bytes, double value);
void tp_put_vec3(tp_bytes *bytes, tephra_vec3 value);
/// The CRC-32 of all from `start` on.
void tp_put_checksum(tp_bytes *bytes, size_t start);

/// Past the end it reads zeros, and is `faulty`.
typedef struct tp_reader
{
    const uint8_t *at;
    size_t left;
    bool faulty;
} tp_reader;

uint64_t tp_take(tp_reader *reader, size_t size);
// A negative number, NaN or a vector that is not finite makes it `faulty` too.
float tp_take_float(tp_reader *reader);
double tp_take_double(tp_reader *reader);
tephra_vec3 tp_take_vec3(tp_reader *reader);
/// Takes the checksum off the end, and says whether it is that of the rest.
bool tp_take_checksum(tp_reader *reader);

#endif
