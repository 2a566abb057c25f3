// The data of the page. tool/web/lab/report.js describes it, and the scripts beside that draw it.

#include "tool/page.hpp"

#include "tool/lab/crowd.hpp"
#include "tool/lab/report.hpp"

#include <legato/core/blend.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace legato::tool::lab {
namespace {

using Json = nlohmann::json;

/// Short in print: a page holds tens of thousands of numbers.
double rounded(double value, double per_unit) { return std::round(value * per_unit) / per_unit; }

/// The two axes along which a motion reaches furthest, and the length in metres to which positions are rounded.
/// The replay looks at their plane.
struct Plane {
    std::size_t across = 0, up = 1;
    double unit = 0;
};

Plane widest_plane(const formats::Motion& motion) {
    const auto reach = [&](float Vec3::* axis) {
        const auto along = [&](const formats::Keyframe& keyframe) { return keyframe.pose.position.*axis; };
        const auto [least, most] = std::ranges::minmax_element(motion.keyframes, {}, along);
        return static_cast<double>(along(*most) - along(*least));
    };
    // The close-up spans about half a second of travel, so this is well under a pixel.
    double travelled = 0;
    for (std::size_t i = 1; i < motion.keyframes.size(); ++i)
        travelled += distance_between(motion.keyframes[i - 1].pose.position, motion.keyframes[i].pose.position);
    const double unit = std::max(travelled / to_seconds(motion.keyframes.back().time) / 4000, 1e-5);

    const double x = reach(&Vec3::x), y = reach(&Vec3::y), z = reach(&Vec3::z);
    if (z <= std::min(x, y)) return {0, 1, unit};
    return y <= x ? Plane{0, 2, unit} : Plane{2, 1, unit};
}

/// Whole numbers that change smoothly, at about one character each. Each is written as the change in its step from
/// the last, with its sign in the lowest bit, in base 32 from the lowest digit. A last digit is one of the first 32
/// characters, and any other digit one of the rest.
template <class Values, class Measure>
std::string pack(const Values& values, Measure measure) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
    constexpr std::uint64_t base = digits.size() / 2;
    constexpr double largest = 1e15; // JavaScript's numbers are exact up to here.
    std::string text;
    std::int64_t last = 0, step = 0;
    for (const auto& value : values) {
        const std::int64_t change = std::llround(std::clamp(measure(value), -largest, largest)) - last - step;
        step += change;
        last += step;
        auto rest = static_cast<std::uint64_t>(change < 0 ? -2 * change - 1 : 2 * change);
        for (; rest >= base; rest /= base) text += digits[static_cast<std::size_t>(base + rest % base)];
        text += digits[static_cast<std::size_t>(rest)];
    }
    return text;
}

Json track_json(const std::vector<sim::Point>& points, const Plane& plane) {
    return {{"x", pack(points, [&](const sim::Point& point) { return point[plane.across] / plane.unit; })},
            {"y", pack(points, [&](const sim::Point& point) { return point[plane.up] / plane.unit; })}};
}

Json footage_json(const Footage& footage, Duration step, const Plane& plane) {
    const auto seconds = [](GameTime time) { return to_seconds(time.time_since_epoch()); };
    Json json{{"step", to_seconds(step) * static_cast<double>(footage.stride)},
              {"stride", footage.stride},
              {"unit", plane.unit},
              {"worstStall", footage.worst_stall ? Json(seconds(*footage.worst_stall)) : Json()}};
    for (const Stretch& stretch : footage.stretches) {
        Json takes;
        for (const Take& take : stretch.takes) {
            Json& track = takes.emplace_back(track_json(take.positions, plane));
            track["delay"] = pack(take.delays, in_ms);
            track["glitches"] = pack(take.glitches, [](std::size_t frame) { return static_cast<double>(frame); });
        }
        json["stretches"].push_back(
            {{"start", seconds(stretch.start)}, {"truth", track_json(stretch.truth, plane)}, {"takes", takes}});
    }
    return json;
}

