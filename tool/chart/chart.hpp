#pragma once

// What `legato chart` shows, whether as text or as a page.

#include "formats/osu/beatmap.hpp"
#include "formats/osu/replay.hpp"

#include <legato/scroll/scroller.hpp>

#include <array>

namespace legato::tool::chart {

inline constexpr std::array algorithms{ScrollAlgorithm::constant, ScrollAlgorithm::sequential,
                                       ScrollAlgorithm::overlapping};

/// Each is laid out on the page, so there may be as many as there are objects.
inline constexpr std::size_t max_presses = formats::osu::max_beatmap_items;

struct Press {
    GameTime start, end;
    int key; ///< Its bit in the replay's `keys`.
};

/// A replay, as key presses.
struct Play {
    std::string player;
    bool taiko = false;
    int keys = 0;
    std::vector<Press> presses; ///< In order of start.
};

struct Chart {
    /// Borrows the map.
    Chart(std::string file_name, const formats::osu::Beatmap& beatmap, const ScrollOptions& options, double offset);

    /// Sets `play`, with a warning for each reason why its keys may not meet the notes.
    void add_replay(const formats::osu::Replay& replay, const std::string& replay_file);

    std::string file;
    const formats::osu::Beatmap& map;
    Scroller scroller;
    double origin_offset;
    std::optional<Play> play;
    std::vector<formats::Warning> warnings; ///< The map's own come first.
};

} // namespace legato::tool::chart
