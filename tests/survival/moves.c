// Each move makes a call with whatever arguments come up, and checks what the headers promise of
// its answer. One that only reads returns TEPHRA_ERROR_STALE if it finds nothing.
#include "caller.h"

#include <stdlib.h>

#define MOVE(name) static tephra_result name(caller *self)
#define ANY(member, kind) any_handle(self, kind).member
#define ANY_EFFECT_NAME                                                                            \
    ANY_NAME(self, "puff", "snow", "rain", "rocket", "figures", "c:dots", "mod:spark")
#define ANY_KIND_NAME ANY_NAME(self, "crate", "wall", "wall", "shard", "c:block")
#define ANY_SCENE_NAME ANY_NAME(self, "town", "stall", "c:yard")
#define ANY_EMITTER ANY_NAME(self, "first", NULL, "stars")
#define MAYBE(type, value) (roll(self, 4) ? (const type[]){value} : NULL)
#define ANY_POSE MAYBE(tephra_position, any_position(self)), MAYBE(tephra_quat, any_rotation(self))

static tephra_result found(bool is_found)
{
    return is_found ? TEPHRA_OK : TEPHRA_ERROR_STALE;
}

static tephra_result made(bool is_made)
{
    return is_made ? TEPHRA_OK : TEPHRA_ERROR_INVALID;
}

static void check_place(tephra_position at)
{
    assert_false(isnan(at.x) || isnan(at.y) || isnan(at.z));
}

// Hooks, which make moves of their own.

static void meddle(caller *self)
{
    if (self->depth >= 2 || roll(self, 2))
        return;
    self->depth++;
    make_a_move(self);
    self->depth--;
}

static void on_start(void *user, tephra_effect effect)
{
    keep(user, EFFECT, (handle){.effect = effect});
    meddle(user);
}

static void on_event(void *user, const tephra_event *event)
{
    check_place(event->position);
    meddle(user);
}

static void on_release(void *user)
{
    caller *self = user;
    assert_true(self->definitions-- > 0);
}

static double any_answer(void *user, tephra_hook hook, double so_far, const tephra_question *asked)
{
    assert_true(so_far >= 0 && asked->status);
    bool is_a_choice = hook == TEPHRA_HOOK_CAN_DETACH || hook == TEPHRA_HOOK_SHOULD_PRELOAD;
    return is_a_choice ? roll(user, 2) : any_number(user, 0.5, 2) * fmin(so_far, 1e6);
}

// The world.

MOVE(step)
{
    bool is_long = roll(self, 40) == 0;
    tephra_result result = tephra_world_step(self->world, any_number(self, 0, is_long ? 2 : 0.05));
    assert_true(self->depth == 0 || result != TEPHRA_OK);
    return result;
}

MOVE(wait_for_assets)
{
    return tephra_world_wait_for_assets(self->world);
}

MOVE(set_camera)
{
    tephra_camera camera = {any_position(self), any_position(self)};
    camera.position.z += roll(self, 2) * 60;
    camera.target.z += roll(self, 2) * 90;
    return tephra_world_set_camera(self->world, &camera);
}

MOVE(shift_origin)
{
    return tephra_world_shift_origin(self->world, (tephra_position){any_number(self, -1, 1), 0, 0});
}

MOVE(set_particle_budget)
{
    double budget = any_number(self, 0, 400);
    tephra_result result = tephra_world_set_particle_budget(self->world, budget);
    self->particle_budget = result == TEPHRA_OK ? budget : self->particle_budget;
    return result;
}

MOVE(set_policy)
{
    tephra_world_set_policy(self->world, roll(self, 2) ? any_answer : NULL, self);
    return tephra_world_set_status(self->world, MAYBE(double, any_number(self, 10, 90)),
                                   MAYBE(double, any_number(self, 0, 120)));
}

MOVE(trim)
{
    uint64_t hash = tephra_world_hash(self->world), bytes = self->memory.bytes;
    tephra_world_trim(self->world);
    assert_true(tephra_world_hash(self->world) == hash && self->memory.bytes <= bytes);
    return TEPHRA_OK;
}

MOVE(profile)
{
    uint32_t count = 0;
    while (tephra_world_cost_at(self->world, count))
        assert_true(++count < 1000);
    return tephra_world_set_profiling(self->world, roll(self, 3));
}

