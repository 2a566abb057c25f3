#pragma once

// What the commands that answer a stream of events share: `legato clock` and `legato draw`.

#include "tool/console.hpp"

#include <legato/core/time.hpp>

#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>

namespace legato::tool {

/// The value of a flag in milliseconds. One that is out of range fails.
[[nodiscard]] std::optional<Duration> time_setting(std::string_view flag, std::optional<double> ms);

/// Reads events a line at a time, so that the input may be endless, or a program that waits for each answer.
/// Each read fails, with the line and the cause, if its field is missing or wrong.
class Events {
public:
    explicit Events(const Console& console);

    /// Moves to the next line that is not blank. False at the end.
    bool next();

    /// Whether the line's first word is this letter.
    [[nodiscard]] bool is(char upper, char lower) const {
        return kind_.size() == 1 && (kind_[0] == upper || kind_[0] == lower);
    }
    /// A whole number whose nanoseconds, if it is microseconds, fit in 64 bits.
    std::int64_t integer(std::string_view name);
    /// A number that can be blended.
    double coordinate(std::string_view name);
    /// `count` is how many fields the line should have had, as a word.
    void expect_end(std::string_view count);

    [[nodiscard]] std::string_view line() const { return line_; }
    [[noreturn]] void fail(std::string cause) const;

private:
    bool read_line();
    std::string_view word();
    std::string_view field(std::string_view name);

    std::streambuf& in_;
    std::ostream& out_;
    std::string line_;
    std::string_view kind_, rest_;
    std::size_t number_ = 0;
    bool after_return_ = false;
};

} // namespace legato::tool
