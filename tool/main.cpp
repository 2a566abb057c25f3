// The command line. Each command is an options struct and a run function, which know nothing of CLI11.

#include "tool/chart.hpp"
#include "tool/clock.hpp"
#include "tool/console.hpp"
#include "tool/draw.hpp"
#include "tool/escape.hpp"
#include "tool/lab.hpp"
#include "tool/replay.hpp"

#include <CLI/CLI.hpp>

#include <cstdio>
#include <iostream>
#include <memory>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace {

using namespace legato::tool;

constexpr int exit_failure = 1;
constexpr int exit_usage = 2;

bool errors_go_to_a_terminal() {
#ifdef _WIN32
    return _isatty(_fileno(stderr)) != 0;
#else
    return isatty(STDERR_FILENO) != 0;
#endif
}

/// Makes `command` call `run`, and returns the options for its flags to fill in.
template <class Options>
Options& runs(CLI::App& command, void (*run)(const Options&, const Console&), const Console& console) {
    const auto options = std::make_shared<Options>();
    command.callback([options, run, &console] { run(*options, console); });
    return *options;
}

void add_chart(CLI::App& app, const Console& console) {
    CLI::App& command = *app.add_subcommand("chart", "Play an osu! map of mania or taiko on an HTML page");
    auto& options = runs(command, run_chart, console);
    command.add_option("MAP", options.file, "The map (.osu), or an archive of maps (.osz)")->required();
    command.add_option("--map", options.map, "Which map of an archive: its number in the list, or its difficulty");
    command.add_option("--replay", options.replay, "A replay (.osr) whose keys to show")->type_name("FILE");
    command.add_option("--algorithm", options.algorithm, "constant, sequential (mania's) or overlapping (taiko's)")
        ->type_name("NAME");
    const auto add_number = [&](const char* flag, const char* unit, double& value, const char* help) {
        command.add_option(flag, value, help)->type_name(unit)->capture_default_str();
    };
    add_number("--time-range", "MS", options.time_range, "The time that the scroll length takes at speed 1x");
    add_number("--scroll-length", "N", options.scroll_length, "From the hit line to the edge where objects enter");
    add_number("--origin-offset", "N", options.origin_offset, "From an object's origin to its leading edge");
    command.add_option("--out", options.out, "The page to write; by default legato-chart.html")->type_name("FILE");
    command.add_flag("--csv", options.csv, "Print every object as CSV instead, and write a page only with --out");
}

void add_clock(CLI::App& app, const Console& console) {
    CLI::App& command = *app.add_subcommand("clock", "Run the render clock on arrivals and frames from standard input");
    command.footer("Each line is \"S local_us stamp_us\" for a snapshot, or \"F local_us frame_index\" for a frame.\n"
                   "Each frame is answered with its render time in microseconds, or \"-\" while there is none.");
    auto& options = runs(command, run_clock, console);
    const auto add_ms = [&](const char* flag, std::optional<double>& value, const char* help) {
        command.add_option(flag, value, help)->type_name("MS");
    };
    add_ms("--smoothness", options.smoothness, "The delay that is worth paying to avoid stalls on 1% of frames");
    add_ms("--min-delay", options.min_delay, "The least delay to aim for");
    add_ms("--max-delay", options.max_delay, "The greatest delay to aim for");
    add_ms("--fixed-delay", options.fixed_delay, "Aim for exactly this delay");
    add_ms("--extrapolation", options.extrapolation, "How far to run past the newest snapshot");
    command.add_flag("--stats", options.stats, "Print the clock's figures to standard error at the end");
}

void add_lab_hints(CLI::App& command, LabOptions& options) {
    const std::string group = "Where a file does not say";
    legato::formats::TraceHints& hints = options.hints;
    const auto add_unit = [&](const char* flag, std::optional<legato::formats::TimeUnit>& unit, const char* help) {
        const auto set = [&unit](const std::string& name) { unit = legato::formats::unit_named(name); };
        command.add_option_function<std::string>(flag, set, help)
            ->check(CLI::IsMember({"s", "ms", "us", "ns"}))
            ->group(group);
    };
    command.add_option("--probe-interval", hints.probe_interval_ms, "The time between probes")
        ->type_name("MS")
        ->group(group);
    command.add_option("--time-column", hints.time_column, "When a probe was sent: a name, or a number from 1")
        ->type_name("NAME")
        ->group(group);
    command.add_option("--delay-column", hints.delay_column, "Its delay; or a host of fping, or a hop of PingPlotter")
        ->type_name("NAME")
        ->group(group);
    add_unit("--time-unit", hints.time_unit, "Of a table's times");
    add_unit("--delay-unit", hints.delay_unit, "Of a table's delays");
    CLI::Option* const one_way =
        command.add_flag_callback(
                   "--one-way", [&hints] { hints.round_trip = false; }, "A table's delays are one way")
            ->group(group);
    command.add_flag_callback(
               "--round-trip", [&hints] { hints.round_trip = true; }, "They are round trips")
        ->excludes(one_way)
        ->group(group);
    add_unit("--motion-time-unit", options.motion_time_unit, "Of the motion's times");
}