MOVE(poll_events)
{
    for (const tephra_event *event; (event = tephra_world_poll_event(self->world));)
    {
        check_place(event->position);
        assert_true((event->effect.generation == 0) != (event->object.generation == 0));
    }
    tephra_bounds box;
    if (tephra_world_bounds(self->world, &box))
        assert_true(box.min.x <= box.max.x && box.min.y <= box.max.y && box.min.z <= box.max.z);
    return TEPHRA_OK;
}

MOVE(draw)
{
    tephra_view view = tephra_view_default();
    view.pass = roll(self, 4) ? TEPHRA_PASS_ALL : (tephra_draw_pass)roll(self, 4);
    tephra_view_look_at(&view, (tephra_position){1, 2, any_number(self, 2, 20)}, any_position(self),
                        any_float(self, 1, 2), 1, 0.1F, 100);
    uint64_t hash = tephra_world_hash(self->world);
    const tephra_draw_list *list = tephra_world_draw_list(self->world, &view);
    if (list)
        check_draw_list(list);
    assert_int_equal(tephra_world_hash(self->world), hash);
    return made(list);
}

// Packs.

MOVE(mount)
{
    const char *path = ANY_NAME(self, "fair.lua", "mod.lua", "spray.xml");
    return fair_mount(self->world, path, roll(self, 2));
}

MOVE(unmount)
{
    const char *pack = ANY_NAME(self, "fair", "mod", "mod.lua", "spray");
    tephra_result result = tephra_world_unmount(self->world, pack);
    if (result == TEPHRA_OK && strcmp(pack, "fair") == 0 && roll(self, 8))
        return fair_mount(self->world, "fair.lua", false); // little can be done without it
    return result;
}

MOVE(reload)
{
    fair_edit(&self->shelf, roll(self, FAIR_EDITIONS + 1));
    return tephra_world_reload(self->world);
}

// Definitions and assets from C.

MOVE(define_effect)
{
    static const tephra_param PARAMS[] = {{"rate", TEPHRA_TYPE_FLOAT, {20}}};
    static const char *const FORCES[] = {"drag", "spin", "size", "inherit_velocity"};
    recipe r;
    recipe_init(&r, "c:dots");
    recipe_burst(&r, any_number(self, 0, 9));
    recipe_add(&r, "lifetime", tephra_number(any_number(self, 0.05, 0.5)));
    recipe_add(&r, FORCES[roll(self, LENGTH(FORCES))], between(0, any_number(self, 1, 2)));
    r.emitter.max = 1 + roll(self, 99);
    r.emitter.rate = tephra_parameter("rate");
    r.emitter.duration = any_number(self, 0.1, 1);
    r.emitter.loop = roll(self, 2);
    r.emitter.prewarm = any_number(self, 0, 0.1);
    r.emitter.texture = roll(self, 3) ? (tephra_texture){0} : ANY(texture, TEXTURE);
    self->gave_stale &= r.emitter.texture.generation != 0;
    r.effect.params = PARAMS;
    r.effect.param_count = LENGTH(PARAMS);
    r.effect.events = &(tephra_timed_event){any_number(self, 0, 0.1), "tick"};
    r.effect.event_count = 1;
    r.effect.user = self;
    r.effect.on_start = on_start;
    r.effect.on_event = on_event;
    r.effect.on_release = on_release;
    self->definitions++;
    tephra_result result = tephra_world_define_effect(self->world, &r.effect);
    self->definitions -= result != TEPHRA_OK;
    return result;
}

MOVE(define_destructible)
{
    tephra_destructible_desc desc = tephra_destructible_desc_default();
    desc.name = "c:block";
    desc.fragments = ANY(mesh, MESH);
    desc.health = any_float(self, 1, 60);
    desc.density = any_float(self, 1, 2000);
    desc.friction = any_float(self, 0, 1);
    desc.impulse_strength = any_float(self, 0, 9);
    desc.lifespan = any_number(self, 0, 1);
    desc.ending = (tephra_ending)roll(self, 2);
    desc.partial = desc.support = roll(self, 2);
    desc.fragment.only_on_full_destruction = false;
    desc.user = self;
    desc.on_event = on_event;
    desc.on_release = on_release;
    self->definitions++;
    tephra_result result = tephra_world_define_destructible(self->world, &desc);
    self->definitions -= result != TEPHRA_OK;
    return result;
}

