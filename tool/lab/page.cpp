// The data of the page. tool/web/lab/report.js describes it, and the scripts beside that draw it.

#include "tool/page.hpp"

#include "tool/lab/crowd.hpp"
#include "tool/lab/report.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace legato::tool::lab {
namespace {

using Json = nlohmann::json;

/// Short in print: a page holds tens of thousands of numbers.
double rounded(double value, double per_unit) { return std::round(value * per_unit) / per_unit; }

/// The two axes along which a motion reaches furthest. The replay looks at their plane.
using Plane = std::array<float Vec3::*, 2>;

Plane widest_plane(const formats::Motion& motion) {
    const auto reach = [&](float Vec3::* axis) {
        const auto along = [&](const formats::Keyframe& keyframe) { return keyframe.pose.position.*axis; };
        const auto [least, most] = std::ranges::minmax_element(motion.keyframes, {}, along);
        return along(*most) - along(*least);
    };
    const float x = reach(&Vec3::x), y = reach(&Vec3::y), z = reach(&Vec3::z);
    if (z <= std::min(x, y)) return {&Vec3::x, &Vec3::y};
    return y <= x ? Plane{&Vec3::x, &Vec3::z} : Plane{&Vec3::z, &Vec3::y};
}

void add_point(Json& track, Vec3 position, const Plane& plane) {
    track["x"].push_back(rounded(static_cast<double>(position.*plane[0]), 1e4));
    track["y"].push_back(rounded(static_cast<double>(position.*plane[1]), 1e4));
}

Json clip_json(const Clip& clip, const Plane& plane) {
    Json json{{"start", to_seconds(clip.start.time_since_epoch())}, {"step", to_seconds(clip.step)}};
    for (const Vec3 position : clip.truth) add_point(json["truth"], position, plane);
    for (const std::vector<Sighting>& sightings : clip.drawn) {
        Json track;
        for (const Sighting& sighting : sightings) {
            add_point(track, sighting.position, plane);
            track["delay"].push_back(std::llround(in_ms(sighting.delay)));
            track["bad"].push_back(sighting.bad ? 1 : 0);
        }
        json["drawn"].push_back(std::move(track));
    }
    return json;
}

Json table_json(const Table& table) {
    Json json;
    for (const Figures& row : table) {
        json.push_back({{"delay", row.delay_ms},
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
        json["bad"].push_back(slice.bad_frames);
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

Json network_json(const Network& network, const NetworkResult& result, const Plane& plane) {
    Json json{{"name", network.trace.name},
              {"origin", network.origin},
              {"synthetic", network.trace.synthetic},
              {"assumptions", network.assumptions},
              {"warnings", warnings_json(network.warnings)},
              {"seconds", to_seconds(network.trace.duration())},
              {"table", table_json(result.table)},
              {"clip", clip_json(result.clip, plane)}};
    for (const LinkSlice& slice : result.link) {
        json["slowest"].push_back(slice.slowest ? Json(rounded(in_ms(*slice.slowest), 10)) : Json());
        json["lossy"].push_back(slice.lossy ? 1 : 0);
    }
    for (const std::vector<PolicySlice>& history : result.history) json["history"].push_back(history_json(history));
    return json;
}

Json policy_json(const Policy& policy) {
    constexpr std::array clocks{"newest", "fixed", "legato"}, views{"linear", "hermite", "extrapolated"};
    return {{"label", policy.label()},
            {"clock", clocks.at(static_cast<std::size_t>(policy.clock))},
            {"view", views.at(static_cast<std::size_t>(policy.view))},
            {"smoothness", in_ms(policy.smoothness)},
            {"target", is_vectorised(policy.view) ? vector_target() : "scalar"}};
}

} // namespace

std::string to_page(const Setup& setup, const Results& results, const Advice& advice) {
    Json data{{"game", setup.summary},
              {"motion",
               {{"name", setup.motion.name},
                {"synthetic", setup.motion.synthetic},
                {"warnings", warnings_json(setup.motion.warnings)}}},
              {"pooled", table_json(results.pooled)},
              {"advice", {{"policy", advice.policy}, {"reasons", advice.reasons}, {"code", advice.code}}}};
    for (const Policy& policy : policies) data["policies"].push_back(policy_json(policy));
    const Plane plane = widest_plane(setup.motion);
    for (std::size_t i = 0; i < setup.networks.size(); ++i)
        data["networks"].push_back(network_json(setup.networks[i], results.networks[i], plane));

    const sim::Trace& first = setup.networks.front().trace;
    const std::string subject = setup.networks.size() == 1 ? first.name
                                                           : fmt::format("{} {}networks", setup.networks.size(),
                                                                         first.synthetic ? "synthetic " : "");
    return to_html({.title = subject + " \u00B7 legato lab",
                    .body = std::string{web_file("lab/body.html")},
                    .data = data.dump(-1, ' ', false, Json::error_handler_t::replace),
                    .styles = {"lab/lab.css"},
                    .scripts = {"lab/report.js", "lab/axes.js", "lab/summary.js", "lab/tradeoff.js", "lab/timeline.js",
                                "lab/stage.js", "lab/replay.js", "lab/lab.js"}});
}

} // namespace legato::tool::lab
