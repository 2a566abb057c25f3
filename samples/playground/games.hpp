#pragma once

// The small games beside the arena. Each has a folder of its own, and a line in games.cpp.

#include "samples/playground/net/socket.hpp"
#include "samples/playground/net/weather.hpp"

#include <functional>

namespace playground {

struct Keys;
struct Rect;

/// What the command line asks of a game.
struct GameSetup {
    Weather weather{};
    Address listen{};                 ///< Where its server or its first peer listens.
    std::optional<Address> connect{}; ///< Join a game in another process.
    bool invite = false;              ///< Wait for a player from another process, and start no bot.
};

/// A game in the window. It is made when its tab comes to the front, and ends when another does.
class GameTab {
public:
    virtual ~GameTab() = default;
    /// One frame: reads the keys, plays and draws.
    virtual void play(legato::LocalTime now, Rect rect, const Keys& keys) = 0;
    /// For the window's header.
    [[nodiscard]] virtual std::string status() const = 0;
};

struct Game {
    const char* name;  ///< For --game.
    const char* title; ///< On its tab.
    /// Both of these may throw std::runtime_error with the cause.
    std::unique_ptr<GameTab> (*open_tab)(const GameSetup& setup);
    /// Lets bots play for as long as `running()`, and prints how it went.
    void (*run_headless)(const GameSetup& setup, const std::function<bool()>& running);
};

[[nodiscard]] const std::vector<Game>& games();

} // namespace playground
