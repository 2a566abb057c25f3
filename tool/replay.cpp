#include "tool/replay.hpp"

#include "formats/osu/replay.hpp"
#include "tool/escape.hpp"
#include "tool/song_time.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <ostream>

namespace legato::tool {
namespace {

using formats::osu::Replay;
using formats::osu::ReplayFrame;

std::int64_t milliseconds(const ReplayFrame& frame) {
    return frame.time.time_since_epoch() / std::chrono::milliseconds{1};
}

std::string to_csv(const Replay& replay, std::string_view name) {
    std::int64_t sum_time = 0, sum_x = 0, sum_buttons = 0;
    for (const ReplayFrame& frame : replay.frames) {
        sum_time += milliseconds(frame);
        sum_x += static_cast<std::int64_t>(frame.x);
        sum_buttons += frame.buttons;
    }
    const std::string span = replay.frames.empty() ? ","
                                                   : fmt::format("{},{}", milliseconds(replay.frames.front()),
                                                                 milliseconds(replay.frames.back()));
    return fmt::format("name,mode,version,beatmap_md5,mods,frames,first_time,last_time,sum_time,sum_x,sum_buttons\n"
                       "{},{},{},{},{},{},{},{},{},{}\n",
                       escape_csv(name), replay.mode, replay.version, escape_csv(replay.beatmap_md5),
                       static_cast<std::int32_t>(replay.mods), replay.frames.size(), span, sum_time, sum_x,
                       sum_buttons);
}

void add_to_list(std::string& list, std::string_view item) { list.append(list.empty() ? "" : ", ").append(item); }

std::string describe_mods(std::uint32_t mods) {
    // By bit, from the lowest.
    constexpr std::array<std::string_view, 32> names{
        "No Fail",     "Easy",      "Touch Device", "Hidden",    "Hard Rock",  "Sudden Death",
        "Double Time", "Relax",     "Half Time",    "Nightcore", "Flashlight", "Autoplay",
        "Spun Out",    "Autopilot", "Perfect",      "4K",        "5K",         "6K",
        "7K",          "8K",        "Fade In",      "Random",    "Cinema",     "Target Practice",
        "9K",          "Co-op",     "1K",           "3K",        "2K",         "Score V2",
        "Mirror",      "unknown"};
    std::string list;
    for (std::size_t bit = 0; bit < names.size(); ++bit)
        if ((mods >> bit & 1U) != 0) add_to_list(list, names[bit]);
    return list.empty() ? "none" : list;
}

std::string describe_date(std::chrono::sys_seconds date) {
    const auto day = std::chrono::floor<std::chrono::days>(date);
    const std::chrono::year_month_day calendar{day};
    const std::chrono::hh_mm_ss clock{date - day};
    return fmt::format("{}-{:02}-{:02} {:02}:{:02} UTC", int{calendar.year()}, unsigned{calendar.month()},
                       unsigned{calendar.day()}, clock.hours().count(), clock.minutes().count());
}

std::string describe_frames(const std::vector<ReplayFrame>& frames) {
    if (frames.empty()) return "none: the file holds a score alone";
    return fmt::format("{}, from {} to {}", frames.size(), song_time(frames.front().time),
                       song_time(frames.back().time));
}

std::string describe_presses(const Replay& replay) {
    std::array<std::size_t, 32> presses{};
    std::size_t total = 0;
    std::uint32_t held = 0, ever_held = 0;
    for (const ReplayFrame& frame : replay.frames) {
        for (std::uint32_t pressed = frame.keys & ~held; pressed != 0; pressed &= pressed - 1) {
            ++presses[static_cast<std::size_t>(std::countr_zero(pressed))];
            ++total;
        }
        held = frame.keys;
        ever_held |= held;
    }
    if (total == 0) return "none";
    if (replay.mode == Replay::taiko)
        return fmt::format("{} (centre {}, rim {})", total, presses[0] + presses[2], presses[1] + presses[3]);

    std::string columns;
    for (std::size_t column = 0; column < static_cast<std::size_t>(std::bit_width(ever_held)); ++column)
        add_to_list(columns, std::to_string(presses[column]));
    return fmt::format("{} (by column: {})", total, columns);
}

std::string to_summary(const Replay& replay, std::string_view file) {
    std::string text;
    const auto line = [&text](std::string_view label, std::string_view value) {
        text += fmt::format("{:<13}{}\n", label, value.empty() ? "not recorded" : escape_terminal(value));
    };
    line("Replay", file);
    line("Mode", replay.mode == Replay::taiko ? "taiko" : "mania");
    line("Player", replay.player);
    line("Played", replay.date ? describe_date(*replay.date) : "");
    line("Game version", std::to_string(replay.version));
    line("Map MD5", replay.beatmap_md5);
    line("Mods", describe_mods(replay.mods));
    line("Score", fmt::format("{}, best combo {}", replay.score, replay.max_combo));
    line("Frames", describe_frames(replay.frames));
    line("Key presses", describe_presses(replay));
    return text;
}

} // namespace

void run_replay(const ReplayOptions& options, const Console& console) {
    const std::filesystem::path path{options.file};
    const Replay replay = formats::osu::read_replay(path).value();
    for (const formats::Warning& warning : replay.warnings) console.warn(warning);
    console.out << (options.csv ? to_csv(replay, path.stem().string()) : to_summary(replay, options.file));
}

} // namespace legato::tool
