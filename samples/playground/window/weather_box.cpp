#include "samples/playground/window/weather_box.hpp"

namespace playground {
namespace {

std::string describe(const legato::sim::Trace* network) {
    if (network == nullptr) return "none";
    return network->synthetic ? network->name + " (synthetic)" : network->name;
}

} // namespace

bool WeatherBox::draw(const Keys& keys, float stall_width) {
    heading("Bad network, each way");
    ImGui::SetNextItemWidth(space_left().size().x);
    if (ImGui::BeginCombo("##network", describe(weather_.network.get()).c_str())) {
        if (ImGui::Selectable("none", !weather_.network)) weather_.network.reset();
        for (const auto& network : builtin_networks())
            if (ImGui::Selectable(describe(network.get()).c_str(), network == weather_.network))
                weather_.network = network;
        ImGui::EndCombo();
    }
    trace_box_.draw("or a trace that lab reads", keys,
                    [&](const std::string& path) { weather_.network = find_network(path); });
    slider("+ delay", weather_.delay_ms, 0, Weather::max_delay_ms, "%.0f ms");
    slider("+ jitter", weather_.jitter_ms, 0, Weather::max_jitter_ms, "%.0f ms");
    slider("+ loss", weather_.loss_percent, 0, Weather::max_percent, "%.0f%%");
    slider("+ duplicates", weather_.duplicates_percent, 0, Weather::max_percent, "%.0f%%");
    const bool stall = button("Stall", 'z', keys, stall_width);
    hint("Holds back every packet for half a second.");
    return stall;
}

} // namespace playground
