#include "bench/screen/leave_out.hpp"

#include "formats/number.hpp"
#include "formats/result.hpp"

#include <fmt/format.h>

#include <cmath>
#include <fstream>

namespace legato::bench {
namespace {

/// One number for the four figures, in percent of lag. Its weights are the rates at which the price trades them.
double cost_of(const sim::ScreenScore& score) {
    return 100 * std::log(score.lag_ms) + 30 * score.glitch_pct + 6 * score.wobble_pct + 3 * score.stray_ms;
}

std::string label_of(const ScreenCase& one) {
    return fmt::format("{:.0f},{},{}", 1 / to_seconds(one.send_rate.interval()), one.network, one.motion);
}

Scores load_scores(const ScreenCases& cases, const std::string& file) {
    std::ifstream in{file};
    std::string line;
    if (!std::getline(in, line)) throw formats::Failure{{file, 0, "cannot be read"}};
    Scores scores;
    for (const ScreenCase& one : cases.all()) {
        const auto fail = [&] {
            throw formats::Failure{{file, scores.size() + 2, "expected four figures, then " + label_of(one)}};
        };
        if (!std::getline(in, line)) fail();
        std::string_view rest = line;
        sim::ScreenScore score;
        for (double* figure : {&score.lag_ms, &score.glitch_pct, &score.wobble_pct, &score.stray_ms}) {
            const std::size_t comma = rest.find(',');
            const std::optional<double> value = formats::parse_number(rest.substr(0, comma));
            if (!value || comma == std::string_view::npos) fail();
            *figure = value.value_or(0);
            rest.remove_prefix(comma + 1);
        }
        if (rest != label_of(one)) fail();
        scores.push_back(score);
    }
    return scores;
}

} // namespace

void print_left_out_price(const ScreenCases& cases, const Scores& most_glitches) {
    std::vector<Scores> by_price;
    for (const int ms : {10, 11, 12, 13, 15})
        by_price.push_back(cases.score_legato({.clock = {.smoothness = std::chrono::milliseconds{ms}}}));

    print_head("Price picked without the case's own");
    for (const auto& [kind, names] : {std::pair{"Network", &cases.networks()}, std::pair{"Motion", &cases.motions()}}) {
        if (names->size() < 2) continue;
        Scores unseen(cases.all().size());
        for (const std::string& name : *names) {
            const double most = cases.without(name, most_glitches).glitch_pct;
            std::size_t price = 0;
            while (price + 1 < by_price.size() && cases.without(name, by_price[price]).glitch_pct > most) ++price;
            for (std::size_t index = 0; index < unseen.size(); ++index)
                if (cases.all()[index].involves(name)) unseen[index] = by_price[price][index];
        }
        print_row(kind, sim::pool(unseen));
    }
}

void save_scores(const ScreenCases& cases, const Scores& scores, const std::string& file) {
    std::ofstream out{file};
    out << "lag_ms,glitch_pct,wobble_pct,stray_ms,send_rate,network,motion\n";
    for (std::size_t index = 0; index < scores.size(); ++index) {
        const sim::ScreenScore& score = scores[index];
        out << fmt::format("{},{},{},{},{}\n", score.lag_ms, score.glitch_pct, score.wobble_pct, score.stray_ms,
                           label_of(cases.all()[index]));
    }
    if (!out.flush()) throw formats::Failure{{file, 0, "cannot be written"}};
}

void print_against(const ScreenCases& cases, const Scores& scores, const std::string& file) {
    const Scores before = load_scores(cases, file);
    print_head("Version");
    print_row("Saved", sim::pool(before));
    print_row("This one", sim::pool(scores));

    fmt::print("\n| Left out | Gain on the rest (% of lag) | Gain on it |\n|---|--:|--:|\n");
    int agreed = 0, folds = 0;
    for (const auto* names : {&cases.networks(), &cases.motions()}) {
        if (names->size() < 2) continue;
        for (const std::string& name : *names) {
            const double seen = cost_of(cases.without(name, before)) - cost_of(cases.without(name, scores));
            const double unseen = cost_of(cases.with(name, before)) - cost_of(cases.with(name, scores));
            fmt::print("| {} | {:+.1f} | {:+.1f} |\n", name, seen, unseen);
            agreed += (seen > 0) == (unseen > 0) ? 1 : 0;
            ++folds;
        }
    }
    fmt::print("\nThe verdict of the rest held on {} of {} that were left out.\n", agreed, folds);
}

} // namespace legato::bench
