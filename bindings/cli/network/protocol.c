#include "protocol.h"

#include <math.h>
#include <string.h>

enum
{
    GREETING_HEAD = 8 + 4,
    SHOT_NUMBERS = 7,
    SHOT_SIZE = 1 + 8 * SHOT_NUMBERS,
};

static const double farthest = 1e12;

static void put(uint8_t *bytes, uint64_t value, int size)
{
    for (int i = 0; i < size; i++)
        bytes[i] = (uint8_t)(value >> 8 * i);
}

static uint64_t get(const uint8_t *bytes, int size)
{
    uint64_t value = 0;
    for (int i = 0; i < size; i++)
        value |= (uint64_t)bytes[i] << 8 * i;
    return value;
}

bool tp_send_greeting(tp_link *link, uint32_t peer, const tp_greeting *greeting)
{
    uint8_t bytes[GREETING_HEAD + TP_NAME_SIZE];
    put(bytes, greeting->digest, 8);
    put(bytes + 8, greeting->count, 4);
    memcpy(bytes + GREETING_HEAD, greeting->name, TP_NAME_SIZE);
    return tp_link_send(link, peer, TP_PACKET_GREETING, bytes,
                        GREETING_HEAD + strlen(greeting->name));
}

bool tp_send_shot(tp_link *link, uint32_t peer, const tp_shot *shot)
{
    const double numbers[SHOT_NUMBERS] = {shot->from.x, shot->from.y, shot->from.z, shot->to.x,
                                          shot->to.y,   shot->to.z,   shot->damage};
    uint8_t bytes[SHOT_SIZE] = {(uint8_t)shot->weapon};
    for (size_t i = 0; i < SHOT_NUMBERS; i++)
    {
        uint64_t bits = 0;
        memcpy(&bits, &numbers[i], sizeof bits);
        put(bytes + 1 + 8 * i, bits, 8);
    }
    return tp_link_send(link, peer, TP_PACKET_SHOT, bytes, sizeof bytes);
}

void tp_send_farewell(tp_link *link, uint32_t peer, tp_farewell farewell)
{
    tp_link_dismiss(link, peer, (uint32_t)farewell << TP_FAREWELL_SHIFT | TP_PROTOCOL_VERSION);
}

unsigned tp_packet_kind_of(const tp_link_event *packet)
{
    return packet->size > 0 ? packet->bytes[0] : 0;
}

bool tp_read_greeting(const tp_link_event *packet, tp_greeting *greeting)
{
    if (tp_packet_kind_of(packet) != TP_PACKET_GREETING || packet->size <= 1 + GREETING_HEAD ||
        packet->size >= 1 + GREETING_HEAD + TP_NAME_SIZE)
        return false;
    const uint8_t *bytes = packet->bytes + 1;
    *greeting = (tp_greeting){get(bytes, 8), (uint32_t)get(bytes + 8, 4), ""};
    for (size_t i = 0; 1 + GREETING_HEAD + i < packet->size; i++)
    {
        if (bytes[GREETING_HEAD + i] < ' ') // it is printed
            return false;
        greeting->name[i] = (char)bytes[GREETING_HEAD + i];
    }
    return greeting->count <= TP_MAX_COUNT;
}

bool tp_read_shot(const tp_link_event *packet, tp_shot *shot)
{
    if (tp_packet_kind_of(packet) != TP_PACKET_SHOT || packet->size != 1 + SHOT_SIZE ||
        packet->bytes[1] > TP_WEAPON_GRENADE)
        return false;
    double n[SHOT_NUMBERS];
    bool valid = true;
    for (size_t i = 0; i < SHOT_NUMBERS; i++)
    {
        uint64_t bits = get(packet->bytes + 2 + 8 * i, 8);
        memcpy(&n[i], &bits, sizeof bits);
        valid &= i < 6 ? fabs(n[i]) <= farthest : n[i] >= 0 && n[i] <= TP_MAX_DAMAGE;
    }
    *shot = (tp_shot){packet->bytes[1], {n[0], n[1], n[2]}, {n[3], n[4], n[5]}, n[6]};
    return valid;
}

bool tp_is_bare(const tp_link_event *packet, tp_packet_kind kind)
{
    return packet->size == 1 && packet->bytes[0] == kind;
}