MOVE(define_scene)
{
    tephra_actor_desc actors[] = {tephra_actor_desc_default(), tephra_actor_desc_default()};
    for (uint32_t i = 0; i < LENGTH(actors); i++)
    {
        actors[i].name = i ? "b" : ANY_NAME(self, "a");
        actors[i].type = (tephra_actor_type)roll(self, 3);
        actors[i].kind = actors[i].type == TEPHRA_ACTOR_EFFECT  ? ANY_NAME(self, "c:dots")
                         : actors[i].type == TEPHRA_ACTOR_SCENE ? ANY_NAME(self, "fair:stall")
                                                                : ANY_NAME(self, "c:block");
        actors[i].position = any_position(self);
        actors[i].scale = any_float(self, 0.5, 2);
        actors[i].always_loaded = roll(self, 2);
    }
    tephra_scene_desc desc = tephra_scene_desc_default();
    desc.name = "c:yard";
    desc.actors = actors;
    desc.actor_count = LENGTH(actors);
    return tephra_world_define_scene(self->world, &desc);
}

MOVE(make_mesh)
{
    tephra_mesh mesh = roll(self, 2)
                           ? tephra_mesh_box(self->world, any_vector(self), NULL)
                           : shelf_open(&self->shelf, ANY_NAME(self, "row.obj", "fin.gltf"));
    return keep(self, MESH, (handle){.mesh = mesh});
}

MOVE(fracture)
{
    tephra_fracture_desc desc = tephra_fracture_desc_default();
    desc.pieces = roll(self, 5);
    desc.uv_scale = any_float(self, 1, 2);
    return keep(self, MESH,
                (handle){.mesh = tephra_mesh_fracture(self->world, ANY(mesh, MESH), &desc)});
}

MOVE(read_mesh)
{
    const tephra_mesh_data *mesh = tephra_mesh_read(self->world, ANY(mesh, MESH));
    assert_true(!mesh || isfinite(measure(mesh).area));
    return made(mesh);
}

MOVE(make_texture)
{
    tephra_texture texture = tephra_texture_decode(self->world, "dot.tga", TWO_PIXELS,
                                                   roll(self, 9) ? sizeof TWO_PIXELS - 1 : 6);
    return keep(self, TEXTURE, (handle){.texture = texture});
}

// Something else may keep either alive, so its handle is not known to be stale afterwards.
MOVE(release_assets)
{
    tephra_mesh_release(self->world, ANY(mesh, MESH));
    tephra_texture_release(self->world, ANY(texture, TEXTURE));
    self->gave_stale = false;
    return TEPHRA_OK;
}

// Effects.

static tephra_argument any_argument(caller *self)
{
    if (roll(self, 3))
        return (tephra_argument){ANY_NAME(self, "rate"), 1, {any_number(self, 0, 90)}};
    tephra_position at = any_position(self);
    return (tephra_argument){"target", roll(self, 9) ? 3 : roll(self, 9), {at.x, at.y, at.z}};
}

MOVE(play)
{
    tephra_argument argument = any_argument(self);
    tephra_play_desc desc = tephra_play_desc_default();
    desc.position = any_position(self);
    desc.rotation = any_rotation(self);
    desc.scale = any_float(self, 0.5, 2);
    desc.keep = roll(self, 2);
    desc.params = &argument;
    desc.param_count = roll(self, 2);
    desc.size = roll(self, 50) ? desc.size : 0;
    tephra_effect effect = tephra_world_play(self->world, ANY_EFFECT_NAME, &desc);
    if (effect.generation != 0 && !tephra_effect_definition(self->world, effect))
        return TEPHRA_OK; // its own hook has killed it
    return keep(self, EFFECT, (handle){.effect = effect});
}

MOVE(move_effect)
{
    return (roll(self, 3) ? tephra_effect_move
                          : tephra_effect_teleport)(self->world, ANY(effect, EFFECT), ANY_POSE);
}

MOVE(set_param)
{
    tephra_effect effect = ANY(effect, EFFECT);
    tephra_argument argument = any_argument(self);
    tephra_result result = tephra_effect_set(self->world, effect, &argument);
    double value[4];
    if (result == TEPHRA_OK &&
        tephra_effect_get(self->world, effect, argument.name, value) == TEPHRA_OK)
        assert_near(value[0], argument.value[0], 1e-6 * (1 + fabs(argument.value[0])));
    return result;
}

