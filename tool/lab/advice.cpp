#include "tool/lab/advice.hpp"

#include "tool/lab/crowd.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

namespace legato::tool::lab {
namespace {

/// A share of bad frames that is taken as smooth, whatever the fixed delay has.
constexpr double smooth_pct = 1;
/// Differences below these are noise from one recording to the next.
constexpr double same_pct = 0.1, same_delay_ms = 5;
/// A path that is closer than this gains nothing that a player could see.
constexpr double visible_mm = 2;

void choose_smoothness(const Table& table, Advice& advice) {
    const Figures& fixed = table[fixed_policy];
    const auto will_do = [&](std::size_t i) {
        return policies[i].clock == Clock::legato && policies[i].view == View::linear &&
               table[i].bad_pct <= std::max(fixed.bad_pct + same_pct, smooth_pct) &&
               table[i].delay_ms <= fixed.delay_ms;
    };
    std::optional<std::size_t> soonest;
    for (std::size_t i = 0; i < policies.size(); ++i)
        if (will_do(i) && (!soonest || table[i].delay_ms < table[*soonest].delay_ms)) soonest = i;
    if (!soonest) {
        advice.reasons.emplace_back("No setting is both as soon and as smooth as a fixed 100 ms here, so keep the "
                                    "default. Raise smoothness for fewer bad frames, or lower it for less delay.");
        return;
    }
    const bool default_is_as_good =
        will_do(default_policy) && table[default_policy].delay_ms <= table[*soonest].delay_ms + same_delay_ms;
    advice.policy = default_is_as_good ? default_policy : *soonest;
    advice.reasons.push_back(fmt::format(
        "{} has {}the least delay of the settings that {}.",
        advice.policy == default_policy ? "The default smoothness"
                                        : fmt::format("Smoothness {:g} ms", in_ms(policies[advice.policy].smoothness)),
        advice.policy == *soonest ? "" : "close to ",
        fixed.bad_pct + same_pct < smooth_pct ? "keep bad frames under 1%" : "are as smooth as a fixed 100 ms"));
}

void choose_view(const Table& table, Advice& advice) {
    const Figures &straight = table[default_policy], &curved = table[hermite_policy],
                  &ahead = table[extrapolated_policy];
    const double gain = straight.error_mm - ahead.error_mm;
    if (gain >= std::max(visible_mm, straight.error_mm / 5) && ahead.off_path_mm - straight.off_path_mm <= gain / 4) {
        advice.view = View::extrapolated;
        advice.reasons.push_back(fmt::format("This motion keeps its course: extrapolating cuts the position error from "
                                             "{:.0f} to {:.0f} mm. It needs a velocity in each snapshot.",
                                             straight.error_mm, ahead.error_mm));
    } else if (straight.off_path_mm >= visible_mm && curved.off_path_mm <= straight.off_path_mm * 2 / 3) {
        advice.view = View::hermite;
        advice.reasons.push_back(
            fmt::format("Straight lines cut this motion's corners by {:.1f} mm, and Hermite curves by "
                        "{:.1f} mm. They need a velocity in each snapshot.",
                        straight.off_path_mm, curved.off_path_mm));
    } else {
        advice.reasons.push_back(
            fmt::format("Straight lines are {:.1f} mm off this motion's path, and a velocity would "
                        "gain little, so the vector path will do.",
                        straight.off_path_mm));
    }
}

// The programs samples/docs/*lab_*.cpp compile each of these, and a test compares them.

constexpr std::string_view linear_code = R"(#include <legato/batch.hpp>
#include <legato/remote.hpp>

constexpr std::chrono::milliseconds smoothness{{{smoothness}}};
legato::RenderClock render_clock{{{{.smoothness = smoothness}}}};
legato::PoseBatch crowd{{{{.max_entities = {entities}, .capacity = {capacity}}}}};
)";

constexpr std::string_view moving_code = R"(#include <legato/remote.hpp>

struct Entity {{
    legato::Vec3 position, velocity;
    legato::Quat rotation;
}};
static constexpr auto rules = legato::fields(
    legato::linear(&Entity::position).moving(&Entity::velocity),
    legato::rotation(&Entity::rotation));
)";

constexpr std::string_view hermite_code = R"(static constexpr auto curved = legato::hermite(rules);

constexpr std::chrono::milliseconds smoothness{{{smoothness}}};
legato::RenderClock render_clock{{{{.smoothness = smoothness}}}};
// One for each entity:
legato::RemoteView<Entity, curved> view{{{{.capacity = {capacity}}}}};
)";

constexpr std::string_view extrapolated_code = R"(
constexpr std::chrono::milliseconds smoothness{{{smoothness}}}, reach{{{reach}}};
legato::RenderClock render_clock{{
    {{.smoothness = smoothness, .extrapolation = reach}}}};
// One for each entity:
legato::RemoteView<Entity, rules> view{{
    {{.capacity = {capacity},
     .mode = legato::ReadMode::extrapolate,
     .max_extrapolation = reach}}}};
)";

} // namespace

Advice advise(const Table& table, TickRate send_rate, std::size_t entities) {
    Advice advice;
    choose_smoothness(table, advice);
    choose_view(table, advice);
    advice.reasons.push_back(fmt::format(
        "A capacity of {} snapshots spans the clock's greatest delay at this send rate.", capacity_for(send_rate)));

    std::string pattern{advice.view == View::linear ? linear_code : moving_code};
    if (advice.view != View::linear) pattern += advice.view == View::hermite ? hermite_code : extrapolated_code;
    advice.code = fmt::format(fmt::runtime(pattern), fmt::arg("smoothness", policies[advice.policy].smoothness.count()),
                              fmt::arg("entities", entities), fmt::arg("capacity", capacity_for(send_rate)),
                              fmt::arg("reach", extrapolation.count()));
    return advice;
}

} // namespace legato::tool::lab
