#include "formats/trace/ping_run.hpp"

#include "formats/trace/send_times.hpp"

#include <legato/core/time.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace legato::formats {

using Kind = PingLine::Kind;

bool PingRun::tells_of_probe(const PingLine& line) const {
    if (line.kind == Kind::sentence) return !first_ && !closed_ && !summary_ && (started_ || !empty());
    // A reply of Windows that was cut off after its size looks like one over IPv6, which has the time alone.
    if (line.kind == Kind::reply && !line.sequence && line.fields == 1 && reply_fields_ > 1) return false;
    return line.kind == Kind::reply || line.kind == Kind::loss;
}

bool PingRun::is_ended_by(const PingLine& line) const {
    if (empty()) return false;
    if (line.kind == Kind::start || (line.kind == Kind::heading && (closed_ || summary_))) return true;
    if (!tells_of_probe(line)) return false;
    if (summary_ || closed_) return true;
    if (line.kind != Kind::reply || !line.sequence || !first_ || line.duplicate || *line.sequence > 1) return false;
    const std::int64_t index = index_of(*line.sequence);
    return index < 0 || (index < std::ssize(echoes_) && echoes_[static_cast<std::size_t>(index)].round_trip_ms &&
                         (index + 1 < std::ssize(echoes_) || size() == 1));
}

void PingRun::take(const PingLine& line, const Line& source, Timeline& timeline) {
    if (line.kind == Kind::start || (line.kind == Kind::heading && empty())) started_ = true;
    if (line.kind == Kind::heading && empty()) warm_ups_ = line.warm_ups;
    if (line.kind == Kind::heading && !empty() && !first_) closed_ = true;
    if (line.kind == Kind::summary) summarise(line, source.number);
    if (line.kind == Kind::unknown && !first_ && !empty() && !stray_) stray_ = source;
    if (!tells_of_probe(line)) return;

    Echo* const echo = place(line, source.number);
    if (echo == nullptr || echo->round_trip_ms) return;
    if (line.kind != Kind::reply) {
        answered_losses_ += line.answered && !first_ ? 1 : 0;
        if (line.kind == Kind::sentence && !sentence_) sentence_ = source;
        return;
    }
    if (stray_) stray_among_replies_ = true;
    reply_fields_ = line.fields;
    *echo = {.round_trip_ms = line.round_trip_ms, .printed_ms = {}, .line = source.number};
    if (line.printed) echo->printed_ms = timeline.place(*line.printed);
}

void PingRun::append(const PingRun& later) {
    echoes_.insert(echoes_.end(), later.echoes_.begin(), later.echoes_.end());
}

std::int64_t PingRun::index_of(std::uint16_t sequence) const {
    return unwrap(sequence, *first_ + std::ssize(echoes_) - 1) - *first_;
}

void PingRun::grow(std::int64_t count, std::size_t line) {
    if (count > std::int64_t{max_rows}) fail(line, fmt::format("too many probes: the limit is {}", max_rows));
    if (count > std::ssize(echoes_)) echoes_.resize(static_cast<std::size_t>(count), {{}, {}, line});
}

// The probe that a line speaks of. Those that are skipped over were lost.
PingRun::Echo* PingRun::place(const PingLine& line, std::size_t number) {
    if (!line.sequence) {
        if (first_) return nullptr;
        grow(std::ssize(echoes_) + 1, number);
        return &echoes_.back();
    }
    if (!first_) {
        // A whole run counts from 0 on macOS and from 1 on Linux. An excerpt starts where it likes.
        constexpr std::uint16_t max_lost_at_start = 20;
        const bool started = started_;
        *this = {};
        started_ = started;
        first_ = started && *line.sequence <= max_lost_at_start ? std::min<int>(*line.sequence, 1) : *line.sequence;
    }
    const std::int64_t index = index_of(*line.sequence);
    grow(index + 1, number);
    return index < 0 ? nullptr : &echoes_[static_cast<std::size_t>(index)];
}

void PingRun::summarise(const PingLine& line, std::size_t number) {
    if (empty() && started_ && line.transmitted == 1) grow(1, number); // Linux prints nothing for a lost probe.
    if (empty() || summary_) return;
    summary_ = {line.transmitted + warm_ups_, line.received, number};
    if (line.elapsed_ms > 0 && line.transmitted > 1)
        interval_ms_ = *line.elapsed_ms / static_cast<double>(line.transmitted - 1);

    // If more are missing than could be in flight when ping was stopped, the link was down at the end. If replies are
    // missing too, it is the log that has lost its lines.
    const auto replies =
        std::ranges::count_if(echoes_, [](const Echo& echo) { return echo.round_trip_ms.has_value(); });
    if (started_ && first_ && *first_ <= 1 && line.transmitted > std::ssize(echoes_) + 1 && !(line.received > replies))
        grow(line.transmitted, number);
}

