#pragma once

#include "formats/file.hpp"
#include "formats/result.hpp"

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
    bool synthetic = false;          ///< Generated, not recorded. Say so wherever it is shown.
    std::vector<Keyframe> keyframes; ///< At least two, from time zero, with times that rise.
    std::vector<Warning> warnings;
};

/// Reads a table with the columns t_ms, x and y. It may also have z, and all of qx, qy, qz and qw.
Result<Motion> read_motion(const std::filesystem::path& path);
Result<Motion> parse_motion(std::string_view bytes, std::string_view name);

} // namespace legato::formats
