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

std::string by_policy(const Table& table, std::size_t advised, std::size_t networks) {
    std::string text = fmt::format("  {:<32}{:>9}{:>12}{:>16}{:>11}{:>17}\n",
                                   networks == 1 ? "policy" : fmt::format("policy, over {} networks", networks),
                                   "delay", "bad frames", "position error", "off path", "cost per entity");
    for (std::size_t i = 0; i < policies.size(); ++i) {
        const Figures& row = table[i];
        text += fmt::format("{} {:<32}{:>6.1f} ms{:>11.2f}%{:>13.0f} mm{:>8.1f} mm{:>7.1f} ns {}\n",
                            i == advised ? '>' : ' ', policies[i].label(), row.delay_ms, row.bad_pct, row.error_mm,
                            row.off_path_mm, row.cost_ns, is_vectorised(policies[i].view) ? vector_target() : "scalar");
    }
    return text;
}

std::string by_network(const Setup& setup, const Results& results, std::size_t advised) {
    std::string text = fmt::format("  {:<32}{:>21}{:>27}\n", "network", "fixed 100 ms", "legato, as advised");
    for (std::size_t i = 0; i < setup.networks.size(); ++i) {
        const Figures &fixed = results.networks[i].table[fixed_policy], &ours = results.networks[i].table[advised];
        text += fmt::format("  {:<32}{:>6.1f} ms{:>7.2f}% bad{:>12.1f} ms{:>7.2f}% bad\n",
                            escape_terminal(setup.networks[i].trace.name), fixed.delay_ms, fixed.bad_pct, ours.delay_ms,
                            ours.bad_pct);
    }
    return text;
}

} // namespace

std::string to_text(const Setup& setup, const Results& results, const Advice& advice) {
    std::string text = inputs(setup) + '\n' + by_policy(results.pooled, advice.policy, setup.networks.size());
    if (setup.networks.size() > 1) text += '\n' + by_network(setup, results, advice.policy);
    text += "\nAdvice\n";
    for (const std::string& reason : advice.reasons) text += "- " + reason + '\n';
    return text + '\n' + advice.code;
}

std::string to_csv(const Setup& setup, const Results& results) {
    std::string csv = "trace,policy,delay_ms,bad_pct,wobble_pct,error_mm,off_path_mm\n";
    for (std::size_t network = 0; network < setup.networks.size(); ++network) {
        for (std::size_t policy = 0; policy < policies.size(); ++policy) {
            const Figures& row = results.networks[network].table[policy];
            csv += fmt::format("{},{},{:.1f},{:.2f},{:.1f},{:.1f},{:.2f}\n",
                               escape_csv(setup.networks[network].trace.name), policies[policy].id(), row.delay_ms,
                               row.bad_pct, row.wobble_pct, row.error_mm, row.off_path_mm);
        }
    }
    return csv;
}

} // namespace legato::tool::lab
