#include "samples/playground/window/sidebar.hpp"

#include "samples/playground/say.hpp"
#include "samples/playground/window/painter.hpp"

namespace playground {

void Sidebar::draw(const Rect& rect, Session& session, Host* host, const Keys& keys) {
    const Card card{"sidebar", rect, true};
    ImGui::PushItemWidth(control_width);
    draw_network(session, keys);
    draw_switches(keys);
    draw_server(session, host, keys);

    heading("View");
    checkbox("Side by side", 'v', keys, side_by_side);
    hint("Off, one close view shows the other two methods as rings in their colours.");
    if (host != nullptr) {
        checkbox("Server's truth as a ghost", 'g', keys, ghosts);
        hint("The thin rings are where the server has everything now. Yours trails you, since you are predicted.");
    }
    ImGui::Dummy({0, 4});
    paragraph(
        "Move with WASD or the arrows. Aim with the mouse. Fire with a click or Space; the chasers will shoot back.");
    for (const Kind kind : {Kind::chaser, Kind::runner, Kind::napper, Kind::rider, Kind::blinker}) {
        if (kind != Kind::chaser) ImGui::SameLine();
        ImGui::TextColored(ImColor{colour_of(kind)}, "%s", name_of(kind));
    }
    ImGui::PopItemWidth();
}

void Sidebar::draw_network(Session& session, const Keys& keys) {
    const float half = (space_left().size().x - ImGui::GetStyle().ItemSpacing.x) / 2;
    if (weather_.draw(keys, half)) session.connection.stall(WeatherBox::stall_length);
    session.connection.set_link(weather_.link());
    ImGui::SameLine();
    if (button("Save trace", 't', keys, half)) {
        try {
            const std::string file = session.save_arrivals({}).string();
            saved_ = "Saved. Try: legato lab " + file;
            save_failed_ = false;
            say("client: saved " + file);
        } catch (const std::exception& error) {
            saved_ = error.what();
            save_failed_ = true;
        }
    }
    hint("Writes when each snapshot arrived to a new file in the current folder, for legato lab.");
    if (!saved_.empty()) paragraph(saved_, save_failed_ ? colour::red : colour::muted);
}

void Sidebar::draw_switches(const Keys& keys) {
    heading("legato");
    checkbox("Prediction", '1', keys, switches.prediction);
    hint("Off, you are drawn like everyone else, a round trip late. Add delay to feel it.");
    checkbox("Smoothing", '2', keys, switches.smoothing);
    hint("Off, a correction snaps. Ask for a shove, with some delay, to see it.");
    checkbox("Extrapolation", '3', keys, switches.extrapolation);
    hint("When snapshots run out, actors carry on for up to 150 ms. Press Stall to see it.");
    checkbox("Hermite", '4', keys, switches.hermite);
    hint("Curves through the velocities. Watch the runners' trails at 5 snapshots a second.");
    checkbox("Bridging", '5', keys, switches.bridging);
    hint("Guesses from how each actor has moved, and glides back. Watch the delay fall, and press Stall.");
    slider("smoothness", switches.smoothness_ms, 0, 60, "%.0f ms");
    hint("The render clock's one knob: the delay that is worth paying to avoid stalls on 1% of frames.");
}

void Sidebar::draw_server(Session& session, Host* host, const Keys& keys) {
    heading("Server");
    if (host != nullptr) {
        auto crowd = static_cast<float>(host->crowd);
        slider("crowd", crowd, 0, max_crowd, "%.0f");
        host->crowd = static_cast<int>(crowd);
        if (ImGui::BeginCombo("snapshots", fmt::format("{} a second", host->send_rate.load()).c_str())) {
            for (const int rate : send_rates) {
                if (!ImGui::Selectable(std::to_string(rate).c_str(), rate == host->send_rate)) continue;
                if (host->send_rate.exchange(rate) != rate) session.forget_arrivals();
            }
            ImGui::EndCombo();
        }
    }
    if (button("Shove me", 'x', keys, space_left().size().x)) session.ask_for_shove();
    hint("The server pushes you, which your client cannot predict.");
}

} // namespace playground
