#include "samples/playground/carball/pitch.hpp"

#include <box2d/box2d.h>
#include <glm/geometric.hpp>

#include <cmath>
#include <numbers>

namespace playground::carball {
namespace {

b2Vec2 b2(vec2 vector) { return {vector.x, vector.y}; }
vec2 from_b2(b2Vec2 vector) { return {vector.x, vector.y}; }

b2Body* add_body(b2World& world, const b2Shape& shape, float density, float bounce, float drag) {
    b2BodyDef body;
    body.type = b2_dynamicBody;
    body.linearDamping = body.angularDamping = drag;
    b2FixtureDef fixture;
    fixture.shape = &shape;
    fixture.density = density;
    fixture.restitution = bounce;
    b2Body* made = world.CreateBody(&body);
    made->CreateFixture(&fixture);
    return made;
}

void drive_car(b2Body& car, Pad pad) {
    const b2Vec2 ahead = car.GetWorldVector({1, 0}), side = car.GetWorldVector({0, 1});
    const float push = pad.boost ? 30 : 17 * static_cast<float>(pad.throttle);
    const float skid = b2Dot(side, car.GetLinearVelocity());
    car.ApplyForceToCenter(car.GetMass() * (push * ahead - 7 * skid * side), true);
    car.ApplyTorque(car.GetInertia() * 14 * (3.4F * static_cast<float>(pad.steer) - car.GetAngularVelocity()), true);
}

} // namespace

bool agree(const Body& a, const Body& b) {
    return glm::distance(a.position, b.position) < 0.001F && glm::distance(a.velocity, b.velocity) < 0.01F &&
           std::abs(a.angle - b.angle) < 0.001F && std::abs(a.spin - b.spin) < 0.01F && a.resets == b.resets;
}

Physics::Physics() : world_{std::make_unique<b2World>(b2Vec2{0, 0})} {
    // Both of these keep state that cannot be saved, which would make every replay come out differently.
    world_->SetWarmStarting(false);
    world_->SetAllowSleeping(false);

    std::array<b2Vec2, outline.size()> points;
    for (std::size_t i = 0; i < points.size(); ++i) points[i] = b2(outline[i]);
    b2ChainShape walls;
    walls.CreateLoop(points.data(), static_cast<int>(points.size()));
    const b2BodyDef fixed;
    world_->CreateBody(&fixed)->CreateFixture(&walls, 0);

    b2PolygonShape box;
    box.SetAsBox(half_car.x, half_car.y);
    b2CircleShape circle;
    circle.m_radius = ball_radius;
    for (std::size_t car = 0; car < cars; ++car) bodies_[car] = add_body(*world_, box, 2, 0.2F, 1.3F);
    bodies_[ball] = add_body(*world_, circle, 0.3F, 0.75F, 0.6F);
    load({});
}

Physics::~Physics() = default;

bool Physics::step(std::span<const Pad> pads) {
    for (std::size_t car = 0; car < cars; ++car) drive_car(*bodies_[car], pads[car]);
    const vec2 before = body(ball).velocity;
    world_->Step(static_cast<float>(legato::to_seconds(tick_rate.interval())), 8, 3);

    const Body after = body(ball);
    if (std::abs(after.position.x) > half_pitch.x + ball_radius) {
        ++score_[after.position.x > 0 ? 0 : 1];
        place(ball, {.resets = static_cast<std::uint8_t>(after.resets + 1)});
    }
    return glm::distance(before, after.velocity) > 4;
}

Body Physics::body(std::size_t index) const {
    const b2Body& body = *bodies_[index];
    return {from_b2(body.GetPosition()), from_b2(body.GetLinearVelocity()),
            std::remainder(body.GetAngle(), 2 * std::numbers::pi_v<float>), body.GetAngularVelocity(), resets_[index]};
}

void Physics::load(const Pitch& pitch) {
    for (std::size_t i = 0; i < bodies_.size(); ++i) place(i, pitch.bodies[i]);
    score_ = pitch.score;
}

void Physics::place(std::size_t index, const Body& body) {
    bodies_[index]->SetTransform(b2(body.position), body.angle);
    bodies_[index]->SetLinearVelocity(b2(body.velocity));
    bodies_[index]->SetAngularVelocity(body.spin);
    resets_[index] = body.resets;
}

Pad Bot::drive(const Physics& physics, std::size_t car, std::int64_t tick) {
    constexpr std::int64_t reaction = 6; // Ticks.
    if (tick >= decided_ && tick < decided_ + reaction) return pad_;
    decided_ = tick;

    const Body self = physics.body(car), target = physics.body(ball);
    const vec2 shot = glm::normalize(vec2{car == 0 ? 30 : -30, 0} - target.position);
    const bool behind = glm::dot(target.position - self.position, shot) > 1;
    const vec2 way = target.position + target.velocity * 0.2F - shot * (behind ? 0.8F : 4) - self.position;
    const float turn =
        std::remainder(std::atan2(way.y, way.x) - self.angle - self.spin * 0.1F, 2 * std::numbers::pi_v<float>);

    stuck_ = glm::length(self.velocity) < 1.5F ? stuck_ + 1 : 0;
    if (stuck_ > 8) backs_until_ = tick + 20 + 15 * static_cast<std::int64_t>(car), stuck_ = 0;
    pad_.steer = static_cast<std::int8_t>((turn > 0.15F ? 1 : 0) - (turn < -0.15F ? 1 : 0));
    pad_.throttle = static_cast<std::int8_t>(tick < backs_until_ ? -1 : std::abs(turn) < 1.2F ? 1 : 0);
    pad_.boost = pad_.throttle > 0 && behind && std::abs(turn) < 0.2F;
    return pad_;
}

} // namespace playground::carball
