#include "tool/clock.hpp"

#include "formats/number.hpp"

#include <legato/remote/render_clock.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <istream>
#include <ostream>
#include <string>

namespace legato::tool {
namespace {

using std::chrono::microseconds;

constexpr std::size_t longest_line = 256;
constexpr double longest_setting_ms = 60'000;
constexpr std::int64_t largest_time_us = 9'000'000'000'000'000; // Its nanoseconds fit in 64 bits.

std::optional<Duration> setting(std::string_view flag, std::optional<double> ms) {
    if (!ms) return std::nullopt;
    if (*ms >= 0 && *ms <= longest_setting_ms) return from_seconds(*ms / 1000);
    formats::fail(fmt::format("{} takes 0 to {:.0f} ms, not {}", flag, longest_setting_ms, *ms));
}

RenderClockOptions settings(const ClockOptions& given) {
    const RenderClockOptions defaults;
    const RenderClockOptions options{
        .smoothness = setting("--smoothness", given.smoothness).value_or(defaults.smoothness),
        .min_delay = setting("--min-delay", given.min_delay).value_or(defaults.min_delay),
        .max_delay = setting("--max-delay", given.max_delay),
        .fixed_delay = setting("--fixed-delay", given.fixed_delay),
        .extrapolation = setting("--extrapolation", given.extrapolation).value_or(defaults.extrapolation)};
    if (options.max_delay && *options.max_delay < options.min_delay) formats::fail("--max-delay is below --min-delay");
    if (given.fixed_delay && (given.smoothness || given.min_delay || given.max_delay))
        formats::fail("--fixed-delay leaves nothing for --smoothness, --min-delay or --max-delay to set");
    return options;
}

/// Reads events a line at a time, so that the input may be endless, or a program that waits for each answer.
class Events {
public:
    explicit Events(const Console& console) : in_{*console.in.rdbuf()}, out_{console.out} {}

    /// Moves to the next line that is not blank. False at the end.
    bool next() {
        while (read_line()) {
            rest_ = line_;
            kind_ = word();
            if (!kind_.empty()) return true;
        }
        return false;
    }

    [[nodiscard]] bool is(char upper, char lower) const {
        return kind_.size() == 1 && (kind_[0] == upper || kind_[0] == lower);
    }

    std::int64_t integer(std::string_view name) {
        const std::string_view text = word();
        if (text.empty()) fail(fmt::format("{} is missing", name));
        const std::optional<std::int64_t> value = formats::parse_integer(text);
        if (!value || *value > largest_time_us || *value < -largest_time_us)
            fail(fmt::format("{} must be a whole number within ±9e15, not {}", name, formats::excerpt(text)));
        return *value;
    }

    void expect_end() {
        if (const std::string_view extra = word(); !extra.empty())
            fail(fmt::format("{} follows the three fields", formats::excerpt(extra)));
    }

    [[nodiscard]] std::string_view line() const { return line_; }
    [[noreturn]] void fail(std::string cause) const {
        throw formats::Failure{{"standard input", number_, std::move(cause)}};
    }

private:
    static constexpr int end = std::char_traits<char>::eof();

    // The protocol is ASCII, so without its zero bytes and its byte order mark, UTF-16 reads the same as UTF-8.
    bool read_line() {
        line_.clear();
        ++number_;
        for (std::size_t length = 0; length <= 2 * longest_line && line_.size() <= longest_line; ++length) {
            if (in_.in_avail() <= 0) out_.flush();
            const int byte = in_.sbumpc();
            if (byte == end) return !line_.empty();
            if (byte == 0) continue;
            const bool second_half = byte == '\n' && after_return_;
            after_return_ = byte == '\r';
            if (second_half) continue;
            if (byte == '\n' || byte == '\r') return true;
            line_ += static_cast<char>(byte);
            if (line_ == "\xEF\xBB\xBF" || line_ == "\xFF\xFE" || line_ == "\xFE\xFF") line_.clear();
        }
        fail(fmt::format("the line is longer than {} characters", longest_line));
    }

    std::string_view word() {
        constexpr std::string_view blanks = " \t";
        rest_.remove_prefix(std::min(rest_.find_first_not_of(blanks), rest_.size()));
        const std::string_view found = rest_.substr(0, rest_.find_first_of(blanks));
        rest_.remove_prefix(found.size());
        return found;
    }

    std::streambuf& in_;
    std::ostream& out_;
    std::string line_;
    std::string_view kind_, rest_;
    std::size_t number_ = 0;
    bool after_return_ = false;
};

std::string describe(const RenderClockStats& stats) {
    const auto ms = [](Duration duration) { return 1000 * to_seconds(duration); };
    return fmt::format("delay {:.1f} ms, send interval {:.1f} ms, jitter {:.1f} ms, loss {:.1f}%\n"
                       "snapshots {}, refused {}, stalls {}, jumps {}, restarts {}\n",
                       ms(stats.delay), ms(stats.send_interval), ms(stats.jitter), 100 * stats.loss, stats.snapshots,
                       stats.refused, stats.stalls, stats.jumps, stats.restarts);
}

} // namespace

void run_clock(const ClockOptions& options, const Console& console) {
    RenderClock clock{settings(options)};
    for (Events events{console}; console.out && events.next();) {
        const bool snapshot = events.is('S', 's');
        if (!snapshot && !events.is('F', 'f'))
            events.fail(fmt::format(R"(expected "S local_us stamp_us" or "F local_us frame_index", not {})",
                                    formats::excerpt(events.line())));
        const LocalTime now{microseconds{events.integer("local_us")}};
        const std::int64_t value = events.integer(snapshot ? "stamp_us" : "frame_index");
        events.expect_end();

        if (snapshot)
            clock.observe(now, GameTime{microseconds{value}});
        else if (const std::optional<RenderTime> render = clock.advance(now))
            console.out << std::chrono::floor<microseconds>(render->time).time_since_epoch().count() << '\n';
        else
            console.out << "-\n";
    }
    if (options.stats) console.err << describe(clock.stats());
}

} // namespace legato::tool
