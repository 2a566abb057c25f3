#pragma once

// osu! replays (.osr) of mania and taiko.

#include "formats/file.hpp"
#include "formats/result.hpp"

#include <legato/core/time.hpp>

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace legato::formats::osu {

/// The limit on a replay file, and again on its frames once unpacked. An hour of play unpacks to about 5 MiB.
inline constexpr std::size_t max_replay_bytes = 32 * mebibyte;

struct ReplayFrame {
    GameTime time{};
    float x = 0, y = 0;
    std::int32_t buttons = 0;
    /// The keys held, taken from the fields above. Mania: bit n is column n. Taiko: 1 and 4 are the centre, 2 and 8 the
    /// rim.
    std::uint32_t keys = 0;
};

struct Replay {
    static constexpr int taiko = 1, mania = 3;

    int mode = taiko;
    std::int32_t version = 0; ///< Of the game that wrote it.
    std::string beatmap_md5;  ///< Of the bytes of the map's file.
    std::string player;
    std::int32_t score = 0;
    int max_combo = 0;
    std::uint32_t mods = 0;
    std::optional<std::chrono::sys_seconds> date;
    /// In time order, without the markers and the random seed. Equal times are kept.
    std::vector<ReplayFrame> frames;
    std::vector<Warning> warnings;
};

/// Frame times add up from `start`, which is 24 ms for a map older than format 5.
Result<Replay> read_replay(const std::filesystem::path& path, GameTime start = {});
Result<Replay> parse_replay(std::string_view bytes, std::string_view name, GameTime start = {});

/// The frames alone, from their unpacked text: records of `delta|x|y|buttons` between commas.
/// Only `mode`, `frames` and `warnings` are filled in.
Result<Replay> parse_replay_frames(std::string_view text, std::string_view name, int mode, GameTime start = {});

} // namespace legato::formats::osu
