#include "tool/lab/advice.hpp"

#include "tool/lab/crowd.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

namespace legato::tool::lab {
namespace {

/// A share of glitches that is taken as smooth, whatever the fixed delay has.
constexpr double smooth_pct = 0.5;
/// Differences below these are noise from one recording to the next.
constexpr double same_pct = 0.1, same_lag_ms = 5;
/// Drawing sooner by guessing is worth this many more glitches.
constexpr double guessing_pct = 0.25;
/// A path that is closer than this gains nothing that a player could see.
constexpr double visible_mm = 2;

Advice choose_smoothness(const Table& table) {
    const sim::ScreenScore& fixed = table[fixed_policy].screen;
    const auto lag = [&](std::size_t i) { return table[i].screen.lag_ms; };
    const auto will_do = [&](std::size_t i) {
        return policies[i].clock == Clock::legato && policies[i].view == View::linear && lag(i) <= fixed.lag_ms &&
               table[i].screen.glitch_pct <= std::max(fixed.glitch_pct + same_pct, smooth_pct);
    };
    std::optional<std::size_t> soonest;
    for (std::size_t i = 0; i < policies.size(); ++i)
        if (will_do(i) && (!soonest || lag(i) < lag(*soonest))) soonest = i;
    if (!soonest) {
        return {.reasons = {"No setting is both as soon and as smooth as a fixed 100 ms here, so keep the default. "
                            "Raise smoothness for fewer glitches, or lower it for less lag."}};
    }
    const bool default_is_as_good = will_do(default_policy) && lag(default_policy) <= lag(*soonest) + same_lag_ms;
    const std::size_t policy = default_is_as_good ? default_policy : *soonest;
    return {
        policy,
        {fmt::format("{} has {}the least lag of the settings that hold and {}.",
                     policy == default_policy ? "The default smoothness"
                                              : fmt::format("Smoothness {:g} ms", in_ms(policies[policy].smoothness)),
                     policy == *soonest ? "" : "close to ",
                     fixed.glitch_pct + same_pct < smooth_pct ? fmt::format("keep glitches under {}%", smooth_pct)
                                                              : "are as smooth as a fixed 100 ms")}};
}

bool worth_guessing(const Figures& guessed, const Figures& held) {
    return guessed.screen.lag_ms <= held.screen.lag_ms - same_lag_ms &&
           guessed.screen.glitch_pct <= held.screen.glitch_pct + guessing_pct;
}

/// The views that need a velocity were run at the default smoothness, and so are advised only with that.
void choose_view(const Table& table, Advice& advice) {
    if (advice.policy != default_policy) return;
    const Figures &straight = table[default_policy], &curved = table[hermite_policy],
                  &ahead = table[extrapolated_policy];
    if (worth_guessing(ahead, straight)) {
        advice.policy = extrapolated_policy;
        advice.reasons.push_back(
            fmt::format("Extrapolating cuts the lag from {:.1f} to {:.1f} ms. It needs a velocity in each snapshot.",
                        straight.screen.lag_ms, ahead.screen.lag_ms));
    } else if (straight.off_path_mm >= visible_mm && curved.off_path_mm <= straight.off_path_mm * 2 / 3) {
        advice.policy = hermite_policy;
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

Advice choose(const Table& table) {
    Advice holding = choose_smoothness(table);
    const sim::ScreenScore &held = table[holding.policy].screen, &bridged = table[bridged_policy].screen;
    if (worth_guessing(table[bridged_policy], table[holding.policy])) {
        return {
            bridged_policy,
            {fmt::format("Bridging has {:.1f} ms of lag and {:.2f}% of glitches. Holding, at a smoothness of {:g} ms, "
                         "has {:.1f} ms and {:.2f}%.",
                         bridged.lag_ms, bridged.glitch_pct, in_ms(policies[holding.policy].smoothness), held.lag_ms,
                         held.glitch_pct),
             "Bridging guesses, and needs no velocity. Hold instead if an entity must never be drawn where it has "
             "not been."},
            {},
            holding.policy};
    }
    holding.reasons.push_back(
        fmt::format("Bridging gains too little for its glitches here: it has {:.1f} ms of lag, and "
                    "{:.2f}% of them.",
                    bridged.lag_ms, bridged.glitch_pct));
    choose_view(table, holding);
    holding.unbridged = holding.policy;
    return holding;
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
inline constexpr auto rules = legato::fields(
    legato::linear(&Entity::position).moving(&Entity::velocity),
    legato::rotation(&Entity::rotation));
)";

constexpr std::string_view hermite_code = R"(inline constexpr auto curved = legato::hermite(rules);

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

constexpr std::string_view bridged_code = R"(#include <legato/remote.hpp>

legato::RenderClock render_clock;
legato::Scene<int, legato::Pose> scene{{
    {{.max_entities = {entities},
     .capacity = {capacity},
     .mode = legato::ReadMode::bridge}}}};

static void on_frame(legato::LocalTime now) {{
    scene.advance(render_clock.advance(now, scene.foresight()));
}}
)";

std::string pattern_for(View view) {
    if (view == View::linear) return std::string{linear_code};
    if (view == View::bridged) return std::string{bridged_code};
    return std::string{moving_code}.append(view == View::hermite ? hermite_code : extrapolated_code);
}

} // namespace

Advice advise(const Table& table, TickRate send_rate, std::size_t entities) {
    Advice advice = choose(table);
    advice.reasons.push_back(fmt::format(
        "A capacity of {} snapshots spans the clock's greatest delay at this send rate.", capacity_for(send_rate)));

    const std::string pattern = pattern_for(policies[advice.policy].view);
    advice.code = fmt::format(fmt::runtime(pattern), fmt::arg("smoothness", policies[advice.policy].smoothness.count()),
                              fmt::arg("entities", entities), fmt::arg("capacity", capacity_for(send_rate)),
                              fmt::arg("reach", extrapolation.count()));
    return advice;
}

} // namespace legato::tool::lab
