#include "tool/chart/chart.hpp"

#include "formats/osu/chart.hpp"
#include "formats/text.hpp"

#include <fmt/format.h>

#include <bit>

namespace legato::tool::chart {
namespace {

namespace osu = formats::osu;

/// A key that is still down at the last frame comes up there.
std::vector<Press> presses_of(const osu::Replay& replay) {
    std::vector<Press> presses;
    std::array<std::size_t, 32> latest{};
    std::uint32_t held = 0;
    for (const osu::ReplayFrame& frame : replay.frames) {
        for (std::uint32_t changed = held ^ frame.keys; changed != 0; changed &= changed - 1) {
            const auto key = static_cast<unsigned>(std::countr_zero(changed));
            if ((held >> key & 1U) != 0) {
                presses[latest[key]].end = frame.time;
            } else {
                latest[key] = presses.size();
                presses.push_back({frame.time, replay.frames.back().time, static_cast<int>(key)});
            }
        }
        if (presses.size() > max_presses)
            formats::fail(fmt::format("it has more than the limit of {} key presses", max_presses));
        held = frame.keys;
    }
    return presses;
}

} // namespace

Chart::Chart(std::string file_name, const osu::Beatmap& beatmap, const ScrollOptions& options, double offset)
    : file{std::move(file_name)}, map{beatmap}, scroller{osu::scroll_map(map), options}, origin_offset{offset},
      warnings{map.warnings} {
    if (map.objects.empty()) warnings.push_back({file, 0, "the map has no objects; the file may be cut off"});
    if (map.stated_columns != map.columns)
        warnings.push_back({file, 0,
                            fmt::format("the map asks for {} keys, which osu! plays as two stages of {}; so it has {} "
                                        "columns here, and some of its keys share one",
                                        map.stated_columns, map.columns / 2, map.columns)});
}

void Chart::add_replay(const osu::Replay& replay, const std::string& replay_file) {
    const bool taiko = replay.mode == osu::Replay::taiko, same_mode = taiko == (map.mode == osu::Mode::taiko);
    const int mania_keys = same_mode ? map.columns : 1;
    play = {.player = replay.player,
            .taiko = taiko,
            .keys = taiko ? 4 : mania_keys,
            .presses = formats::reading(replay_file, [&] { return presses_of(replay); }).value()};
    for (const Press& press : play->presses) play->keys = std::max(play->keys, press.key + 1);

    warnings.insert(warnings.end(), replay.warnings.begin(), replay.warnings.end());
    const auto warn = [&](std::string cause) { warnings.push_back({replay_file, 0, std::move(cause)}); };
    if (!same_mode)
        warn(fmt::format("this replay is of another map: it is {}, and the map is {}", taiko ? "taiko" : "mania",
                         to_string(map.mode)));
    else if (formats::lower_case(replay.beatmap_md5) != map.md5)
        warn(
            fmt::format("this replay is of another map, or another version of it: it names MD5 {}, and the map's is {}",
                        formats::excerpt(replay.beatmap_md5), formats::excerpt(map.md5)));

    constexpr std::uint32_t random = 1U << 21U, mirror = 1U << 30U;
    if (!taiko && (replay.mods & (random | mirror)) != 0)
        warn("it was played with Random or Mirror, so its keys are not in the map's columns");
    if (replay.frames.empty()) warn("it holds a score alone, with no keys");
}

} // namespace legato::tool::chart