MOVE(emit)
{
    tephra_position at = any_position(self);
    tephra_emit_desc desc = tephra_emit_desc_default();
    desc.count = roll(self, 20) ? roll(self, 20) : UINT32_MAX;
    desc.position = roll(self, 2) ? &at : NULL;
    desc.velocity = any_vector(self);
    return tephra_effect_emit(self->world, ANY(effect, EFFECT), ANY_EMITTER, &desc);
}

MOVE(stop_or_restart)
{
    return (roll(self, 2) ? tephra_effect_stop : tephra_effect_restart)(self->world,
                                                                        ANY(effect, EFFECT));
}

MOVE(kill_effect)
{
    handle given = any_handle(self, EFFECT);
    return freed(self, EFFECT, given, tephra_effect_kill(self->world, given.effect));
}

MOVE(recolor)
{
    tephra_color tint = {any_float(self, 0, 2), 1, 1, any_float(self, 0, 1)};
    return tephra_effect_recolor(self->world, ANY(effect, EFFECT), tint, any_float(self, -9, 9));
}

MOVE(read_effect)
{
    tephra_effect effect = ANY(effect, EFFECT);
    tephra_effect_count(self->world, effect, NULL); // it wakes, and its hooks may do anything
    const tephra_effect_info *info = tephra_effect_definition(self->world, effect);
    uint32_t total = 0;
    for (uint32_t e = 0; info && e < info->emitter_count; e++)
    {
        const char *name = info->emitters[e]->name;
        uint32_t count = tephra_effect_count(self->world, effect, name);
        for (uint32_t i = 0; i < count; i++)
            assert_true(tephra_effect_particle(self->world, effect, name, i)->life <= 1);
        assert_null(tephra_effect_particle(self->world, effect, name, count));
        assert_true(count <= info->emitters[e]->max);
        total += count;
    }
    assert_int_equal(tephra_effect_count(self->world, effect, NULL), total);
    assert_true(total == 0 || tephra_effect_alive(self->world, effect));
    assert_int_equal(tephra_effect_pose(self->world, effect, NULL, NULL), found(info));
    return found(info);
}

// Objects.

static tephra_place_desc any_placing(caller *self)
{
    tephra_place_desc desc = tephra_place_desc_default();
    desc.position = any_position(self);
    desc.rotation = any_rotation(self);
    desc.scale = any_float(self, 0.5, 2);
    desc.velocity = any_vector(self);
    return desc;
}

MOVE(place)
{
    tephra_place_desc desc = any_placing(self);
    desc.identified = roll(self, 4);
    desc.id = roll(self, 12);
    desc.id_text = roll(self, 9) ? NULL : ANY_NAME(self, "door", "fair:town/gate");
    return keep(self, OBJECT,
                (handle){.object = tephra_world_place(self->world, ANY_KIND_NAME, &desc)});
}

MOVE(debris)
{
    tephra_place_desc desc = any_placing(self);
    handle object = {0};
    tephra_result result = tephra_world_debris(self->world, ANY_KIND_NAME, &desc, &object.object);
    keep(self, OBJECT, object);
    return result;
}

MOVE(hold_or_release)
{
    return (roll(self, 2) ? tephra_world_hold_destructible
                          : tephra_world_release_destructible)(self->world, ANY_KIND_NAME);
}

MOVE(preload)
{
    const char *name = ANY_KIND_NAME;
    tephra_bounds box;
    tephra_world_destructible_ready(self->world, name);
    if (roll(self, 2))
        return tephra_world_preload(self->world, name, MAYBE(float, any_float(self, 0, 1)), NULL);
    return roll(self, 2) ? tephra_world_destructible_bounds(self->world, name, &box)
                         : tephra_world_check_destructible(self->world, name);
}

MOVE(damage)
{
    tephra_destructible object = ANY(object, OBJECT);
    const tephra_destructible_info *info = tephra_destructible_read(self->world, object);
    tephra_position point = info ? info->position : any_position(self);
    point.y += any_number(self, 0, 3);
    return tephra_destructible_damage(self->world, object, any_float(self, 0, 90), &point,
                                      MAYBE(tephra_vec3, any_vector(self)));
}

MOVE(blast)
{
    tephra_blast_desc desc = tephra_blast_desc_default();
    desc.origin = any_position(self);
    desc.radius = any_float(self, 0, 5);
    desc.strength = any_float(self, 0, 90);
    desc.as_velocity = roll(self, 2);
    desc.falloff = (tephra_falloff)roll(self, 2);
    return (roll(self, 2) ? tephra_world_radial_damage : tephra_world_radial_impulse)(self->world,
                                                                                      &desc);
}

