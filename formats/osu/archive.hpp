#pragma once

// osu! archives (.osz). Only the maps in them are unpacked, and only into memory.

#include "formats/osu/beatmap.hpp"

namespace legato::formats::osu {

inline constexpr std::size_t max_archive_bytes = 256 * mebibyte;
inline constexpr std::size_t max_archive_unpacked_bytes = 1024 * mebibyte; ///< Of every entry, songs and videos too.
inline constexpr std::size_t max_archive_map_bytes = 64 * mebibyte;        ///< Of all the maps together.
inline constexpr std::size_t max_archive_entries = 100'000;
inline constexpr std::size_t max_archive_maps = 500;

struct MapEntry {
    std::string name;    ///< Of the entry or the file, in UTF-8.
    Result<Beatmap> map; ///< An archive can mix modes, so one map's error is not the archive's.
};

struct MapSet {
    bool archive = false;
    std::vector<MapEntry> entries; ///< At least one, in the archive's order.
};

/// The maps at the top level of an archive.
Result<MapSet> parse_archive(std::string_view bytes, std::string_view name);

/// An archive, or one .osu file as a set whose only map is good. The content tells which.
Result<MapSet> read_maps(const std::filesystem::path& path);

} // namespace legato::formats::osu
