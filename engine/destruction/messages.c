// What a server tells its clients. Each message only ever adds damage, so a second copy is
// harmless.
#include "destruction/replication.h"

#include <inttypes.h>
#include <string.h>

enum
{
    VERSION = 1,
    LENGTH_SIZE = 2,   // before each message in the outgoing queue
    LARGEST_HEAD = 72, // a message without its list of pieces, with its length
    PIECE_SIZE = 6,
    MOST_UNSENT = 16 << 20,
};

typedef enum message_type
{
    HIT = 1,
    BREAK,
    NOTICE,
    GONE,
} message_type;

static bool is_shared(const tp_destruction *self, const tp_record *record)
{
    tephra_role role = self->settings.role;
    return record->identified && (role == TEPHRA_ROLE_SERVER || role == TEPHRA_ROLE_DEDICATED);
}

static bool reserve(tp_destruction *self, size_t size)
{
    tp_bytes *out = &self->outgoing;
    if (self->sent > 0 && self->sent >= out->size / 2)
    {
        out->size -= self->sent;
        memmove(out->data, out->data + self->sent, out->size);
        self->sent = 0;
    }
    return tp_bytes_reserve(out, size);
}

tephra_result tp_reserve_messages(tp_destruction *self, const tp_record *record, uint32_t pieces)
{
    if (!is_shared(self, record))
        return TEPHRA_OK;
    if (self->outgoing.size - self->sent >= MOST_UNSENT)
        return tp_fail(self->context, TEPHRA_ERROR_INVALID,
                       "the damage is refused, as %d MiB of messages are unsent: a server must "
                       "take its messages, even while it has no clients",
                       MOST_UNSENT >> 20);
    return reserve(self, 2 * LARGEST_HEAD + pieces * PIECE_SIZE) ? TEPHRA_OK : TEPHRA_ERROR_MEMORY;
}

// Returns where the message starts.
static size_t begin(tp_bytes *out, message_type type, const tp_record *record)
{
    size_t start = out->size += LENGTH_SIZE;
    tp_put(out, VERSION, 1);
    tp_put(out, type, 1);
    tp_put(out, record->id, 8);
    return start;
}

static void end(tp_bytes *out, size_t start)
{
    tp_put_checksum(out, start);
    tp_bytes length = {.data = out->data + start - LENGTH_SIZE};
    tp_put(&length, out->size - start, LENGTH_SIZE);
}

// A direction as a point on an octahedron, whose lower half is folded out over the upper one's
// corners. Folding twice undoes it.
static void fold(float *x, float *y)
{
    float folded_x = copysignf(1 - fabsf(*y), *x);
    *y = copysignf(1 - fabsf(*x), *y);
    *x = folded_x;
}

static void put_direction(tp_bytes *out, tephra_vec3 v)
{
    float sum = fabsf(v.x) + fabsf(v.y) + fabsf(v.z), x = v.x / sum, y = v.y / sum;
    if (v.z < 0)
        fold(&x, &y);
    tp_put(out, (uint64_t)(lroundf(x * 127) + 127), 1);
    tp_put(out, (uint64_t)(lroundf(y * 127) + 127), 1);
}

static tephra_vec3 take_direction(tp_reader *in)
{
    float x = ((float)tp_take(in, 1) - 127) / 127;
    float y = ((float)tp_take(in, 1) - 127) / 127;
    float z = 1 - fabsf(x) - fabsf(y);
    if (z < 0)
        fold(&x, &y);
    return (tephra_vec3){x, y, z};
}

void tp_send_hit(tp_destruction *self, const tp_object *object, const tp_request *request)
{
    if (!is_shared(self, object->record))
        return;
    const tp_form *form = tp_object_form(object);
    tp_bytes *out = &self->outgoing;
    size_t start = begin(out, HIT, object->record);
    tp_put(out, form->signature, 4);
    tp_put_float(out, (float)request->lifespan);
    tp_put_vec3(out, tp_object_localize(object, request->hit.point));
    tp_put_vec3(out, tp_unrotate(object->pose.rotation, request->hit.normal));
    tp_put_float(out, request->hit.amount);
    tp_put_double(out, object->record->health);
    tp_put(out, form->count, 2);
    for (uint32_t i = 0; i < form->count; i++)
    {
        const tp_piece *piece = &object->pieces[i];
        if (piece->state != TP_LEAVING || piece->ticket != self->queue.tickets)
            continue;
        tp_put(out, i, 2);
        tp_put_float(out, piece->impulse);
    }
    end(out, start);
}

