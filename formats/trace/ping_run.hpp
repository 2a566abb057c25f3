#pragma once

// From the lines of ping and its kin to probes.

#include "formats/trace/draft.hpp"
#include "formats/trace/ping_line.hpp"

namespace legato::formats {

/// The output of one ping command.
class PingRun {
public:
    [[nodiscard]] bool empty() const { return echoes_.empty(); }
    [[nodiscard]] std::size_t size() const { return echoes_.size(); }

    /// Whether `line` belongs to another command's output, which was appended to this one's.
    [[nodiscard]] bool is_ended_by(const PingLine& line) const;
    /// `timeline` is that of the whole file.
    void take(const PingLine& line, const Line& source, Timeline& timeline);
    /// Adds the probes of a later run to the end of this one.
    void append(const PingRun& later);

    [[nodiscard]] Draft draft(const TraceHints& hints, double resolution_ms) const;

private:
    struct Echo {
        std::optional<double> round_trip_ms, printed_ms;
        std::size_t line = 0;
    };
    struct Summary {
        std::int64_t transmitted = 0;
        std::optional<std::int64_t> received;
        std::size_t line = 0;
    };

    [[nodiscard]] std::int64_t replies() const;
    [[nodiscard]] bool restarts_count(const PingLine& line) const;
    [[nodiscard]] bool tells_of_probe(const PingLine& line) const;
    [[nodiscard]] std::int64_t index_of(std::uint16_t sequence) const;
    void grow(std::int64_t count, std::size_t line);
    void prepend_losses(std::int64_t count, std::size_t line);
    Echo* place(const PingLine& line, std::size_t number);
    void summarise(const PingLine& line, std::size_t number);
    void time_probes(Draft& draft, const TraceHints& hints, double resolution_ms) const;
    void check_against_summary(Draft& draft) const;

    std::vector<Echo> echoes_;
    std::optional<std::int64_t> first_; ///< The sequence number of the first echo, if they are numbered.
    std::optional<Summary> summary_;
    std::optional<double> interval_ms_; ///< As the summary implies.
    bool started_ = false;              ///< The run's first line is there, so it is no excerpt.
    std::int64_t origin_ = 1;           ///< The sequence number of the command's first probe.

    // Without sequence numbers, every line counts.
    bool closed_ = false; ///< The heading of the statistics has come.
    std::size_t reply_fields_ = 0;
    std::int64_t warm_ups_ = 0, answered_losses_ = 0;
    std::optional<Line> sentence_; ///< The first that was taken for a loss.
    std::optional<Line> stray_;    ///< A line that is not understood may hide a loss.
    bool stray_among_replies_ = false;
};

/// The log of a script that sends one probe at a time and keeps only its result, so that no numbers advance and no
/// heading or summary divides the runs. It writes a loss in its own way, or as a timestamp with nothing after it.
class BarePingLoop {
public:
    void take(PingLine line, const Line& source, Timeline& timeline);
    /// Null unless all the lines were of such a log.
    [[nodiscard]] const PingRun* run() const { return possible_ && run_.size() > 1 ? &run_ : nullptr; }
    [[nodiscard]] bool numbered() const { return sequence_.has_value(); }

private:
    PingRun run_;
    std::optional<std::uint16_t> sequence_; ///< That of every line that has one.
    bool possible_ = true, replies_are_stamped_ = false;
};

/// Sorts the lines of a file into runs, and gives the probes of the longest.
class PingLog {
public:
    void take(const PingLine& line, const Line& source);
    [[nodiscard]] Draft finish(const TraceHints& hints);

private:
    void finish_run();

    PingRun run_, longest_;
    PingRun singles_; ///< The runs of one probe, joined: a script that calls ping in a loop.
    BarePingLoop bare_;
    Timeline timeline_;
    std::size_t runs_ = 0, probes_ = 0;
};

} // namespace legato::formats
