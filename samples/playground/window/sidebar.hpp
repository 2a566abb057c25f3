#pragma once

#include "samples/playground/comparison.hpp"
#include "samples/playground/net/host.hpp"
#include "samples/playground/window/weather_box.hpp"

namespace playground {

/// The arena's controls: the bad network, legato's switches, the server and the view.
class Sidebar {
public:
    explicit Sidebar(Weather weather) : weather_{std::move(weather)} {}

    Switches switches;
    bool side_by_side = true, ghosts = true;

    void draw(const Rect& rect, Session& session, Host* host, const Keys& keys);

private:
    void draw_network(Session& session, const Keys& keys);
    void draw_switches(const Keys& keys);
    static void draw_server(Session& session, Host* host, const Keys& keys);

    WeatherBox weather_;
    std::string saved_; ///< What came of saving a trace.
    bool save_failed_ = false;
};

} // namespace playground