void tp_send_break(tp_destruction *self, const tp_object *object, const tp_request *request)
{
    if (!is_shared(self, object->record))
        return;
    tp_bytes *out = &self->outgoing;
    size_t start = begin(out, BREAK, object->record);
    tp_put(out, tp_object_form(object)->signature, 4);
    tp_put_float(out, (float)request->lifespan);
    tp_put_vec3(out, tp_object_localize(object, request->hit.point));
    put_direction(out, tp_unrotate(object->pose.rotation, request->hit.normal));
    tp_put_vec3(out, request->origin);
    end(out, start);
}

void tp_send_notice(tp_destruction *self, const tp_record *record)
{
    if (!is_shared(self, record))
        return;
    size_t start = begin(&self->outgoing, NOTICE, record);
    tp_put_double(&self->outgoing, record->health);
    end(&self->outgoing, start);
}

// It may pass MOST_UNSENT, by one for each break that was let in.
bool tp_send_gone(tp_destruction *self, const tp_record *record)
{
    if (!is_shared(self, record))
        return true;
    if (!reserve(self, LARGEST_HEAD))
        return false;
    end(&self->outgoing, begin(&self->outgoing, GONE, record));
    return true;
}

const void *tp_poll_outgoing(tp_destruction *self, size_t *size)
{
    const tp_bytes *out = &self->outgoing;
    *size = 0;
    if (self->sent == out->size)
        return NULL;
    tp_reader in = {.at = out->data + self->sent, .left = LENGTH_SIZE};
    *size = (size_t)tp_take(&in, LENGTH_SIZE);
    self->sent += LENGTH_SIZE + *size;
    return in.at;
}

typedef struct message
{
    message_type type;
    uint64_t id;
    uint32_t signature, count; // of the fracture
    float lifespan, amount;
    double health;
    tephra_vec3 point, normal, origin; // in the mesh
    tp_reader pieces;
} message;

static void read_hit(tp_reader *in, message *news)
{
    news->normal = tp_take_vec3(in);
    news->amount = tp_take_float(in);
    news->health = tp_take_double(in);
    news->count = (uint32_t)tp_take(in, 2);
    news->pieces = *in;
    in->faulty |= in->left == 0 || news->count > TEPHRA_MAX_MESH_PARTS || news->health == 0;
    while (in->left > 0 && !in->faulty)
    {
        uint64_t piece = tp_take(in, 2);
        float impulse = tp_take_float(in);
        in->faulty |= piece >= news->count || impulse > 1e12F;
    }
}

// Returns what is wrong with it, or null.
static const char *read_message(tp_reader in, message *news)
{
    if (in.left > 0 && in.at[0] > VERSION)
        return "is from a newer version of Tephra, or is no message at all";
    if (!tp_take_checksum(&in) || tp_take(&in, 1) != VERSION)
        return "is truncated or corrupt";
    news->type = (message_type)tp_take(&in, 1);
    news->id = tp_take(&in, 8);
    if (news->type == HIT || news->type == BREAK)
    {
        news->signature = (uint32_t)tp_take(&in, 4);
        news->lifespan = tp_take_float(&in);
        news->point = tp_take_vec3(&in);
    }
    if (news->type == HIT)
        read_hit(&in, news);
    else if (news->type == BREAK)
    {
        news->normal = take_direction(&in);
        news->origin = tp_take_vec3(&in);
    }
    else if (news->type == NOTICE)
    {
        news->health = tp_take_double(&in);
        in.faulty |= news->health == 0;
    }
    else
        in.faulty |= news->type != GONE;
    return in.faulty || in.left > 0 ? "is corrupt" : NULL;
}