Json table_json(const Table& table) {
    Json json;
    for (const Figures& row : table) {
        json.push_back({{"lag", row.screen.lag_ms},
                        {"glitches", row.screen.glitch_pct},
                        {"wobble", row.screen.wobble_pct},
                        {"stray", row.screen.stray_ms},
                        {"delay", row.delay_ms},
                        {"bad", row.bad_pct},
                        {"error", row.error_mm},
                        {"offPath", row.off_path_mm},
                        {"cost", row.cost_ns}});
    }
    return json;
}

Json history_json(const std::vector<PolicySlice>& history) {
    Json json;
    for (const PolicySlice& slice : history) {
        json["delay"].push_back(slice.frames > 0 ? Json(rounded(in_ms(slice.total_delay) / slice.frames, 10)) : Json());
        json["glitches"].push_back(slice.glitches);
    }
    return json;
}

Json warnings_json(const std::vector<formats::Warning>& warnings) {
    Json json = Json::array();
    // Without the file's path, which is no business of those whom the page is shared with.
    for (const formats::Warning& warning : warnings)
        json.push_back(warning.line == 0 ? warning.cause : fmt::format("line {}: {}", warning.line, warning.cause));
    return json;
}

Json network_json(const Network& network, const NetworkResult& result, Duration step, const Plane& plane) {
    Json json{{"name", network.trace.name},
              {"origin", network.origin},
              {"synthetic", network.trace.synthetic},
              {"assumptions", network.assumptions},
              {"warnings", warnings_json(network.warnings)},
              {"seconds", to_seconds(network.trace.duration())},
              {"table", table_json(result.table)},
              {"footage", footage_json(result.footage, step, plane)}};
    for (const LinkSlice& slice : result.link) {
        json["slowest"].push_back(slice.slowest ? Json(rounded(in_ms(*slice.slowest), 10)) : Json());
        json["lossy"].push_back(slice.lossy ? 1 : 0);
    }
    for (const std::vector<PolicySlice>& history : result.history) json["history"].push_back(history_json(history));
    return json;
}

Json policy_json(const Policy& policy) {
    constexpr std::array clocks{"newest", "fixed", "teeworlds", "legato"};
    constexpr std::array views{"linear", "hermite", "extrapolated", "carried", "bridged"};
    return {{"id", policy.id()},
            {"label", policy.label()},
            {"clock", clocks.at(static_cast<std::size_t>(policy.clock))},
            {"view", views.at(static_cast<std::size_t>(policy.view))},
            {"smoothness", in_ms(policy.smoothness)},
            {"target", is_timed(policy.view) ? Json(target_of(policy.view)) : Json()}};
}

} // namespace

std::string to_page(const Setup& setup, const Results& results, const Advice& advice) {
    Json data{{"game", setup.summary},
              {"motion",
               {{"name", setup.motion.name},
                {"synthetic", setup.motion.synthetic},
                {"assumptions", setup.motion.assumptions},
                {"warnings", warnings_json(setup.motion.warnings)}}},
              {"pooled", table_json(results.pooled)},
              {"advice",
               {{"policy", advice.policy},
                {"unbridged", advice.unbridged},
                {"reasons", advice.reasons},
                {"code", advice.code}}}};
    for (const Policy& policy : policies) data["policies"].push_back(policy_json(policy));
    const Plane plane = widest_plane(setup.motion);
    for (std::size_t i = 0; i < setup.networks.size(); ++i)
        data["networks"].push_back(network_json(setup.networks[i], results.networks[i], setup.pacing.step, plane));

    const sim::Trace& first = setup.networks.front().trace;
    const std::string subject = setup.networks.size() == 1 ? first.name
                                                           : fmt::format("{} {}networks", setup.networks.size(),
                                                                         first.synthetic ? "synthetic " : "");
    return to_html({.title = subject + " \u00B7 legato lab",
                    .body = std::string{web_file("lab/body.html")},
                    .data = data.dump(-1, ' ', false, Json::error_handler_t::replace),
                    .styles = {"lab/lab.css"},
                    .scripts = {"lab/report.js", "lab/clip.js", "lab/axes.js", "lab/summary.js", "lab/tradeoff.js",
                                "lab/timeline.js", "lab/stage.js", "lab/replay.js", "lab/lab.js"}});
}

} // namespace legato::tool::lab