MOVE(push)
{
    return tephra_destructible_impulse(self->world, ANY(object, OBJECT), roll(self, 4),
                                       any_vector(self));
}

MOVE(move_object)
{
    return tephra_destructible_move(self->world, ANY(object, OBJECT), ANY_POSE,
                                    MAYBE(tephra_vec3, any_vector(self)));
}

MOVE(attach_or_detach)
{
    tephra_attach_desc desc = tephra_attach_desc_default();
    desc.offset = any_vector(self);
    desc.duration = any_number(self, 0, 1);
    if (roll(self, 5) == 0)
        return tephra_effect_detach(self->world, ANY(effect, EFFECT));
    return tephra_effect_attach(self->world, ANY(effect, EFFECT), ANY(object, OBJECT),
                                roll(self, 4), &desc);
}

MOVE(remove_object)
{
    handle given = any_handle(self, OBJECT);
    return freed(self, OBJECT, given,
                 (roll(self, 2) ? tephra_destructible_remove
                                : tephra_destructible_unload)(self->world, given.object));
}

MOVE(forget_damage)
{
    return tephra_world_forget_damage(self->world, roll(self, 12));
}

MOVE(read_object)
{
    tephra_destructible object = ANY(object, OBJECT);
    uint32_t count = tephra_destructible_fragment_count(self->world, object);
    for (uint32_t i = 0; i < count; i++)
    {
        const tephra_fragment *piece = tephra_destructible_fragment(self->world, object, i);
        assert_true(piece->index == i && piece->name && piece->mass >= 0);
        check_place(piece->exists ? piece->position : (tephra_position){0});
    }
    assert_true(count == 0 || !tephra_destructible_fragment(self->world, object, count));
    const tephra_destructible_info *info = tephra_destructible_read(self->world, object);
    assert_true(info ? info->health >= 0 && info->health <= info->max_health : count == 0);
    assert_true(!info || (info->health > 0) == (info->state == TEPHRA_STATE_INTACT));
    return found(info);
}

MOVE(raycast)
{
    const tephra_ray_hit *hit =
        tephra_world_raycast(self->world, any_position(self), any_position(self), roll(self, 8));
    if (!hit)
        return found(false);
    assert_true(hit->distance >= 0 && !hit->object.generation != !hit->collider.generation);
    check_place(hit->point);
    assert_true(hit->collider.generation || tephra_destructible_read(self->world, hit->object));
    return TEPHRA_OK;
}

MOVE(overlap)
{
    uint32_t count = 0;
    const tephra_destructible *objects =
        tephra_world_overlap(self->world, any_position(self), any_number(self, 0, 4), &count);
    for (uint32_t i = 0; objects && i < count; i++)
        assert_non_null(tephra_destructible_read(self->world, objects[i]));
    return made(objects);
}

// Colliders.

MOVE(add_collider)
{
    tephra_collider_desc desc = tephra_collider_desc_default();
    desc.shape = (tephra_shape)roll(self, TEPHRA_SHAPE_MESH + 2);
    desc.position = any_position(self);
    desc.rotation = any_rotation(self);
    desc.offset = any_number(self, -3, -2);
    desc.box = any_vector(self);
    desc.radius = any_float(self, 0.1, 1);
    if (desc.shape == TEPHRA_SHAPE_MESH)
        desc.mesh = ANY(mesh, MESH);
    return keep(self, COLLIDER,
                (handle){.collider = tephra_world_add_collider(self->world, &desc)});
}

MOVE(move_collider)
{
    return (roll(self, 3) ? tephra_collider_move : tephra_collider_teleport)(
        self->world, ANY(collider, COLLIDER), ANY_POSE);
}

MOVE(remove_collider)
{
    handle given = any_handle(self, COLLIDER);
    return freed(self, COLLIDER, given, tephra_collider_remove(self->world, given.collider));
}

// Scenes.

MOVE(load_or_unload)
{
    return (roll(self, 3) ? tephra_world_load_scene : tephra_world_unload_scene)(self->world,
                                                                                 ANY_SCENE_NAME);
}

MOVE(add_source)
{
    tephra_source_desc desc = tephra_source_desc_default();
    desc.state = roll(self, 2) ? desc.state : (tephra_cell_state)roll(self, 4);
    desc.position = any_position(self);
    desc.priority = any_number(self, -1, 1);
    desc.range_scale = any_number(self, 0, 2);
    return keep(self, SOURCE, (handle){.source = tephra_world_add_source(self->world, &desc)});
}

