// Cuts the awake bodies into batches of whole islands, and each batch's pairs into rows.
//
// The tasks that found the pairs have joined the islands within each pack, so the stepping thread
// has only the few links between packs to follow. No cut depends on the number of threads.
#include "physics/state.h"

#include "base/sets.h"

#include <string.h>

enum
{
    BATCH_BODIES = 96, // enough to fill rows, few enough to stay in the second-level cache
};

static uint32_t clump_of(const tp_body *body, tp_clump *clumps, uint32_t *count)
{
    tp_pack *pack = body->pack;
    uint32_t lanes = pack->islands[body->lane], *index = &pack->clumps[tp_lowest_bit(lanes)];
    if (!(pack->linked & lanes))
    {
        pack->linked |= lanes;
        *index = (*count)++;
        clumps[*index] = (tp_clump){pack, lanes, *index, *index};
    }
    return TP_SET_ROOT(clumps, *index);
}

static uint32_t join_clumps(tp_physics *physics)
{
    tp_clump *clumps = physics->clumps.items;
    uint32_t count = 0;
    for (uint32_t i = 0; i < physics->active_count; i++)
        for (uint32_t at = physics->active[i]->first_link; at != TP_NONE;
             at = tp_pair_at(physics, at)->next_link)
        {
            uint32_t a = clump_of(tp_pair_at(physics, at)->a, clumps, &count);
            uint32_t b = clump_of(tp_pair_at(physics, at)->b, clumps, &count);
            if (a == b)
                continue;
            clumps[TP_MAX(a, b)].parent = TP_MIN(a, b);
            uint32_t after_a = clumps[a].next;
            clumps[a].next = clumps[b].next;
            clumps[b].next = after_a;
        }
    return count;
}

static void add_share(tp_physics *physics, tp_batch *batch, tp_pack *pack, uint32_t lanes)
{
    tp_clump *shares = physics->shares.items;
    shares[batch->first_share + batch->share_count++] = (tp_clump){.pack = pack, .lanes = lanes};
    batch->body_count += tp_count_bits(lanes);
    batch->most_pairs += tp_ledger_now(physics, pack)->count / TP_TOUCHING_LINES;
}

// The pairs, then each body's next free row, then the lanes taken in each row.
static uint32_t tallies_of(const tp_batch *batch)
{
    return (uint32_t)tp_round_up(2 * (size_t)batch->most_pairs + batch->body_count + 2,
                                 TP_CACHE_LINE / sizeof(uint32_t));
}

static tp_batch *close_if_full(tp_batch *batch)
{
    if (batch->body_count < BATCH_BODIES)
        return batch;
    batch[1] = (tp_batch){.first_share = batch->first_share + batch->share_count,
                          .first_tally = batch->first_tally + tallies_of(batch)};
    return batch + 1;
}

bool tp_batches_form(tp_physics *physics)
{
    tp_context *context = physics->desc.context;
    size_t awake = physics->awake;
    if (!tp_buffer_fit(context, &physics->clumps, awake * sizeof(tp_clump), 0) ||
        !tp_buffer_fit(context, &physics->shares, awake * sizeof(tp_clump), 0) ||
        !tp_buffer_fit(context, &physics->batches, (awake / BATCH_BODIES + 1) * sizeof(tp_batch),
                       0))
        return false;

    const tp_clump *clumps = physics->clumps.items;
    uint32_t clump_count = join_clumps(physics), next = 0;
    tp_batch *first = physics->batches.items, *batch = first;
    *batch = (tp_batch){0};
    // An island goes with its first pack, so that one thread tends to meet the same bodies.
    for (uint32_t i = 0; i < physics->active_count; i++)
    {
        tp_pack *pack = physics->active[i];
        if (pack->awake & ~pack->linked)
            add_share(physics, batch, pack, pack->awake & ~pack->linked);
        for (; next < clump_count && (clumps[next].parent != next || clumps[next].pack->place <= i);
             next++)
            for (uint32_t at = clumps[next].next; clumps[next].parent == next; at = clumps[at].next)
            {
                add_share(physics, batch, clumps[at].pack, clumps[at].lanes);
                if (at == next)
                    break;
            }
        batch = close_if_full(batch);
    }
    physics->batch_count = (uint32_t)(batch - first) + (batch->body_count > 0);
    size_t tallies = (size_t)batch->first_tally + tallies_of(batch);
    return tp_buffer_fit(context, &physics->tallies, tallies * sizeof(uint32_t), 0);
}

// Each pair takes the first free seat after its bodies' earlier pairs. So the rows give just what
// solving the pairs one by one would, whatever else is in the batch.
static uint32_t seat_pairs(const tp_physics *physics, const tp_batch *batch, bool paired,
                           uint32_t first_row)
{
    const uint32_t *indices = tp_batch_pairs(physics, batch);
    uint32_t *free_rows = tp_batch_pairs(physics, batch) + batch->most_pairs;
    uint32_t *taken = free_rows + batch->body_count + 1;
    memset(free_rows, 0, (batch->body_count + 1) * sizeof *free_rows);
    uint32_t open = 0, rows = 0;
    for (uint32_t i = 0; i < batch->pair_count; i++)
    {
        tp_pair *pair = tp_pair_at(physics, indices[i]);
        if ((pair->b != NULL) != paired)
            continue;
        uint32_t a = pair->a->slot, b = paired ? pair->b->slot : a;
        uint32_t row = TP_MAX(open, TP_MAX(free_rows[a], free_rows[b]));
        while (row < rows && taken[row] == TP_OCTET)
            row++;
        if (row == rows)
            taken[rows++] = 0;
        pair->seat = (first_row + row) * TP_OCTET + taken[row]++;
        free_rows[a] = free_rows[b] = row + 1;
        while (open < rows && taken[open] == TP_OCTET)
            open++;
    }
    return first_row + rows;
}

void tp_batch_seat(const tp_physics *physics, tp_batch *batch)
{
    const tp_clump *shares = tp_batch_shares(physics, batch);
    uint32_t *indices = tp_batch_pairs(physics, batch);
    for (const tp_clump *share = shares; share < shares + batch->share_count; share++)
        TP_EACH_LANE (lane, share->lanes)
        {
            uint32_t first = tp_ledger_now(physics, share->pack)->first[lane];
            tp_prefetch(&share->pack->bodies[lane].slot, 1);
            if (first != TP_NONE)
                tp_prefetch(tp_pair_at(physics, first), 1);
        }
    uint32_t slot = 1; // 0 is for all that stands still
    for (const tp_clump *share = shares; share < shares + batch->share_count; share++)
        TP_EACH_LANE (lane, share->lanes)
        {
            share->pack->bodies[lane].slot = slot++;
            for (uint32_t at = tp_ledger_now(physics, share->pack)->first[lane]; at != TP_NONE;
                 at = tp_pair_at(physics, at)->next)
                if (tp_pair_at(physics, at)->count > 0)
                {
                    indices[batch->pair_count++] = at;
                    batch->mover_count += tp_pair_at(physics, at)->moving;
                }
        }
    // Colliders have the last word, so that a load presses bodies into each other and not into
    // them.
    batch->paired_rows = seat_pairs(physics, batch, true, 0);
    batch->row_count = seat_pairs(physics, batch, false, batch->paired_rows);
}
