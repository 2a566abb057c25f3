#include "formats/trace/draft.hpp"

#include "formats/trace/ping_line.hpp"

#include <legato/core/time.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace legato::formats {
namespace {

using Kind = PingLine::Kind;

constexpr double default_interval_ms = 1000;
constexpr double day_ms = 86'400'000;

struct Echo {
    std::optional<double> round_trip_ms, sent_ms;
    std::size_t line = 0;
};

/// The output of one ping command.
class Run {
public:
    [[nodiscard]] bool empty() const { return echoes_.empty(); }
    [[nodiscard]] std::size_t size() const { return echoes_.size(); }

    /// Whether `line` belongs to another command's output, which was appended to this one's.
    [[nodiscard]] bool is_ended_by(const PingLine& line) const {
        if (empty() || line.kind == Kind::other || line.kind == Kind::summary) return false;
        if (line.kind == Kind::start || summarised_) return true;
        if (line.kind != Kind::reply || !line.sequence || !first_ || line.duplicate || *line.sequence > 1) return false;
        const std::int64_t index = index_of(*line.sequence);
        return index < 0 || (index + 1 < std::ssize(echoes_) && echoes_[static_cast<std::size_t>(index)].round_trip_ms);
    }

    void take(const PingLine& line, const Line& source) {
        if (line.kind == Kind::start) started_ = true;
        if (line.kind == Kind::summary) summarise(line, source.number);
        if (line.kind == Kind::other && !first_ && !empty() && !stray_ && !trim(source.text).empty()) stray_ = source;
        if (line.kind != Kind::reply && line.kind != Kind::loss) return;

        Echo* const echo = place(line, source.number);
        if (echo == nullptr || line.kind == Kind::loss || echo->round_trip_ms) return;
        if (stray_) stray_among_replies_ = true;
        *echo = {.round_trip_ms = line.round_trip_ms, .sent_ms = {}, .line = source.number};
        if (!line.printed_ms) return;
        double printed = *line.printed_ms;
        if (line.time_of_day && last_printed_ms_)
            printed += day_ms * std::round((*last_printed_ms_ - printed) / day_ms);
        last_printed_ms_ = printed;
        echo->sent_ms = printed - line.round_trip_ms;
    }

    [[nodiscard]] Draft draft() const {
        Draft draft;
        draft.assumptions.emplace_back("one way takes half of the round trip, and bears all of the loss");
        const std::vector<double> sent = send_times(draft.assumptions);
        for (std::size_t i = 0; i < size(); ++i) {
            const Echo& echo = echoes_[i];
            draft.add({sent[i], echo.round_trip_ms ? std::optional{*echo.round_trip_ms / 2} : std::nullopt, echo.line});
        }
        if (stray_among_replies_) {
            draft.warnings.push_back({{},
                                      stray_->number,
                                      excerpt(stray_->text) +
                                          " was skipped. If it tells of a lost "
                                          "probe, replace each such line by \"Request timed out.\""});
        }
        return draft;
    }

private:
    [[nodiscard]] std::int64_t index_of(std::uint16_t sequence) const {
        return unwrap(sequence, *first_ + std::ssize(echoes_) - 1) - *first_;
    }

    void grow(std::int64_t count, std::size_t line) {
        if (count > std::int64_t{max_rows}) fail(line, fmt::format("too many probes: the limit is {}", max_rows));
        if (count > std::ssize(echoes_)) echoes_.resize(static_cast<std::size_t>(count), {{}, {}, line});
    }

    /// The probe that a line speaks of. Those that are skipped over were lost.
    Echo* place(const PingLine& line, std::size_t number) {
        if (!line.sequence) {
            if (first_) return nullptr;
            grow(std::ssize(echoes_) + 1, number);
            return &echoes_.back();
        }
        if (!first_) {
            // A whole run counts from 0 on macOS and from 1 on Linux. An excerpt starts where it likes.
            constexpr std::uint16_t max_lost_at_start = 20;
            first_ =
                started_ && *line.sequence <= max_lost_at_start ? std::min<int>(*line.sequence, 1) : *line.sequence;
            echoes_.clear();
            stray_.reset();
            stray_among_replies_ = false;
        }
        const std::int64_t index = index_of(*line.sequence);
        grow(index + 1, number);
        return index < 0 ? nullptr : &echoes_[static_cast<std::size_t>(index)];
    }

