// Kinds of object, and the names that outlast them. A kind never changes: a reload makes another.
#ifndef TEPHRA_DESTRUCTION_KINDS_H
#define TEPHRA_DESTRUCTION_KINDS_H

#include "assets/meshes.h"
#include "physics/physics.h"

#include <tephra/destructible.h>

enum
{
    TP_LINEAGE_BUCKETS = 256,
};

typedef struct tp_kind tp_kind;

typedef enum tp_footing
{
    TP_FLOATING, // nothing ever joined it to an anchor, so it has no support to lose
    TP_HELD,
    TP_ANCHOR,
} tp_footing;

/// What a kind knows once its meshes have loaded or failed.
typedef struct tp_form
{
    const tp_mesh_view *intact, *pieces; // null where there is none to be had
    tp_shape shape;                      // of `intact`
    tephra_vec3 centre;                  // of mass
    const tp_solid *solids;
    uint32_t count, signature;
    uint64_t digest; // the same only if every vertex is
    tp_kit *kit;
    tephra_fragment_rules *rules;
    /// With `support`. Piece i touches neighbours[first_neighbour[i]] up to the next one's first.
    uint32_t *first_neighbour, *neighbours;
    uint8_t *footing;
    uint32_t *trail; // scratch for a search, as is the next
    bool *reached;
    bool faulty;
    tp_arena arena;
} tp_form;

/// All the kinds that have had one name.
typedef struct tp_lineage
{
    tp_kind *installed;
    tp_kind *held;         // the one that is in use on the name's behalf
    uint32_t kinds, holds; // it lasts while it has either
    bool kept;             // by a preload
    double lingers_until;  // 0 unless it does
    struct tp_lineage *same_bucket;
    struct tp_lineage *previous, *next; // of those that are installed
    char name[];
} tp_lineage;

struct tp_kind
{
    tephra_destructible_desc desc; // with copies of all that it points to
    tp_lineage *lineage;
    tp_mesh *mesh, *fragments; // the same where only one serves
    uint32_t references;
    uint32_t users; // who want its meshes; each holds a reference too
    bool confined;
    bool ready;    // `form` is made, and stays while there are users
    bool measured; // `box` is known
    bool warned;   // that its pieces were reset
    bool warned_of_effects;
    tp_box box;
    tp_form form;
    tp_arena arena;
};

typedef struct tp_kinds
{
    tp_context *context;
    tp_physics *physics;
    tp_lineage *buckets[TP_LINEAGE_BUCKETS];
    tp_lineage *first, *last;
    bool changed; // since the objects last followed
} tp_kinds;

/// Checks all of `desc` but its meshes.
tephra_result tp_kind_check(tp_context *context, const tephra_destructible_desc *desc,
                            bool confined);
/// Takes over a reference to each mesh, unless it fails and returns null.
tp_kind *tp_kind_create(tp_kinds *kinds, const tephra_destructible_desc *desc, tp_mesh *mesh,
                        tp_mesh *fragments, bool confined);
void tp_kind_release(tp_kinds *kinds, tp_kind *kind);

/// Its meshes load, and stay until each such call has been undone. Returns `kind`.
tp_kind *tp_kind_use(tp_kind *kind, tp_priority priority);
/// Null is ignored.
void tp_kind_disuse(tp_kinds *kinds, tp_kind *kind);

/// Makes the form of a kind in use if its meshes have come, and returns `ready`. After a wait, it
/// fails only for want of memory.
bool tp_kind_prepare(tp_kinds *kinds, tp_kind *kind, bool wait);
/// Whether its meshes have loaded or failed.
bool tp_kind_has_arrived(const tp_kind *kind);
/// Sets `box`, and for that loads the intact mesh alone.
tephra_result tp_kind_measure(tp_kinds *kinds, tp_kind *kind);

/// Reports "file:line: destructible "name" ...".
void tp_kind_report(tp_context *context, const tp_kind *kind, tephra_log_level level,
                    const char *format, ...) TP_PRINTF(4, 5);

/// By its full name, installed or not.
tp_lineage *tp_kinds_find(const tp_kinds *kinds, const char *name);
void tp_kinds_install(tp_kinds *kinds, tp_kind *kind);
void tp_kinds_uninstall(tp_kinds *kinds, tp_kind *kind);

/// Uses the kind that has the name now, or none, as the holds ask. It may free the lineage.
void tp_lineage_review(tp_kinds *kinds, tp_lineage *lineage);
/// Reviews each, once lingering is over at `now`. Returns when the next will be.
double tp_kinds_review(tp_kinds *kinds, double now);
/// Uninstalls all, and drops every hold.
void tp_kinds_clear(tp_kinds *kinds);

/// Fails only for want of memory.
bool tp_form_create(tp_kinds *kinds, tp_kind *kind);
void tp_form_destroy(tp_kinds *kinds, tp_form *form);
/// Marks as `reached` the pieces that are joined to an anchor. Those that are so marked beforehand
/// are missing: they hold nothing up.
void tp_form_search(const tp_form *form);
/// Warns of what is allowed but unlikely to be meant. The kind is ready.
void tp_kind_advise(tp_context *context, const tp_kind *kind);

#endif
