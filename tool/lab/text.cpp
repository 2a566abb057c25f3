#include "tool/escape.hpp"
#include "tool/lab/crowd.hpp"
#include "tool/lab/report.hpp"

#include <fmt/format.h>

namespace legato::tool::lab {
namespace {

std::string inputs(const Setup& setup) {
    std::string text;
    for (const Network& network : setup.networks) {
        text += fmt::format("Network  {} ({})\n", escape_terminal(network.trace.name), network.origin);
        for (const std::string& assumption : network.assumptions)
            text += fmt::format("         assumed: {}\n", escape_terminal(assumption));
    }
    return text + fmt::format("Motion   {}{}\nGame     {}\n", escape_terminal(setup.motion.name),
                              setup.motion.synthetic ? " (synthetic)" : "", setup.summary);
}

std::string heading(std::size_t networks) {
    return networks == 1 ? "policy" : fmt::format("policy, over {} networks", networks);
}

std::string on_screen(const Table& table, std::size_t advised, std::size_t networks) {
    std::string text =
        fmt::format("  {:<32}{:>9}{:>12}{:>10}{:>12}\n", heading(networks), "lag", "glitches", "wobble", "stray");
    for (std::size_t i = 0; i < policies.size(); ++i) {
        const sim::ScreenScore& row = table[i].screen;
        text += fmt::format("{} {:<32}{:>6.1f} ms{:>11.2f}%{:>9.2f}%{:>9.2f} ms\n", i == advised ? '>' : ' ',
                            policies[i].label(), row.lag_ms, row.glitch_pct, row.wobble_pct, row.stray_ms);
    }
    return text;
}

std::string in_detail(const Table& table, std::size_t advised, std::size_t networks) {
    std::string text = fmt::format("  {:<32}{:>9}{:>12}{:>16}{:>11}{:>17}\n", heading(networks), "delay", "bad frames",
                                   "position error", "off path", "cost per entity");
    for (std::size_t i = 0; i < policies.size(); ++i) {
        const Figures& row = table[i];
        const View view = policies[i].view;
        text += fmt::format("{} {:<32}{:>6.1f} ms{:>11.2f}%{:>13.0f} mm{:>8.1f} mm{}\n", i == advised ? '>' : ' ',
                            policies[i].label(), row.delay_ms, row.bad_pct, row.error_mm, row.off_path_mm,
                            is_timed(view) ? fmt::format("{:>7.1f} ns {}", row.cost_ns, target_of(view)) : "");
    }
    return text;
}

std::string by_network(const Setup& setup, const Results& results, std::size_t advised) {
    const std::array compared{fixed_policy, source_policy, teeworlds_policy, advised};
    std::string text = fmt::format("  {:<26}", "lag and glitches");
    for (const std::size_t policy : compared)
        text += fmt::format("{:>19}", policy == advised ? "legato, as advised" : policies[policy].label());
    for (std::size_t i = 0; i < setup.networks.size(); ++i) {
        text += fmt::format("\n  {:<26}", escape_terminal(setup.networks[i].trace.name));
        for (const std::size_t policy : compared) {
            const sim::ScreenScore& row = results.networks[i].table[policy].screen;
            text += fmt::format("{:>9.1f} ms{:>6.2f}%", row.lag_ms, row.glitch_pct);
        }
    }
    text += '\n';
    return text;
}

} // namespace

std::string to_text(const Setup& setup, const Results& results, const Advice& advice) {
    std::string text = inputs(setup) + '\n' + on_screen(results.pooled, advice.policy, setup.networks.size()) + '\n' +
                       in_detail(results.pooled, advice.policy, setup.networks.size());
    if (setup.networks.size() > 1) text += '\n' + by_network(setup, results, advice.policy);
    text += "\nAdvice\n";
    for (const std::string& reason : advice.reasons) text += "- " + reason + '\n';
    return text + '\n' + advice.code;
}

std::string to_csv(const Setup& setup, const Results& results) {
    std::string csv =
        "trace,policy,delay_ms,bad_pct,wobble_pct,error_mm,off_path_mm,lag_ms,glitch_pct,screen_wobble_pct,stray_ms\n";
    for (std::size_t network = 0; network < setup.networks.size(); ++network) {
        for (std::size_t policy = 0; policy < policies.size(); ++policy) {
            const Figures& row = results.networks[network].table[policy];
            csv += fmt::format("{},{},{:.1f},{:.2f},{:.1f},{:.1f},{:.2f},{:.2f},{:.3f},{:.3f},{:.3f}\n",
                               escape_csv(setup.networks[network].trace.name), policies[policy].id(), row.delay_ms,
                               row.bad_pct, row.wobble_pct, row.error_mm, row.off_path_mm, row.screen.lag_ms,
                               row.screen.glitch_pct, row.screen.wobble_pct, row.screen.stray_ms);
        }
    }
    return csv;
}

} // namespace legato::tool::lab
