#include "samples/playground/monitor.hpp"

#include "samples/playground/say.hpp"

#include <fmt/format.h>

#include <numeric>

namespace playground {

void Monitor::observe(const Session& session) {
    if (!session.joined() || !session.client->time) return;
    if (options_.log) log(session);
    if (!options_.cost) return;
    // Only frames with the last size of the crowd count.
    if (std::exchange(crowd_, session.client->crowd.size()) != session.client->crowd.size()) costs_.clear();
    costs_.push_back(session.cost());
}

void Monitor::log(const Session& session) {
    const Client& client = *session.client;
    if (tally_.join != session.joins()) tally_ = {session.joins()};

    for (const auto& [arrival, packet] : session.received()) {
        const Actor& truth = packet.self.actor;
        if (const auto found = tally_.predicted.find(packet.tick); found != tally_.predicted.end())
            tally_.confirmed = found->second != truth.position ? 0 : tally_.confirmed + (truth.velocity != vec2{});
        tally_.predicted.erase(tally_.predicted.begin(), tally_.predicted.upper_bound(packet.tick));
    }
    if (!client.player.pending().inputs.empty())
        tally_.predicted.emplace(*client.player.tick(), client.player.state().position);

    for (const auto& timed : client.scene.events()) {
        if (timed.event.shooter != client.self) continue;
        ++tally_.shots;
        tally_.hits += timed.event.victim ? 1 : 0;
    }
    int others = 0;
    client.scene.for_each(
        [&](Id id, const Actor& actor) { others += actor.kind == Kind::player && id != client.self; });

    const vec2 drawn = client.player.drawn().position;
    say(fmt::format("frame join={} time_us={} x={:.3f} y={:.3f} others={} crowd={} loss={:.3f} max_correction={:.3f} "
                    "confirmed={} shots={} hits={}",
                    tally_.join, client.time->time.time_since_epoch() / 1us, drawn.x, drawn.y, others,
                    client.crowd.size(), client.clock.stats().loss, client.player.stats().max_distance,
                    tally_.confirmed, tally_.shots, tally_.hits));
}

void Monitor::finish() const {
    if (!options_.cost) return;
    if (costs_.empty()) return say("no frame was drawn, so there is no cost to tell");

    say(fmt::format("legato's part of a frame, with a crowd of {} on {}, over {} frames, in microseconds:\n"
                    "{:<10}{:>8}{:>8}{:>8}",
                    crowd_, legato::PoseBatch::vector_target(), costs_.size(), "", "mean", "median", "99%"));
    const auto row = [&](const char* name, auto part) {
        std::vector<double> times;
        times.reserve(costs_.size());
        for (const FrameCost& cost : costs_) times.push_back(1e6 * legato::to_seconds(part(cost)));
        std::ranges::sort(times);
        const double mean = std::reduce(times.begin(), times.end()) / static_cast<double>(times.size());
        say(fmt::format("{:<10}{:8.1f}{:8.1f}{:8.1f}", name, mean, times[times.size() / 2],
                        times[times.size() * 99 / 100]));
    };
    row("receive", [](FrameCost cost) { return cost.receive; });
    row("advance", [](FrameCost cost) { return cost.advance; });
    row("both", [](FrameCost cost) { return cost.receive + cost.advance; });
}

} // namespace playground