MOVE(move_source)
{
    tephra_position at = {any_number(self, -20, 30), 0, 0};
    return tephra_source_move(self->world, ANY(source, SOURCE), at);
}

MOVE(remove_source)
{
    handle given = any_handle(self, SOURCE);
    return freed(self, SOURCE, given, tephra_source_remove(self->world, given.source));
}

MOVE(tune_streaming)
{
    if (roll(self, 3) == 0)
        return tephra_world_set_activation_budget(self->world, any_number(self, 0, 40));
    return tephra_world_set_layer(self->world, ANY_NAME(self, "night"),
                                  (tephra_cell_state)roll(self, 4));
}

MOVE(find_actor)
{
    const tephra_actor_info *actor =
        tephra_world_find_actor(self->world, ANY_NAME(self, "gate", "sky", "torch", "near/box",
                                                      "town/far/lamp", "box", "a"));
    if (!actor)
        return found(false);
    keep(self, EFFECT, (handle){.effect = actor->effect});
    keep(self, OBJECT, (handle){.object = actor->object});
    return TEPHRA_OK;
}

// Replication. The two worlds seldom have the same objects under the same ids.

static tephra_result pass_on(caller *self, const void *bytes, size_t size,
                             tephra_result (*take)(tephra_world *, const void *, size_t))
{
    if (!bytes)
        return found(false);
    char *copy = span_copy((span){bytes, size});
    bool is_cut = roll(self, 9) == 0;
    tephra_result result = take(self->world, copy, is_cut ? roll(self, (uint32_t)size) : size);
    free(copy);
    assert_true(!is_cut || result == TEPHRA_ERROR_INVALID);
    return result;
}

MOVE(receive)
{
    size_t size = 0;
    const void *bytes = tephra_world_poll_message(self->other->world, &size);
    return pass_on(self, bytes, size, tephra_world_receive);
}

MOVE(restore)
{
    size_t size = 0;
    const void *bytes = tephra_world_snapshot((roll(self, 2) ? self : self->other)->world, &size);
    return pass_on(self, bytes, size, tephra_world_restore);
}

#define WEIGH(name, weight)                                                                        \
    {                                                                                              \
#name, weight, name, 0, 0                                                                  \
    }

// clang-format off
move moves[] = {
    WEIGH(step, 40), WEIGH(wait_for_assets, 2), WEIGH(set_camera, 3), WEIGH(shift_origin, 2),
    WEIGH(set_particle_budget, 1), WEIGH(set_policy, 1), WEIGH(trim, 2), WEIGH(poll_events, 4),
    WEIGH(draw, 12), WEIGH(mount, 1), WEIGH(unmount, 1), WEIGH(reload, 2),
    WEIGH(define_effect, 4), WEIGH(define_destructible, 4), WEIGH(define_scene, 3),
    WEIGH(make_mesh, 4), WEIGH(fracture, 2), WEIGH(read_mesh, 2), WEIGH(make_texture, 2),
    WEIGH(release_assets, 2), WEIGH(play, 14), WEIGH(move_effect, 6), WEIGH(set_param, 4),
    WEIGH(emit, 5), WEIGH(stop_or_restart, 6), WEIGH(kill_effect, 5), WEIGH(recolor, 2),
    WEIGH(read_effect, 5), WEIGH(place, 14), WEIGH(debris, 3), WEIGH(hold_or_release, 3),
    WEIGH(preload, 2), WEIGH(damage, 16), WEIGH(blast, 6), WEIGH(push, 4), WEIGH(move_object, 4),
    WEIGH(attach_or_detach, 6), WEIGH(remove_object, 6), WEIGH(forget_damage, 1),
    WEIGH(read_object, 6), WEIGH(raycast, 4), WEIGH(overlap, 2), WEIGH(add_collider, 3),
    WEIGH(move_collider, 4), WEIGH(remove_collider, 3), WEIGH(load_or_unload, 5),
    WEIGH(add_source, 3), WEIGH(move_source, 6), WEIGH(remove_source, 3), WEIGH(tune_streaming, 3),
    WEIGH(find_actor, 4), WEIGH(receive, 14), WEIGH(restore, 3),
    WEIGH(profile, 2), {0},
};
// clang-format on
