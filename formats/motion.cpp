#include "formats/motion.hpp"

#include "formats/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

namespace legato::formats {
namespace {

constexpr std::array<std::string_view, 8> motion_columns{"t_ms", "x", "y", "z", "qx", "qy", "qz", "qw"};
/// Further out, a float is coarser than 6 cm.
constexpr double max_coordinate = 1e6;

/// The columns to read: the time, two or three coordinates, and the rotation if any part of it is there.
std::vector<Column> columns_of(const Header& header) {
    std::vector<Column> columns{{"t_ms"}, {"x"}, {"y"}};
    const auto rotation = std::span{motion_columns}.last(4);
    const bool rotates = std::ranges::any_of(rotation, [&](std::string_view name) { return header.has(name); });
    if (rotates || header.has("z")) columns.push_back({"z"});
    if (rotates) {
        for (const std::string_view name : rotation) columns.push_back({name});
    }
    return columns;
}

Pose pose_at(const Table& table, std::size_t row) {
    const auto coordinate = [&](std::size_t column) {
        const double value = column < table.width ? table.at(row, column) : 0;
        if (std::abs(value) > max_coordinate) {
            fail(table.lines[row], fmt::format("{} is {:g}; positions are metres, within {:.0f} of the origin",
                                               motion_columns[column], value, max_coordinate));
        }
        return static_cast<float>(value);
    };
    Pose pose{.position = {coordinate(1), coordinate(2), coordinate(3)}};
    if (table.width < motion_columns.size()) return pose;

    const double length =
        std::hypot(std::hypot(table.at(row, 4), table.at(row, 5)), table.at(row, 6), table.at(row, 7));
    if (!(std::abs(length - 1) <= 0.1)) {
        fail(table.lines[row],
             fmt::format("qx, qy, qz and qw are not a unit quaternion: its length is {:.3g}", length));
    }
    const auto part = [&](std::size_t column) { return static_cast<float>(table.at(row, column) / length); };
    pose.rotation = {part(4), part(5), part(6), part(7)};
    return pose;
}

void add_keyframes(const Table& table, Motion& motion) {
    std::vector<std::size_t> order(table.rows());
    std::iota(order.begin(), order.end(), std::size_t{0});
    std::ranges::sort(order, {}, [&](std::size_t row) { return std::pair{table.at(row, 0), row}; });
    bool warned = false;
    for (const std::size_t row : order) {
        const std::chrono::duration<double, std::milli> time{table.at(row, 0) - table.at(order.front(), 0)};
        if (time > max_motion_duration) {
            fail(table.lines[row],
                 fmt::format("the motion is too long: the limit is {} hours. Are its times milliseconds?",
                             max_motion_duration.count()));
        }
        const Keyframe keyframe{std::chrono::round<std::chrono::microseconds>(time), pose_at(table, row)};
        if (motion.keyframes.empty() || keyframe.time > motion.keyframes.back().time) {
            motion.keyframes.push_back(keyframe);
        } else if (keyframe != motion.keyframes.back() && !std::exchange(warned, true)) {
            motion.warnings.push_back({{},
                                       table.lines[row],
                                       "another row has the same t_ms; only the first of such rows "
                                       "is used. A motion is the path of one thing"});
        }
    }
    if (motion.keyframes.size() < 2) fail("a motion needs at least two rows, at different times");
}

} // namespace

Result<Motion> parse_motion(std::string_view bytes, std::string_view name) {
    return reading(name, [&] {
        require_text(bytes);
        const std::string text = decode_text(bytes);
        const auto header = find_header(std::string_view{text}.substr(0, mebibyte / 16), motion_columns);
        if (!header) fail("not a motion: expected a table with the header t_ms,x,y,z,qx,qy,qz,qw, or only t_ms,x,y");
        Motion motion;
        motion.name = std::filesystem::path{name}.stem().string();
        add_keyframes(read_table(text, *header, columns_of(*header), motion.warnings), motion);
        for (Warning& warning : motion.warnings) warning.file = name;
        return motion;
    });
}

Result<Motion> read_motion(const std::filesystem::path& path) {
    const auto bytes = read_file(path, max_motion_bytes);
    return bytes ? parse_motion(bytes.value(), path.string()) : bytes.error();
}

} // namespace legato::formats
