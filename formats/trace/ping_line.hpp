#pragma once

// One line of ping, fping or PsPing. A line is told by its shape, since its words depend on the language, and on a code
// page that the file does not name.

#include "formats/timestamp.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace legato::formats {

struct PingLine {
    enum class Kind {
        nothing,  ///< Blank, or known to say nothing of a probe.
        unknown,  ///< Not understood.
        start,    ///< The first line of a run that numbers its probes.
        heading,  ///< Ends in a colon. Windows puts one before its replies, and one after them.
        reply,    ///< A probe came back.
        loss,     ///< A probe did not.
        sentence, ///< Words alone. Among replies with no numbers, this is how a loss is told.
        summary,
    };

    Kind kind = Kind::nothing;
    std::optional<Timestamp> printed{};
    bool stamp_trails = false;               ///< `printed` stood at the end of the line.
    std::optional<std::uint16_t> sequence{}; ///< Windows has none.
    std::string host{};                      ///< Only from fping, which can probe several at once.

    double round_trip_ms = 0; ///< Of a reply.
    std::size_t fields = 0;   ///< Of a reply: how many of "name=number" it has.
    bool duplicate = false;   ///< Of a reply.
    bool answered = false;    ///< Of a loss or sentence: a router sent it, so Windows counts it as received.

    bool counts_from_zero = false;          ///< Of a start: all but Linux's iputils do.
    std::int64_t warm_ups = 0;              ///< Of PsPing's heading: probes that its summary leaves out.
    std::int64_t transmitted = 0;           ///< Of a summary.
    std::optional<std::int64_t> received{}; ///< Of a summary.
    std::optional<double> elapsed_ms{};     ///< Of a summary on Linux.
};

/// `stamps_trail` says that the log's replies end in their timestamps, which a line of words alone does not show.
[[nodiscard]] PingLine parse_ping_line(std::string_view line, bool stamps_trail = false);

/// The length of the first reply in `line`: all of it, unless the log has lost the line ends between several.
[[nodiscard]] std::size_t first_reply_length(std::string_view line);

} // namespace legato::formats
