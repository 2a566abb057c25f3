#pragma once

// osu! maps (.osu) of mania and taiko. chart.hpp turns one into the library's control points and objects.

#include "formats/file.hpp"
#include "formats/result.hpp"

#include <legato/scroll/tempo.hpp>

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace legato::formats::osu {

inline constexpr std::size_t max_beatmap_bytes = 16 * mebibyte;
/// The limit on a map's objects, and again on its timing lines and on its bad lines.
inline constexpr std::size_t max_beatmap_items = 250'000;

enum class Mode : std::uint8_t { taiko = 1, mania = 3 };
enum class ObjectKind : std::uint8_t { note, hold, roll, swell };

[[nodiscard]] const char* to_string(Mode mode) noexcept;
[[nodiscard]] const char* to_string(ObjectKind kind) noexcept;

struct HitObject {
    GameTime start{}, end{};
    ObjectKind kind = ObjectKind::note;
    std::uint8_t column = 0;
    bool rim = false, big = false; ///< Taiko only.

    friend bool operator==(const HitObject&, const HitObject&) = default;
};

/// How the bars of one tempo are drawn.
struct Meter {
    int beats = 4;
    bool omits_first_line = false;
};

struct Beatmap {
    std::string title, artist, creator, difficulty; ///< UTF-8. Any may be empty.
    std::string md5;                                ///< Of the file's bytes, as a replay names it.
    Mode mode = Mode::mania;
    int version = 14;
    Duration offset{}; ///< What an old format adds to every time. It is included below, and a replay needs it too.
    int columns = 1;
    int stated_columns = 1; ///< One more than `columns` if the map asks for an odd number above 10.
    double slider_multiplier = 1.4;

    // All in order of time.
    std::vector<TempoPoint> tempos;
    std::vector<Meter> meters; ///< One for each of `tempos`.
    std::vector<ScrollPoint> speeds;
    std::vector<HitObject> objects;

    std::vector<Warning> warnings; ///< The lines that were skipped.
};

Result<Beatmap> read_beatmap(const std::filesystem::path& path);
Result<Beatmap> parse_beatmap(std::string_view bytes, std::string_view name);

} // namespace legato::formats::osu
