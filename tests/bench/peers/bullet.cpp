// The crates in Bullet. Its bodies are made and added before the clock starts.
#include "../crates.h"

#include <btBulletDynamicsCommon.h>

#include <cmath>
#include <memory>
#include <vector>

namespace
{
constexpr int GROUND = 1, FRAGMENT = 2;

// Bullet grows a hull by its margin. The default, 40 mm, would start the siblings deep in each
// other.
constexpr float MARGIN = 0.001F;

struct World
{
    std::vector<std::unique_ptr<btCollisionShape>> shapes;
    std::vector<std::unique_ptr<btRigidBody>> bodies; // the ground is first
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld dynamics{&dispatcher, &broadphase, &solver, &configuration};
};

btRigidBody &add(World &world, btCollisionShape *shape, float mass, const btVector3 &at, int group,
                 int mask)
{
    btRigidBody::btRigidBodyConstructionInfo info(mass, nullptr, shape);
    if (mass > 0)
        shape->calculateLocalInertia(mass, info.m_localInertia);
    info.m_startWorldTransform.setOrigin(at);
    // Bullet multiplies the two bodies' values.
    info.m_friction = std::sqrt(CRATE_FRICTION);
    info.m_restitution = std::sqrt(CRATE_RESTITUTION);
    world.bodies.push_back(std::make_unique<btRigidBody>(info));
    world.dynamics.addRigidBody(world.bodies.back().get(), group, mask);
    return *world.bodies.back();
}

void *create(const crate_scene *scene)
{
    auto *world = new World;
    world->dynamics.setGravity({0, -CRATE_GRAVITY, 0});
    world->dynamics.setForceUpdateAllAabbs(false);
    for (const crate_piece *piece = scene->pieces; piece < scene->pieces + CRATE_PIECES; piece++)
    {
        auto hull = std::make_unique<btConvexHullShape>();
        hull->setMargin(MARGIN);
        for (uint32_t i = 0; i < piece->corner_count; i++)
            hull->addPoint({piece->corners[i][0], piece->corners[i][1], piece->corners[i][2]});
        world->shapes.push_back(std::move(hull));
    }
    world->shapes.push_back(std::make_unique<btStaticPlaneShape>(btVector3(0, 1, 0), 0));
    add(*world, world->shapes.back().get(), 0, {0, 0, 0}, GROUND, FRAGMENT);
    for (uint32_t i = 0; i < scene->crates * CRATE_PIECES; i++)
    {
        const crate_piece &piece = scene->pieces[i % CRATE_PIECES];
        auto at = [&](int axis)
        { return crate_start(scene, i / CRATE_PIECES, piece.centre, axis); };
        add(*world, world->shapes[i % CRATE_PIECES].get(), piece.mass, {at(0), at(1), at(2)},
            FRAGMENT, scene->collide ? GROUND | FRAGMENT : GROUND)
            .setLinearVelocity({piece.velocity[0], piece.velocity[1], piece.velocity[2]});
    }
    return world;
}

void step(void *state)
{
    static_cast<World *>(state)->dynamics.stepSimulation(CRATE_STEP, 0);
}

uint32_t awake(void *state)
{
    uint32_t count = 0;
    for (const auto &body : static_cast<World *>(state)->bodies)
        count += body->isActive() && !body->isStaticObject();
    return count;
}

crate_pose pose(void *state, uint32_t crate, uint32_t piece)
{
    const btRigidBody &body =
        *static_cast<World *>(state)->bodies[1 + crate * CRATE_PIECES + piece];
    btVector3 p = body.getCenterOfMassPosition();
    btQuaternion q = body.getOrientation();
    return {{p.x(), p.y(), p.z()}, {q.x(), q.y(), q.z(), q.w()}};
}

void destroy(void *state)
{
    delete static_cast<World *>(state);
}
} // namespace

extern "C" const crate_engine crate_peer = {"Bullet", create, nullptr, step, awake, pose, destroy};
