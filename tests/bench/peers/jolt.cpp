// The crates in Jolt, with its default settings. Its bodies are made, added and sorted into its
// broad phase before the clock starts.
#include "../crates.h"

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/PlaneShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <vector>

namespace
{
using namespace JPH;

constexpr ObjectLayer GROUND = 0, FRAGMENT = 1, LAYERS = 2;

struct World
{
    BroadPhaseLayerInterfaceTable layers{LAYERS, LAYERS};
    ObjectLayerPairFilterTable pairs{LAYERS};
    std::unique_ptr<ObjectVsBroadPhaseLayerFilterTable> filter;
    TempAllocatorImpl scratch{128U << 20};
    JobSystemSingleThreaded jobs{cMaxPhysicsJobs};
    PhysicsSystem system;
    std::vector<BodyID> bodies;
};

RefConst<Shape> shape_of(const crate_piece &piece)
{
    ConvexHullShapeSettings settings;
    for (uint32_t i = 0; i < piece.corner_count; i++)
        settings.mPoints.emplace_back(piece.corners[i][0], piece.corners[i][1],
                                      piece.corners[i][2]);
    settings.mDensity = CRATE_DENSITY;
    return settings.Create().Get();
}

BodyID add(World &world, BodyCreationSettings settings)
{
    settings.mFriction = CRATE_FRICTION;
    settings.mRestitution = CRATE_RESTITUTION;
    return world.system.GetBodyInterface().CreateAndAddBody(settings, EActivation::Activate);
}

void *create(const crate_scene *scene)
{
    if (!Factory::sInstance)
    {
        RegisterDefaultAllocator();
        Factory::sInstance = new Factory;
        RegisterTypes();
    }
    auto *world = new World;
    world->layers.MapObjectToBroadPhaseLayer(GROUND, BroadPhaseLayer(GROUND));
    world->layers.MapObjectToBroadPhaseLayer(FRAGMENT, BroadPhaseLayer(FRAGMENT));
    world->pairs.EnableCollision(GROUND, FRAGMENT);
    if (scene->collide)
        world->pairs.EnableCollision(FRAGMENT, FRAGMENT);
    world->filter = std::make_unique<ObjectVsBroadPhaseLayerFilterTable>(world->layers, LAYERS,
                                                                         world->pairs, LAYERS);
    uint32_t count = scene->crates * CRATE_PIECES, room = count * (scene->collide ? 16 : 2);
    world->system.Init(count + 1, 0, room, room, world->layers, *world->filter, world->pairs);
    world->system.SetGravity(Vec3(0, -CRATE_GRAVITY, 0));
    add(*world, {new PlaneShape(Plane(Vec3::sAxisY(), 0)), RVec3::sZero(), Quat::sIdentity(),
                 EMotionType::Static, GROUND});

    std::vector<RefConst<Shape>> shapes;
    for (uint32_t i = 0; i < CRATE_PIECES; i++)
        shapes.push_back(shape_of(scene->pieces[i]));
    for (uint32_t i = 0; i < count; i++)
    {
        const crate_piece &piece = scene->pieces[i % CRATE_PIECES];
        auto at = [&](int axis)
        { return crate_start(scene, i / CRATE_PIECES, piece.centre, axis); };
        BodyCreationSettings settings(shapes[i % CRATE_PIECES], RVec3(at(0), at(1), at(2)),
                                      Quat::sIdentity(), EMotionType::Dynamic, FRAGMENT);
        settings.mLinearVelocity = Vec3(piece.velocity[0], piece.velocity[1], piece.velocity[2]);
        world->bodies.push_back(add(*world, settings));
    }
    world->system.OptimizeBroadPhase();
    return world;
}

void step(void *state)
{
    auto *world = static_cast<World *>(state);
    if (world->system.Update(CRATE_STEP, 1, &world->scratch, &world->jobs) !=
        EPhysicsUpdateError::None)
    {
        std::fputs("tephra_bench: Jolt ran out of room for contacts\n", stderr);
        std::exit(1);
    }
}

uint32_t awake(void *state)
{
    return static_cast<World *>(state)->system.GetNumActiveBodies(EBodyType::RigidBody);
}

crate_pose pose(void *state, uint32_t crate, uint32_t piece)
{
    auto *world = static_cast<World *>(state);
    RVec3 p;
    Quat q;
    world->system.GetBodyInterface().GetPositionAndRotation(
        world->bodies[crate * CRATE_PIECES + piece], p, q);
    return {{p.GetX(), p.GetY(), p.GetZ()}, {q.GetX(), q.GetY(), q.GetZ(), q.GetW()}};
}

void destroy(void *state)
{
    delete static_cast<World *>(state);
}
} // namespace

extern "C" const crate_engine crate_peer = {"Jolt", create, nullptr, step, awake, pose, destroy};
