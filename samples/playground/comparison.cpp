#include "samples/playground/comparison.hpp"

namespace playground {
namespace {

legato::SmoothingOptions smoothing_of(const Switches& switches) {
    return switches.smoothing ? legato::SmoothingOptions{} : legato::no_smoothing;
}

} // namespace

void apply(const Switches& switches, Client& client) {
    client.clock.set_options({.smoothness = legato::from_seconds(static_cast<double>(switches.smoothness_ms) / 1000),
                              .extrapolation = switches.extrapolation && !switches.bridging ? max_extrapolation : 0ms});
    client.mode = switches.bridging ? legato::ReadMode::bridge : legato::ReadMode::extrapolate;
    client.player.set_smoothing(smoothing_of(switches));
    client.scene.set_smoothing(smoothing_of(switches));
}

const Actor* Picture::find(Id id) const {
    const auto found = std::ranges::find(entities, id, &Entity::id);
    return found != entities.end() ? &found->actor : nullptr;
}

struct Comparison::Frame {
    const Client& client;
    bool predicted;
    double weight; ///< Of this frame in the means.
};

void Comparison::advance(LocalTime now, const Session& session, const Switches& switches) {
    for (const auto& [arrival, packet] : session.received()) {
        const GameTime time = tick_rate.time_of(packet.tick);
        newest_ = std::max(newest_.value_or(time), time);
        push_snapshot(raw_, time, packet);
        push_snapshot(curved_, time, packet);
        if (const auto stamp = fixed_clock_.observe(arrival, time)) push_snapshot(fixed_, *stamp, packet);
    }
    const Client& client = *session.client;
    if (!client.time || !newest_) return;
    if (std::exchange(smoothing_, switches.smoothing) != switches.smoothing)
        curved_.set_smoothing(smoothing_of(switches));

    const auto fixed_time = fixed_clock_.advance(now);
    raw_.advance(*newest_);
    fixed_.advance(fixed_time);
    curved_.advance(client.time, client.mode);

    if (!first_frame_) first_frame_ = now;
    const Duration elapsed = now - std::exchange(last_frame_, now).value_or(now);
    const Duration memory = std::clamp<Duration>((now - *first_frame_) / 3, 1ns, 3s);
    const Frame frame{client, switches.prediction,
                      std::min(legato::to_seconds(elapsed) / legato::to_seconds(memory), 1.0)};
    take(raw, raw_, *newest_, frame);
    take(fixed, fixed_, fixed_time, frame);
    if (switches.hermite)
        take(adaptive, curved_, client.time, frame);
    else
        take(adaptive, client.scene, client.time, frame);
}

void Comparison::take(Method method, const auto& scene, const std::optional<legato::RenderTime>& time,
                      const Frame& frame) {
    if (!time) return;
    const Client& client = frame.client;
    Picture& picture = pictures_[method];

    picture.entities.clear();
    scene.for_each([&](Id id, const Actor& actor) {
        if (id != client.self || !frame.predicted) picture.entities.push_back({id, actor});
        if (actor.kind != Kind::platform) return;
        const bool frozen = std::exchange(platforms_[method], actor.position) == actor.position;
        picture.frozen += ((frozen ? 1 : 0) - picture.frozen) * frame.weight;
    });
    if (frame.predicted && alive(client.player.state()))
        picture.entities.push_back({client.self, client.player.drawn()});

    // With prediction our own shot shows at once, and the server's copy of it only where it struck.
    picture.shots.clear();
    if (frame.predicted && client.fired) picture.shots.push_back({client.self, client.fired->from, client.fired->to});
    for (const auto& timed : scene.events()) {
        Shot& shot = picture.shots.emplace_back(timed.event);
        if (frame.predicted && shot.shooter == client.self) shot.from = shot.to;
    }

    picture.crowd = client.crowd;
    if (method != adaptive) client.crowd_history.sample(time->time, picture.crowd);

    const Duration delay = client.time->time + client.clock.stats().delay - time->time;
    picture.delay_ms += (1000 * legato::to_seconds(delay) - picture.delay_ms) * frame.weight;
}

} // namespace playground
