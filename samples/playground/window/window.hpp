#pragma once

#include "samples/playground/games.hpp"
#include "samples/playground/monitor.hpp"
#include "samples/playground/net/host.hpp"
#include "samples/playground/net/weather.hpp"

namespace playground {

/// The SDL window and its tabs. Only this folder and the games' tabs know of SDL or Dear ImGui.
class Window {
public:
    /// `chart` is a file to open the chart tab on, or empty. `game` is the one to open on, or null.
    /// Throws std::runtime_error if that cannot be read, or with advice if there is no display.
    Window(const GameSetup& setup, const std::string& chart, const Game* game);
    ~Window();

    /// One frame: reads the keys, advances the session, and draws. `host` is null if the server is another process.
    /// False once the window is closed.
    bool play(LocalTime now, Session& session, Host* host);

    [[nodiscard]] Duration refresh_interval() const;

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace playground
