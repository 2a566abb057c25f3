#pragma once

// What the readers of the trace formats share. Each takes decoded text and throws Failure.

#include "formats/result.hpp"
#include "formats/table.hpp"
#include "formats/trace/hints.hpp"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace legato::formats {

struct DraftProbe {
    double sent_ms = 0; ///< From any origin.
    std::optional<double> delay_ms;
    std::size_t line = 0;
};

/// A trace as its format gave it: not yet sorted, rounded or checked against the limits.
struct Draft {
    std::vector<DraftProbe> probes;
    std::vector<std::string> assumptions;
    std::vector<Warning> warnings;

    /// Adds a probe, within the limit on their number.
    void add(const DraftProbe& probe);
    /// Puts the probes in the order sent, and checks that they span no more than the limit.
    void sort();
    /// The smallest delay. Fails if every probe was lost.
    [[nodiscard]] double least_delay() const;
    /// Moves all delays alike, so that the smallest is `least_ms`.
    void rebase(double least_ms);
    /// For sorted probes timed by two clocks: takes out a steady drift between them, if one shows clearly.
    void remove_drift();
};

inline constexpr const char* half_of_the_round_trip = "one way takes half of the round trip, and bears all of the loss";

/// The middle of some values, of which there is at least one.
[[nodiscard]] double median(std::vector<double> values);

[[nodiscard]] Draft read_delay_table(std::string_view text, const Header& header);
[[nodiscard]] Draft read_arrival_log(std::string_view text, const Header& header);

/// The header of a table that has a column of latency, by its name or by the hints.
[[nodiscard]] std::optional<Header> find_latency_header(std::string_view text, const TraceHints& hints);
[[nodiscard]] Draft read_latency_table(std::string_view text, const Header& header, const TraceHints& hints);

[[nodiscard]] bool looks_like_ping_plotter(std::string_view text);
[[nodiscard]] Draft read_ping_plotter(std::string_view text, const TraceHints& hints);

[[nodiscard]] bool looks_like_ping(std::string_view text);
[[nodiscard]] Draft read_ping(std::string_view text, const TraceHints& hints);

[[nodiscard]] bool looks_like_test_connection(std::string_view text);
[[nodiscard]] Draft read_test_connection(std::string_view text, const TraceHints& hints);

[[nodiscard]] Draft read_irtt(std::string_view text);

[[nodiscard]] bool looks_like_mahimahi(std::string_view text);
[[nodiscard]] Draft read_mahimahi(std::string_view text);

} // namespace legato::formats
