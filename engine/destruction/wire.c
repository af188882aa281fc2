#include "destruction/wire.h"

#include "base/space.h"

#include <string.h>

// The CRC of zip and PNG, four bits at a time.
static uint32_t checksum(const uint8_t *data, size_t size)
{
    uint32_t table[16];
    for (uint32_t i = 0; i < 16; i++)
    {
        table[i] = i;
        for (int bit = 0; bit < 4; bit++)
            table[i] = table[i] >> 1 ^ (table[i] & 1 ? 0xEDB88320U : 0);
    }
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < size; i++)
    {
        crc ^= data[i];
        crc = crc >> 4 ^ table[crc & 15];
        crc = crc >> 4 ^ table[crc & 15];
    }
    return ~crc;
}

bool tp_bytes_reserve(tp_bytes *bytes, size_t more)
{
    return tp_reserve(bytes->context, (void *)&bytes->data, &bytes->capacity, bytes->size + more,
                      1);
}

void tp_bytes_destroy(tp_bytes *bytes)
{
    tp_release(bytes->context, bytes->data, bytes->capacity);
}

void tp_put(tp_bytes *bytes, uint64_t value, size_t size)
{
    for (size_t i = 0; i < size; i++)
        bytes->data[bytes->size++] = (uint8_t)(value >> 8 * i);
}

void tp_put_float(tp_bytes *bytes, float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    tp_put(bytes, bits, sizeof bits);
}

void tp_put_double(tp_bytes *bytes, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    tp_put(bytes, bits, sizeof bits);
}

void tp_put_vec3(tp_bytes *bytes, tephra_vec3 value)
{
    tp_put_float(bytes, value.x);
    tp_put_float(bytes, value.y);
    tp_put_float(bytes, value.z);
}

void tp_put_checksum(tp_bytes *bytes, size_t start)
{
    tp_put(bytes, checksum(bytes->data + start, bytes->size - start), TP_CHECKSUM_SIZE);
}

uint64_t tp_take(tp_reader *reader, size_t size)
{
    if (size > reader->left)
    {
        reader->faulty = true;
        return 0;
    }
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value |= (uint64_t)*reader->at++ << 8 * i;
    reader->left -= size;
    return value;
}

static float take_any_float(tp_reader *reader)
{
    uint32_t bits = (uint32_t)tp_take(reader, sizeof bits);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

float tp_take_float(tp_reader *reader)
{
    float value = take_any_float(reader);
    reader->faulty |= !(value >= 0);
    return value;
}

double tp_take_double(tp_reader *reader)
{
    uint64_t bits = tp_take(reader, sizeof bits);
    double value;
    memcpy(&value, &bits, sizeof value);
    reader->faulty |= !(value >= 0);
    return value;
}

tephra_vec3 tp_take_vec3(tp_reader *reader)
{
    tephra_vec3 value;
    value.x = take_any_float(reader);
    value.y = take_any_float(reader);
    value.z = take_any_float(reader);
    reader->faulty |= !(tp_position_length(tp_widen(value)) <= 1e31); // leaves room for a scale
    return value;
}

bool tp_take_checksum(tp_reader *reader)
{
    if (reader->left < TP_CHECKSUM_SIZE)
        return false;
    reader->left -= TP_CHECKSUM_SIZE;
    tp_reader end = {.at = reader->at + reader->left, .left = TP_CHECKSUM_SIZE};
    return tp_take(&end, TP_CHECKSUM_SIZE) == checksum(reader->at, reader->left);
}