Draft PingRun::draft(const TraceHints& hints, double resolution_ms) const {
    Draft draft;
    draft.assumptions.emplace_back(half_of_the_round_trip);
    for (const Echo& echo : echoes_)
        draft.add({0, echo.round_trip_ms ? std::optional{*echo.round_trip_ms / 2} : std::nullopt, echo.line});
    time_probes(draft, hints, resolution_ms);
    if (sentence_) {
        draft.assumptions.push_back(
            fmt::format("each sentence among the replies, such as {} on line {}, is a lost probe",
                        excerpt(trim(sentence_->text)), sentence_->number));
    }
    if (stray_among_replies_) {
        draft.warnings.push_back({{},
                                  stray_->number,
                                  excerpt(stray_->text) +
                                      " was skipped. If it tells of a lost probe, replace each such "
                                      "line by \"Request timed out.\""});
    }
    check_against_summary(draft);
    return draft;
}

void PingRun::time_probes(Draft& draft, const TraceHints& hints, double resolution_ms) const {
    const bool coarse = resolution_ms >= coarse_resolution_ms;
    std::vector<std::optional<double>> sent;
    std::size_t timed = 0, backward = 0;
    std::optional<double> last;
    for (const Echo& echo : echoes_) {
        sent.push_back(echo.printed_ms);
        if (!echo.printed_ms) continue;
        if (!coarse) *sent.back() -= *echo.round_trip_ms;
        if (!(std::abs(*sent.back()) <= 1e15)) fail(echo.line, "the timestamp is too large to be a time");
        ++timed;
        backward += sent.back() < last ? 1U : 0U;
        last = sent.back();
    }
    // Lines that wait in a pipe are stamped in bunches, and many probes then seem to leave before the one before them.
    const bool bunched = 5 * backward > timed;
    if (timed >= 2 && !coarse && !bunched) {
        if (hints.probe_interval_ms)
            draft.assumptions.emplace_back("the timestamps are right, so --probe-interval was not used");
        return send_at(draft, sent);
    }
    if (hints.probe_interval_ms) return send_evenly(draft, *hints.probe_interval_ms, "as --probe-interval says");
    if (interval_ms_) return send_evenly(draft, *interval_ms_, "as the summary implies");
    if (timed < 2) return send_evenly(draft, 1000, "which is ping's default; if not, give --probe-interval MS");
    send_at(draft, sent);
    if (!bunched) return refine_send_times(draft, resolution_ms);
    const double span = draft.probes.back().sent_ms - draft.probes.front().sent_ms;
    if (!(span > 0)) fail(draft.probes.back().line, "the timestamps do not advance; give --probe-interval MS");
    send_evenly(draft, span / static_cast<double>(size() - 1),
                "on average, since the timestamps come in bunches; if not, give --probe-interval MS");
}

void PingRun::check_against_summary(Draft& draft) const {
    if (!summary_ || !summary_->received) return;
    const auto replies =
        std::ranges::count_if(draft.probes, [](const DraftProbe& p) { return p.delay_ms.has_value(); });
    const std::int64_t received = *summary_->received;
    const bool replies_agree = received <= replies + answered_losses_ && replies <= received + warm_ups_;
    // The last probe may have been in flight when ping was stopped.
    if (replies_agree && std::abs(summary_->transmitted - std::ssize(echoes_)) <= 1) return;
    draft.warnings.push_back(
        {{},
         summary_->line,
         fmt::format("the replies and the summary disagree: it counts {} probes and {} replies, and the lines above it "
                     "show {} and {}. The lines were used; if some are missing, the loss is wrong",
                     summary_->transmitted, received, size(), replies)});
}

void PingLog::take(const PingLine& line, const Line& source) {
    if (run_.is_ended_by(line)) finish_run();
    run_.take(line, source, timeline_);
}

void PingLog::finish_run() {
    PingRun done = std::exchange(run_, {});
    if (!done.empty()) ++runs_;
    probes_ += done.size();
    if (probes_ > max_rows) fail(fmt::format("too many probes: the limit is {}", max_rows));
    if (done.size() == 1) singles_.append(done);
    if (done.size() > longest_.size()) longest_ = std::move(done);
}

Draft PingLog::finish(const TraceHints& hints) {
    finish_run();
    if (longest_.empty()) fail("this ping output has no reply with a time in it");
    const bool looped = runs_ > 1 && longest_.size() == 1;
    Draft draft = (looped ? singles_ : longest_).draft(hints, timeline_.resolution());
    if (looped) {
        draft.assumptions.push_back(fmt::format("the {} runs of one probe each are one recording", runs_));
    } else if (runs_ > 1) {
        draft.warnings.push_back(
            {{},
             draft.probes.front().line,
             fmt::format("the file holds {} runs of ping; only the longest, which starts here, was used", runs_)});
    }
    return draft;
}

} // namespace legato::formats
