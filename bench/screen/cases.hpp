#pragma once

#include "sim/viewer.hpp"

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace legato::bench {

/// One motion over one network, at one of the three settings.
struct ScreenCase {
    std::string_view network, motion;
    TickRate send_rate;
    const sim::Schedule& schedule;
    const sim::Route& truth;

    [[nodiscard]] bool involves(std::string_view name) const noexcept { return network == name || motion == name; }
};

/// One for each case, in order.
using Scores = std::vector<sim::ScreenScore>;

/// Every network with every motion.
class ScreenCases {
public:
    /// With no files of a kind, it takes the synthetic ones.
    ScreenCases(std::span<const std::string> network_files, std::span<const std::string> motion_files);
    ScreenCases(const ScreenCases&) = delete;
    ScreenCases& operator=(const ScreenCases&) = delete;

    [[nodiscard]] const std::vector<ScreenCase>& all() const noexcept { return cases_; }
    [[nodiscard]] const std::vector<std::string>& networks() const noexcept { return networks_; }
    [[nodiscard]] const std::vector<std::string>& motions() const noexcept { return motions_; }

    /// `make(case)` gives a viewer.
    template <class Make>
    [[nodiscard]] Scores score(Make make) const {
        Scores scores;
        for (const ScreenCase& one : cases_)
            scores.push_back(sim::judge_screen(sim::watch(one.schedule, one.truth, make(one)), one.schedule,
                                               one.send_rate, one.truth));
        return scores;
    }
    [[nodiscard]] Scores score_legato(const sim::ViewerOptions& options) const;

    /// Pools the scores of the cases that involve a network or motion, or of all the others.
    [[nodiscard]] sim::ScreenScore with(std::string_view name, const Scores& scores) const;
    [[nodiscard]] sim::ScreenScore without(std::string_view name, const Scores& scores) const;

private:
    [[nodiscard]] sim::ScreenScore pool_if(bool involved, std::string_view name, const Scores& scores) const;

    std::vector<std::string> networks_, motions_;
    std::vector<sim::Schedule> schedules_;
    std::vector<sim::Route> routes_;
    std::vector<ScreenCase> cases_;
};

/// Prints the head of a Markdown table of the four figures, and a row of it.
void print_head(std::string_view first_column);
void print_row(std::string_view label, const sim::ScreenScore& score);

} // namespace legato::bench