    void summarise(const PingLine& line, std::size_t number) {
        if (empty()) return;
        summarised_ = true;
        if (line.elapsed_ms > 0 && line.transmitted > 1) {
            interval_ms_ = *line.elapsed_ms / static_cast<double>(line.transmitted - 1);
        }
        // One probe may have been in flight when ping was stopped. If more are missing, the link was down.
        if (started_ && first_ <= 1 && line.transmitted > std::ssize(echoes_) + 1) grow(line.transmitted, number);
    }

    std::vector<double> send_times(std::vector<std::string>& assumptions) const {
        std::vector<std::size_t> timed;
        for (std::size_t i = 0; i < size(); ++i) {
            if (echoes_[i].sent_ms) timed.push_back(i);
        }
        std::vector<double> sent(size());
        if (timed.size() < 2) {
            const double interval = interval_ms_.value_or(default_interval_ms);
            assumptions.push_back(fmt::format("probes were sent {:.4g} ms apart, {}", interval,
                                              interval_ms_ ? "as the summary implies" : "which is ping's default"));
            for (std::size_t i = 0; i < size(); ++i) sent[i] = static_cast<double>(i) * interval;
            return sent;
        }
        // A lost probe lies on the line between its neighbours, or beyond the ends on the line through the whole run.
        for (std::size_t i = 0; i < size(); ++i) {
            const auto next = std::ranges::upper_bound(timed, i);
            const bool inside = next != timed.begin() && next != timed.end();
            const std::size_t from = inside ? *(next - 1) : timed.front(), to = inside ? *next : timed.back();
            const double share = (static_cast<double>(i) - static_cast<double>(from)) / static_cast<double>(to - from);
            sent[i] = std::lerp(*echoes_[from].sent_ms, *echoes_[to].sent_ms, share);
        }
        return sent;
    }

    std::vector<Echo> echoes_;
    std::optional<std::int64_t> first_; ///< The sequence number of the first echo, if they are numbered.
    std::optional<double> interval_ms_, last_printed_ms_;
    std::optional<Line> stray_; ///< With no sequence numbers, a line that is not understood may hide a loss.
    bool started_ = false, summarised_ = false, stray_among_replies_ = false;
};

} // namespace

bool looks_like_ping(std::string_view text) {
    Lines lines{text};
    while (const auto source = lines.next()) {
        const PingLine line = parse_ping_line(source->text);
        if (line.kind == Kind::start || line.kind == Kind::reply || line.sequence) return true;
    }
    return false;
}

Draft read_ping(std::string_view text) {
    Run longest, run;
    std::size_t runs = 0, probes = 0;
    const auto finish_run = [&] {
        Run done = std::exchange(run, {});
        if (!done.empty()) ++runs;
        probes += done.size();
        if (probes > max_rows) fail(fmt::format("too many probes: the limit is {}", max_rows));
        if (done.size() > longest.size()) longest = std::move(done);
    };
    Lines lines{text};
    while (const auto source = lines.next()) {
        const PingLine line = parse_ping_line(source->text);
        if (run.is_ended_by(line)) finish_run();
        run.take(line, *source);
    }
    finish_run();
    if (longest.empty()) fail("this ping output has no reply with a time in it");

    Draft draft = longest.draft();
    if (runs > 1) {
        draft.warnings.push_back(
            {{},
             draft.probes.front().line,
             fmt::format("the file holds {} runs of ping; only the longest, which starts here, was used", runs)});
    }
    return draft;
}

} // namespace legato::formats
