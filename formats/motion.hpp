#pragma once

#include "formats/file.hpp"
#include "formats/result.hpp"
#include "formats/units.hpp"

#include <legato/core/pose.hpp>
#include <legato/core/time.hpp>

#include <chrono>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace legato::formats {

inline constexpr std::size_t max_motion_bytes = 64 * mebibyte;
inline constexpr std::chrono::hours max_motion_duration{4};

struct Keyframe {
    Duration time{};
    Pose pose{}; ///< In metres, with a unit rotation.

    friend bool operator==(const Keyframe&, const Keyframe&) = default;
};

/// How one thing moved.
struct Motion {
    std::string name;
    bool synthetic = false;               ///< Generated, not recorded. Say so wherever it is shown.
    std::vector<Keyframe> keyframes;      ///< At least two, from time zero, with times that rise.
    std::vector<std::string> assumptions; ///< What the file does not tell, and what was taken in its place.
    std::vector<Warning> warnings;
};

/// Reads a table with a time, x and y, and perhaps z and a quaternion: legato's own, TUM's or EuRoC's.
/// `time_unit` is for a time whose column names none.
Result<Motion> read_motion(const std::filesystem::path& path, std::optional<TimeUnit> time_unit = {});
Result<Motion> parse_motion(std::string_view bytes, std::string_view name, std::optional<TimeUnit> time_unit = {});

} // namespace legato::formats
