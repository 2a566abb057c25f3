#include "bench/screen/cases.hpp"

#include "formats/motion.hpp"
#include "formats/trace.hpp"
#include "sim/motions.hpp"
#include "sim/networks.hpp"

#include <fmt/format.h>

#include <filesystem>

namespace legato::bench {

ScreenCases::ScreenCases(std::span<const std::string> network_files, std::span<const std::string> motion_files) {
    const auto stem = [](const std::string& file) { return std::filesystem::path{file}.stem().string(); };
    std::vector<sim::Trace> traces = network_files.empty() ? sim::builtin_networks() : std::vector<sim::Trace>{};
    for (const sim::Trace& trace : traces) networks_.push_back("synthetic " + trace.name);
    for (const std::string& file : network_files) {
        traces.push_back(formats::read_trace(file).value().trace);
        networks_.push_back(stem(file));
        if (GameTime{traces.back().duration() / 2} < sim::warm_up_end)
            throw formats::Failure{{file, 0, "a trace must be 10 s long, since the first 5 s are not scored"}};
    }

    if (motion_files.empty()) {
        routes_ = {sim::synthetic_car(), sim::synthetic_fighter(), sim::synthetic_ball()};
        motions_ = {"synthetic car", "synthetic fighter", "synthetic ball"};
    }
    for (const std::string& file : motion_files) {
        routes_.push_back(sim::Route::through(formats::read_motion(file).value().keyframes));
        motions_.push_back(stem(file));
    }

    schedules_.reserve(traces.size() * sim::screen_settings.size()); // The cases refer to them.
    for (std::size_t network = 0; network < traces.size(); ++network) {
        for (const sim::ScreenSetting& setting : sim::screen_settings) {
            const TickRate rate{setting.send_rate};
            schedules_.emplace_back(traces[network], rate, setting.pacing);
            for (std::size_t motion = 0; motion < routes_.size(); ++motion)
                cases_.push_back({networks_[network], motions_[motion], rate, schedules_.back(), routes_[motion]});
        }
    }
}

Scores ScreenCases::score_legato(const sim::ViewerOptions& options) const {
    return score([&](const ScreenCase&) { return sim::SceneViewer{options}; });
}

sim::ScreenScore ScreenCases::with(std::string_view name, const Scores& scores) const {
    return pool_if(true, name, scores);
}

sim::ScreenScore ScreenCases::without(std::string_view name, const Scores& scores) const {
    return pool_if(false, name, scores);
}

sim::ScreenScore ScreenCases::pool_if(bool involved, std::string_view name, const Scores& scores) const {
    Scores chosen;
    for (std::size_t index = 0; index < cases_.size(); ++index)
        if (cases_[index].involves(name) == involved) chosen.push_back(scores[index]);
    return sim::pool(chosen);
}

void print_head(std::string_view first_column) {
    fmt::print("\n| {} | Lag (ms) | Glitches (%) | Wobble (%) | Stray (ms) |\n|---|--:|--:|--:|--:|\n", first_column);
}

void print_row(std::string_view label, const sim::ScreenScore& score) {
    fmt::print("| {} | {:.1f} | {:.2f} | {:.2f} | {:.2f} |\n", label, score.lag_ms, score.glitch_pct, score.wobble_pct,
               score.stray_ms);
}

} // namespace legato::bench
