#include "tool/lab/playout.hpp"

#include "tool/lab/line_view.hpp"
#include "tool/lab/path.hpp"

#include <legato/remote.hpp>

#include <algorithm>

namespace legato::tool::lab {
namespace {

using namespace std::chrono_literals;

class NewestClock {
public:
    std::optional<Stamp> observe(LocalTime, GameTime stamp) {
        newest_ = std::max(newest_.value_or(stamp), stamp);
        return stamp;
    }
    [[nodiscard]] std::optional<RenderTime> advance(LocalTime) const { return newest_; }

private:
    std::optional<GameTime> newest_;
};

/// An entity on a route. It is in doubles, since laps can take it far from the origin.
struct Traveller {
    sim::Point position{}, velocity{};
};

constexpr auto with_velocity = fields(linear(&Traveller::position).moving(&Traveller::velocity));
constexpr auto with_curves = hermite(with_velocity);
constexpr auto without_velocity = fields(linear(&Traveller::position));

Traveller traveller_at(const sim::Route& route, GameTime time) {
    const sim::Point before = route.at(time - velocity_span / 2), after = route.at(time + velocity_span / 2);
    Traveller traveller{.position = route.at(time)};
    for (std::size_t axis = 0; axis < before.size(); ++axis)
        traveller.velocity[axis] = (after[axis] - before[axis]) / to_seconds(velocity_span);
    return traveller;
}

// Each view takes snapshots, and draws a frame by a clock. `newest` is the newest stamp that has arrived.

template <const auto& Rules>
struct Holding {
    RemoteView<Traveller, Rules> view;
    Duration reach{};

    void push(Stamp stamp, const Traveller& traveller) { view.push(stamp, traveller); }
    std::optional<RenderTime> time(auto& clock, LocalTime now) const { return clock.advance(now); }
    [[nodiscard]] sim::Shown draw(RenderTime time, GameTime newest) const {
        return {std::min(time.time, newest + reach), view.sample(time).value().state.position};
    }
};

template <const auto& Rules>
Holding<Rules> holding(std::size_t capacity, Duration reach = {}) {
    const ReadMode mode = reach > 0s ? ReadMode::extrapolate : ReadMode::hold;
    return {RemoteView<Traveller, Rules>{{.capacity = capacity, .mode = mode, .max_extrapolation = reach}}, reach};
}

struct Carrying {
    LineView view;

    void push(Stamp stamp, const Traveller& traveller) { view.push(stamp.time, traveller.position); }
    std::optional<RenderTime> time(auto& clock, LocalTime now) const { return clock.advance(now); }
    sim::Shown draw(RenderTime time, GameTime) { return view.draw(time.time); }
};

struct Bridging {
    Scene<int, Traveller, NoEvent, without_velocity> scene;
    sim::Point latest{}; ///< Drawn until the entity has spawned.

    void push(Stamp stamp, const Traveller& traveller) {
        scene.push(stamp, 0, traveller);
        latest = traveller.position;
    }
    std::optional<RenderTime> time(RenderClock& clock, LocalTime now) const {
        return clock.advance(now, scene.foresight());
    }
    sim::Shown draw(RenderTime time, GameTime) {
        scene.advance(time);
        const auto* drawn = scene.find(0);
        return drawn != nullptr ? sim::Shown{drawn->time, drawn->state.position} : sim::Shown{time.time, latest};
    }
};

} // namespace

template <class AnyClock, class AnyView>
void Playout::record(const sim::Route& route, AnyClock clock, AnyView view) {
    stamps_.reserve(schedule_.arrivals.size());
    times_.reserve(schedule_.frames.size());
    judged_.reserve(schedule_.frames.size());
    shown_.reserve(schedule_.frames.size());
    sim::FrameScorer scorer{schedule_.min_delay};
    for (const sim::Frame& frame : schedule_.frames) {
        while (stamps_.size() < frame.arrived) {
            const auto [seen, sent] = schedule_.arrivals[stamps_.size()];
            if (const auto stamp = stamps_.emplace_back(clock.observe(sim::local_time(seen), sent)))
                view.push(*stamp, traveller_at(route, sent));
        }
        const std::optional<RenderTime> render = times_.emplace_back(view.time(clock, sim::local_time(frame.time)));
        judged_.push_back(render ? scorer.add(frame.time, render->time, *frame.newest) : sim::FrameScore{});
        shown_.push_back(render ? std::optional{view.draw(*render, *frame.newest)} : std::nullopt);
    }
    score_ = scorer.score();
}

Playout::Playout(const sim::Schedule& schedule, TickRate send_rate, const sim::Route& route, const Policy& policy)
    : schedule_{schedule} {
    // More than any clock ever lags by, so that the figures are those of the policy and not of its capacity.
    const auto ample = static_cast<std::size_t>(send_rate.tick_at(GameTime{4s})) + 2;
    const Duration reach = policy.reach();
    const RenderClock clock{{.smoothness = policy.smoothness, .extrapolation = reach}};
    if (policy.clock == Clock::newest)
        record(route, NewestClock{}, holding<with_velocity>(ample));
    else if (policy.clock == Clock::teeworlds)
        record(route, sim::TeeworldsClock{send_rate}, Carrying{LineView{reach}});
    else if (policy.view == View::carried)
        record(route, sim::SourceClock{}, Carrying{LineView{reach}});
    else if (policy.clock == Clock::fixed)
        record(route, sim::SourceClock{}, holding<with_velocity>(ample));
    else if (policy.view == View::hermite)
        record(route, clock, holding<with_curves>(ample));
    else if (policy.view == View::bridged)
        record(route, clock,
               Bridging{decltype(Bridging::scene){{.max_entities = 1, .capacity = ample, .mode = ReadMode::bridge}}});
    else
        record(route, clock, holding<with_velocity>(ample, reach));

    // Pooled, even alone, so that lag has the benchmark's floor.
    screen_ = sim::pool(std::array{sim::judge_screen(shown_, schedule, send_rate, route, &glitches_)});
}

} // namespace legato::tool::lab
