#include "render/poses.h"

#include <math.h>
#include <string.h>

enum
{
    BYTES_EACH = sizeof(tp_packed_pose) + sizeof(uint64_t),
    LONGEST_GAP = 8, // of poses that are the same, which costs less to send than a further call
};

/// Poses that wait to be sent.
typedef struct run
{
    uint32_t first, end;
} run;

void tp_pose_copy_destroy(tp_pose_copy *copy)
{
    if (copy->table.buffer)
        copy->backend->calls->destroy_table(copy->backend, &copy->table);
    tp_release(copy->context, copy->packed, (size_t)copy->capacity * BYTES_EACH);
    *copy =
        (tp_pose_copy){.context = copy->context, .backend = copy->backend, .stats = copy->stats};
}

static bool start_again(tp_pose_copy *copy, uint32_t capacity)
{
    tp_pose_copy_destroy(copy);
    copy->packed = tp_allocate_zeroed(copy->context, (size_t)capacity * BYTES_EACH);
    if (!copy->packed)
        return false;
    copy->capacity = capacity;
    copy->revisions = (uint64_t *)(copy->packed + capacity);
    copy->table = copy->backend->calls->create_table(copy->backend, copy->packed,
                                                     capacity * sizeof(tp_packed_pose));
    if (!copy->table.buffer)
        tp_pose_copy_destroy(copy);
    return copy->table.buffer != 0;
}

static tp_packed_pose pack(const tephra_part_pose *pose)
{
    if (!(pose->scale > 0))
        return (tp_packed_pose){0};
    float root = sqrtf(pose->scale);
    tephra_quat q = pose->rotation;
    return (tp_packed_pose){{pose->position[0], pose->position[1], pose->position[2]},
                            pose->opacity,
                            {q.x * root, q.y * root, q.z * root, q.w * root}};
}

static void send(tp_pose_copy *copy, run waiting)
{
    size_t size = (waiting.end - waiting.first) * sizeof(tp_packed_pose);
    if (size > 0)
        copy->backend->calls->update_table(copy->backend, &copy->table,
                                           waiting.first * sizeof(tp_packed_pose),
                                           copy->packed + waiting.first, size);
    copy->stats->pose_bytes += size;
}

static void update_pose(tp_pose_copy *copy, uint32_t index, const tephra_part_pose *pose,
                        run *waiting)
{
    tp_packed_pose packed = pack(pose);
    // NOLINTNEXTLINE(*-suspicious-memory-comparison,cert-*): it is the bytes that would be sent
    if (memcmp(&packed, &copy->packed[index], sizeof packed) == 0)
        return;
    copy->packed[index] = packed;
    if (waiting->first == waiting->end || index < waiting->end ||
        index > waiting->end + LONGEST_GAP)
    {
        send(copy, *waiting);
        waiting->first = index;
    }
    waiting->end = index + 1;
}

bool tp_pose_copy_update(tp_pose_copy *copy, const tephra_draw_list *list)
{
    if (copy->capacity < list->pose_count && !start_again(copy, list->pose_count))
        return false;
    run waiting = {0};
    for (uint32_t object = 0; object < list->object_count; object++)
    {
        const tephra_mesh_instance *each = &list->objects[object];
        if (copy->revisions[each->first_pose] == each->revision)
            continue;
        copy->revisions[each->first_pose] = each->revision;
        for (uint32_t i = each->first_pose; i < each->first_pose + each->pose_count; i++)
            update_pose(copy, i, &list->poses[i], &waiting);
    }
    send(copy, waiting);
    return true;
}
