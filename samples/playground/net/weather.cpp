#include "samples/playground/net/weather.hpp"

#include "formats/trace.hpp"
#include "samples/playground/say.hpp"
#include "sim/networks.hpp"

namespace playground {

using legato::sim::Trace;

legato::sim::LinkOptions Weather::link() const {
    return {.delay = legato::from_seconds(static_cast<double>(delay_ms) / 1000),
            .jitter = legato::from_seconds(static_cast<double>(jitter_ms) / 1000),
            .loss = static_cast<double>(loss_percent) / 100,
            .duplicates = static_cast<double>(duplicates_percent) / 100,
            .trace = network};
}

const std::vector<std::shared_ptr<const Trace>>& builtin_networks() {
    static const auto networks = [] {
        std::vector<std::shared_ptr<const Trace>> shared;
        for (Trace& trace : legato::sim::builtin_networks())
            shared.push_back(std::make_shared<Trace>(std::move(trace)));
        return shared;
    }();
    return networks;
}

std::shared_ptr<const Trace> find_network(const std::string& name) {
    if (name == "none") return nullptr;
    std::string names = "none";
    for (const auto& network : builtin_networks()) {
        if (network->name == name) return network;
        names += ", " + network->name;
    }
    if (std::error_code ignored; !std::filesystem::exists(name, ignored))
        throw std::runtime_error{name + ": there is no such file, and it is not one of " + names};

    legato::formats::TraceFile file = legato::formats::read_trace(name).value();
    for (const auto& warning : file.warnings) say("warning: " + to_string(warning), stderr);
    return std::make_shared<Trace>(std::move(file.trace));
}

} // namespace playground
