// The command line, and the ways to run: a window, a server alone, and a client or a game with no window.

#include "samples/playground/autopilot.hpp"
#include "samples/playground/say.hpp"
#include "samples/playground/window/window.hpp"

#include <CLI/CLI.hpp>

#include <csignal>

namespace playground {
namespace {

struct Options {
    bool serve = false, headless = false, invite = false;
    std::optional<std::string> connect, network;
    std::optional<double> seconds;
    std::string chart, game = "arena";
    HostOptions host;
    Weather weather;
    MonitorOptions monitor;
};

volatile std::sig_atomic_t interrupted = 0;

/// As CLI::Range, which lets NaN through.
CLI::Validator up_to(double most) {
    const std::string range = "0 to " + std::to_string(static_cast<int>(most));
    return {[=](const std::string& text) {
                char* end = nullptr;
                const double value = std::strtod(text.c_str(), &end);
                return *end == 0 && value >= 0 && value <= most ? "" : text + " is not a number from " + range;
            },
            range};
}

/// Leaves out what each flag excludes, which the groups show.
struct BriefHelp : CLI::Formatter {
    std::string make_option_opts(const CLI::Option* option) const override {
        if (option->get_expected_max() == 0) return "";
        const std::string type = option->get_type_name(), preset = option->get_default_str();
        return " " + type.substr(0, type.find(":0 to")) + (preset.empty() ? "" : "=" + preset);
    }
};

void add_flags(CLI::App& app, Options& options) {
    app.formatter(std::make_shared<BriefHelp>());
    auto* serve = app.add_flag("--serve", options.serve, "Run only the server");
    auto* connect = app.add_option("--connect", options.connect, "Run only a client, of this server");
    connect->type_name("HOST:PORT")->excludes(serve);
    app.add_option("--seconds", options.seconds, "Stop after this long")->type_name("N")->check(up_to(1e9));
    std::vector<std::string> names{"arena"};
    for (const Game& game : games()) names.emplace_back(game.name);
    auto* game = app.add_option("--game", options.game, "The game to start on")->type_name("NAME");
    game->check(CLI::IsMember(names))->capture_default_str()->excludes(serve);
    app.add_flag("--invite", options.invite, "With --game: start no bot, and wait on --port for another player")
        ->needs(game)
        ->excludes(connect);

    const auto for_server = [&](const char* flag, const char* type, auto& value, const char* help) {
        return app.add_option(flag, value, help)
            ->type_name(type)
            ->capture_default_str()
            ->group("Server")
            ->excludes(connect);
    };
    for_server("--listen", "ADDRESS", options.host.address.host, "Where to listen. 0.0.0.0 lets other machines join");
    for_server("--port", "N", options.host.address.port, "The UDP port. 0 takes a free one")->check(up_to(65'535));
    for_server("--crowd", "N", options.host.crowd, "The size of the crowd, up to 10000")->check(up_to(max_crowd));
    for_server("--send-rate", "HZ", options.host.send_rate, "Snapshots a second")->check(CLI::IsMember(send_rates));

    const auto for_client = [&](CLI::Option* option) { return option->group("Client")->excludes(serve); };
    const auto add_weather = [&](const char* flag, const char* unit, float& value, float most, const char* help) {
        for_client(app.add_option(flag, value, help))->type_name(unit)->check(up_to(static_cast<double>(most)));
    };
    for_client(app.add_option("--network", options.network,
                              "none, wired, wifi, busy-wifi, mobile, satellite, congested, or a trace that `legato "
                              "lab` reads. By default wifi, or none with --connect"))
        ->type_name("NAME|FILE");
    add_weather("--delay", "MS", options.weather.delay_ms, Weather::max_delay_ms, "More delay, each way");
    add_weather("--jitter", "MS", options.weather.jitter_ms, Weather::max_jitter_ms, "Up to this much more, at random");
    add_weather("--loss", "PERCENT", options.weather.loss_percent, Weather::max_percent, "Packets lost");
    add_weather("--duplicates", "PERCENT", options.weather.duplicates_percent, Weather::max_percent, "Packets doubled");
    auto* headless = for_client(app.add_flag("--headless", options.headless, "Open no window; an autopilot plays"));
    for_client(app.add_option("--chart", options.chart, "Open the chart tab on this .osu or .osz"))
        ->type_name("FILE")
        ->excludes(headless)
        ->excludes(game);
    for_client(app.add_flag("--log", options.monitor.log, "Print a line of figures for each frame"));
    for_client(app.add_flag("--cost", options.monitor.cost, "At the end, print the time that legato took in a frame"));
}

void run(Options options) {
    const LocalTime start = std::chrono::steady_clock::now();
    const LocalTime end = options.seconds ? start + legato::from_seconds(*options.seconds) : LocalTime::max();
    const auto running = [&] { return interrupted == 0 && std::chrono::steady_clock::now() < end; };
    for (const int number : {SIGINT, SIGTERM}) std::signal(number, [](int) { interrupted = 1; });

    if (options.serve) {
        const Host host{options.host};
        while (running()) std::this_thread::sleep_for(50ms);
        return say("server: stopping; bad packets dropped: " + std::to_string(host.dropped()));
    }

    // Whatever can be refused is refused before a port is opened.
    Address server = options.connect ? parse_address(*options.connect) : Address{};
    options.weather.network = find_network(options.network.value_or(options.connect ? "none" : "wifi"));
    const GameSetup setup{options.weather, options.host.address, options.connect ? std::optional{server} : std::nullopt,
                          options.invite};
    const auto named = std::ranges::find(games(), options.game, &Game::name);
    const Game* game = named == games().end() ? nullptr : &*named;
    if (game != nullptr) {
        if (options.headless) return game->run_headless(setup, running);
        // The addresses are the game's. The arena, in its own tab, stays on loopback.
        options.host.address = server = {};
        options.connect.reset();
    }
    const auto window = options.headless ? nullptr : std::make_unique<Window>(setup, options.chart, game);

    const auto host = options.connect ? nullptr : std::make_unique<Host>(options.host);
    if (host) server = {host->address().host == "0.0.0.0" ? server.host : host->address().host, host->address().port};
    Session session{server, options.weather.link()};
    Monitor monitor{options.monitor};
    Autopilot autopilot;

    // The display paces a window. The sleep is for one that has no vertical sync, or is hidden.
    const Duration least_frame = window ? window->refresh_interval() * 9 / 10 : tick_rate.interval();
    while (running()) {
        const LocalTime now = std::chrono::steady_clock::now();
        if (!window)
            autopilot.play(now, session);
        else if (!window->play(now, session, host.get()))
            break;
        monitor.observe(session);
        std::this_thread::sleep_until(now + least_frame);
    }
    monitor.finish();
    if (game == nullptr && session.joins() == 0) throw std::runtime_error{"never joined " + to_string(server)};
}

} // namespace
} // namespace playground

int main(int argc, char** argv) try {
    CLI::App app{"legato's playground. With no flags, it starts a server on loopback and joins it in a window."};
    playground::Options options;
    playground::add_flags(app, options);
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    }
    playground::run(std::move(options));
    return 0;
} catch (const std::exception& error) {
    playground::say(std::string{"error: "} + error.what(), stderr);
    return 1;
}