void add_draw(CLI::App& app, const Console& console) {
    CLI::App& command = *app.add_subcommand("draw", "Draw one entity from snapshots and frames on standard input");
    command.footer(
        "Each line is \"S local_us stamp_us x y z\" for a snapshot, or \"F local_us frame_index\" for a frame.\n"
        "Each frame is answered with \"time_us x y z\", or \"-\" while there is nothing to draw.");
    auto& options = runs(command, run_draw, console);
    command
        .add_option("--smoothness", options.smoothness,
                    "The delay that is worth paying to avoid glitches on 1% of frames")
        ->type_name("MS");
    command.add_option("--max-guess", options.max_guess, "How far to guess past the newest snapshot, at most")
        ->type_name("MS");
    command.add_flag("--hold", options.hold, "Hold at the newest snapshot, in place of bridging");
}

void add_lab(CLI::App& app, const Console& console) {
    CLI::App& command = *app.add_subcommand("lab", "Replay a motion over your networks, and get advice on settings");
    auto& options = runs(command, run_lab, console);
    command.add_option("TRACE", options.traces,
                       "Recordings of networks: tables, Mahimahi files, or the output of ping, fping, PsPing, "
                       "Test-Connection, PingPlotter or irtt. With none, built-in synthetic networks");
    command
        .add_option("--motion", options.motion,
                    "CSV of t_ms,x,y,z,qx,qy,qz,qw, or TUM or EuRoC. With none, a synthetic runner")
        ->type_name("FILE");
    command.add_option("--send-rate", options.send_rate, "Snapshots a second, from 1 to 240")
        ->type_name("HZ")
        ->capture_default_str();
    command.add_option("--fps", options.fps, "Frames a second, from 10 to 1000")->type_name("N")->capture_default_str();
    command.add_option("--entities", options.entities, "The size of the crowd, from 1 to 100000")
        ->type_name("N")
        ->capture_default_str();
    command.add_option("--out", options.out, "Where the page goes, if not to legato-lab.html")->type_name("FILE");
    command.add_flag("--csv", options.csv, "Print only the table, as CSV with no timings. A page needs --out");
    command.add_option("--seed", options.seed, "Of the built-in networks and motion")
        ->type_name("N")
        ->capture_default_str();
    add_lab_hints(command, options);
}

void add_replay(CLI::App& app, const Console& console) {
    CLI::App& command = *app.add_subcommand("replay", "Summarise an osu! replay of mania or taiko");
    auto& options = runs(command, run_replay, console);
    command.add_option("FILE", options.file, "The replay (.osr)")->required();
    command.add_flag("--csv", options.csv, "Print a header and one row of CSV instead");
}

int run(int argc, char** argv) {
    const Console console{.in = std::cin, .out = std::cout, .err = std::cerr, .interactive = errors_go_to_a_terminal()};
    CLI::App app{"legato tells a game what to draw at this instant. This tool runs it on your data.", "legato"};
    app.set_version_flag("--version", "legato " LEGATO_VERSION);
    app.require_subcommand(0, 1);

    // One add_X(app, console) for each command.
    add_chart(app, console);
    add_clock(app, console);
    add_draw(app, console);
    add_lab(app, console);
    add_replay(app, console);

    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        console.err << "error: " << escape_terminal(error.what()) << "\nRun with --help to see the options.\n";
        return exit_usage;
    }
    if (app.get_subcommands().empty()) {
        console.err << app.help();
        return exit_usage;
    }
    if (!console.out.flush()) legato::formats::fail("standard output cannot be written");
    return 0;
}

} // namespace

int main(int argc, char** argv) {
    std::ios::sync_with_stdio(false);
    try {
        return run(argc, argv);
    } catch (const std::bad_alloc&) {
        std::cerr << "error: out of memory\n";
    } catch (const std::exception& error) {
        std::cerr << "error: " << escape_terminal(error.what()) << '\n';
    }
    return exit_failure;
}