static tp_request request_for(const tp_object *object, const message *news, float amount)
{
    tp_request request = {.origin = news->origin, .lifespan = news->lifespan};
    if (object)
        request.hit = (tephra_hit){
            tp_object_point(object, news->point),
            tp_rotate(object->pose.rotation, tp_direction(news->normal, TP_UP)), amount};
    return request;
}

static void lower_health(tp_record *record, double health)
{
    record->health = record->fate == TP_HURT ? fmin(record->health, health) : health;
    record->fate = TP_HURT;
}

static tephra_result take_hit(tp_destruction *self, tp_record *record, const message *news)
{
    tp_object *object = record->object;
    if (object && !tp_object_need_pieces(self, object))
        return TEPHRA_ERROR_MEMORY;
    // With no object to say which fracture is right, it is the latest.
    if (!tp_wounds_fit(record->wounds, news->signature, news->count))
    {
        tp_wounds *wounds = tp_wounds_create(&self->records, news->signature, news->count);
        if (!wounds)
            return TEPHRA_ERROR_MEMORY;
        tp_wounds_destroy(&self->records, record->wounds);
        record->wounds = wounds;
    }
    bool any = false;
    for (tp_reader in = news->pieces; in.left > 0;)
    {
        uint32_t piece = (uint32_t)tp_take(&in, 2);
        float impulse = tp_take_float(&in);
        tp_wound *wound = &record->wounds->items[piece];
        if (wound->detached)
            continue;
        any = wound->detached = true;
        if (impulse > 0) // rather than falling unharmed
            wound->harm = INFINITY;
        if (object)
            tp_queue_piece(self, object, piece, impulse);
    }
    lower_health(record, news->health);
    if (any && object)
    {
        tp_request request = request_for(object, news, news->amount);
        tp_destruction_raise(self, object, TEPHRA_EVENT_DAMAGED, &request.hit, 0);
        tp_queue_push(self, object, request);
    }
    return TEPHRA_OK;
}

static tephra_result check_fracture(tp_destruction *self, tp_object *object, const message *news)
{
    if (!tp_object_follow(self, object, true) || !tp_queue_reserve(self))
        return TEPHRA_ERROR_MEMORY;
    const tp_form *form = tp_object_form(object);
    if (form->signature == news->signature && (news->type != HIT || form->count == news->count))
        return TEPHRA_OK;
    return tp_fail(self->context, TEPHRA_ERROR_INVALID,
                   "the message was made for a different fracture than \"%s\" has here, which is "
                   "%08" PRIx32 " and not %08" PRIx32,
                   object->kind->desc.name, form->signature, news->signature);
}

static tephra_result apply(tp_destruction *self, tp_record *record, const message *news)
{
    tp_object *object = record->object;
    if (object && (news->type == HIT || news->type == BREAK))
    {
        tephra_result result = check_fracture(self, object, news);
        if (result != TEPHRA_OK)
            return result;
    }
    if (news->type == GONE && record->fate != TP_GONE)
        tp_destruction_finish(self, record);
    else if (record->fate >= TP_BROKEN)
        return TEPHRA_OK;
    else if (news->type == HIT)
        return take_hit(self, record, news);
    else if (news->type == BREAK)
        tp_destruction_break(
            self, record, request_for(object, news, object ? (float)tp_object_health(object) : 0));
    else
    {
        lower_health(record, news->health);
        record->noticed = true;
    }
    return TEPHRA_OK;
}

tephra_result tp_receive(tp_destruction *self, const void *bytes, size_t size)
{
    message news = {0};
    const char *fault = read_message((tp_reader){.at = bytes, .left = size}, &news);
    if (fault)
        return tp_fail(self->context, TEPHRA_ERROR_INVALID, "the message %s", fault);
    tp_record *record = tp_records_find(&self->records, news.id);
    if (!record)
    {
        record = tp_record_create(&self->records);
        if (!record)
            return TEPHRA_ERROR_MEMORY;
        tp_records_list(&self->records, record, news.id);
    }
    tephra_result result = apply(self, record, &news);
    if (result != TEPHRA_OK && !record->object && record->fate == TP_UNTOUCHED)
        tp_record_destroy(&self->records, record);
    return result;
}
