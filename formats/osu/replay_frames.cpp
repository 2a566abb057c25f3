#include "formats/number.hpp"
#include "formats/osu/replay.hpp"
#include "formats/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace legato::formats::osu {
namespace {

constexpr std::string_view seed_record = "-12345";
constexpr double largest_number = INT32_MAX;
constexpr std::chrono::milliseconds furthest_time{INT32_MAX};

/// Takes from `text` what comes before `separator`, and the separator.
std::string_view take_until(std::string_view& text, char separator) {
    const std::string_view taken = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(text.size(), taken.size() + 1));
    return taken;
}

double number(std::string_view field, std::string_view meaning, std::size_t record) {
    const auto value = parse_number(field);
    if (!value || std::abs(*value) > largest_number)
        fail(fmt::format("frame record {}: {} is {}, which is not a number that fits 32 bits", record, meaning,
                         excerpt(field)));
    return *value;
}

std::uint32_t keys_held(const ReplayFrame& frame, int mode) {
    if (mode == Replay::taiko) return static_cast<std::uint32_t>(frame.buttons) & 0xFU;
    return static_cast<std::uint32_t>(std::max(frame.x, 0.0F));
}

std::vector<ReplayFrame> read_records(std::string_view text, int mode, GameTime time) {
    std::vector<ReplayFrame> frames;
    for (std::size_t record = 1; !text.empty(); ++record) {
        std::string_view fields = take_until(text, ',');
        if (std::ranges::count(fields, '|') < 3) continue;
        const std::string_view delta = take_until(fields, '|');
        if (trim(delta) == seed_record) continue;

        // llrint sends halves to the even number, as the game does.
        time += std::chrono::milliseconds{std::llrint(number(delta, "the time step", record))};
        if (std::chrono::abs(time.time_since_epoch()) > furthest_time)
            fail(fmt::format("frame record {}: its time is over 24 days from the start of the song", record));

        ReplayFrame& frame = frames.emplace_back(ReplayFrame{.time = time});
        frame.x = static_cast<float>(number(take_until(fields, '|'), "x", record));
        frame.y = static_cast<float>(number(take_until(fields, '|'), "y", record));
        frame.buttons = static_cast<std::int32_t>(number(take_until(fields, '|'), "the buttons field", record));
        frame.keys = keys_held(frame, mode);
    }
    return frames;
}

/// The game opens a replay with two markers, whose times tell of a skipped intro and may be out of order.
void mend_opening(std::vector<ReplayFrame>& frames) {
    if (frames.size() >= 2 && frames[1].time < frames[0].time) {
        frames[1].time = frames[0].time;
        frames[0].time = GameTime{};
    }
    if (frames.size() >= 3 && frames[0].time > frames[2].time) frames[0].time = frames[1].time = frames[2].time;

    const auto opening_end = frames.begin() + std::min<std::ptrdiff_t>(2, std::ssize(frames));
    const auto is_marker = [](const ReplayFrame& frame) { return frame.x == 256 && frame.y == -500; };
    frames.erase(std::remove_if(frames.begin(), opening_end, is_marker), opening_end);
}

/// Returns how many frames it dropped.
std::size_t drop_backward_frames(std::vector<ReplayFrame>& frames) {
    const std::size_t read = frames.size();
    std::size_t kept = 0;
    for (const ReplayFrame& frame : frames)
        if (kept == 0 || frame.time >= frames[kept - 1].time) frames[kept++] = frame;
    frames.resize(kept);
    return read - kept;
}

} // namespace

Result<Replay> parse_replay_frames(std::string_view text, std::string_view name, int mode, GameTime start) {
    return reading(name, [&] {
        Replay replay;
        replay.mode = mode;
        replay.frames = read_records(text, mode, start);
        mend_opening(replay.frames);
        if (const std::size_t dropped = drop_backward_frames(replay.frames); dropped > 0) {
            replay.warnings.push_back(
                {.file = std::string{name},
                 .cause = fmt::format("dropped {} frame{} that went back in time, as the game does", dropped,
                                      dropped == 1 ? "" : "s")});
        }
        return replay;
    });
}

} // namespace legato::formats::osu
