#include "formats/trace/ping_run.hpp"

#include "formats/trace/send_times.hpp"

#include <legato/core/time.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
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
    if (line.kind == Kind::summary) return summary_ && line.transmitted == 1;
    return tells_of_probe(line) && (summary_ || closed_ || restarts_count(line));
}

bool PingRun::restarts_count(const PingLine& line) const {
    if (line.kind != Kind::reply || !line.sequence || !first_ || line.duplicate) return false;
    const std::int64_t index = index_of(*line.sequence), behind = std::ssize(echoes_) - 1 - index;
    if (behind < 0) return false;
    const auto earlier = index < 0 ? std::nullopt : echoes_[static_cast<std::size_t>(index)].round_trip_ms;
    if (*line.sequence <= 1) return index < 0 || (earlier && (behind > 0 || size() == 1));
    // The next run may have lost its first probes. A reply that was merely overtaken or repeated is not far behind.
    constexpr std::int64_t far_behind = 10, far_before_first = -100;
    return index < far_before_first || (behind > far_behind && earlier && *earlier != line.round_trip_ms);
}

std::int64_t PingRun::replies() const {
    return std::ranges::count_if(echoes_, [](const Echo& echo) { return echo.round_trip_ms.has_value(); });
}

void PingRun::take(const PingLine& line, const Line& source, Timeline& timeline) {
    if (line.kind == Kind::start || (line.kind == Kind::heading && empty())) started_ = true;
    if (!line.host.empty() || (line.kind == Kind::start && line.counts_from_zero)) origin_ = 0;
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

void PingRun::prepend_losses(std::int64_t count, std::size_t line) {
    if (count <= 0) return;
    grow(std::ssize(echoes_) + count, line);
    std::ranges::rotate(echoes_, echoes_.end() - static_cast<std::ptrdiff_t>(count));
    *first_ -= count;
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
        PingRun numbered;
        numbered.started_ = started_;
        numbered.origin_ = origin_;
        *this = std::move(numbered);
        first_ = started_ && *line.sequence <= max_lost_at_start ? std::min<int>(*line.sequence, 1) : *line.sequence;
    }
    // fping tells of a loss when its timeout ends, which may be after the replies to later probes.
    constexpr std::int64_t most_in_flight = 1000;
    if (line.kind == Kind::loss && *line.sequence == 0 && *first_ + std::ssize(echoes_) <= most_in_flight)
        prepend_losses(*first_, number);
    const std::int64_t index = index_of(*line.sequence);
    grow(index + 1, number);
    return index < 0 ? nullptr : &echoes_[static_cast<std::size_t>(index)];
}

void PingRun::summarise(const PingLine& line, std::size_t number) {
    if (empty() && line.transmitted == 1 && (started_ || line.received == 0))
        grow(1, number); // Linux prints nothing for a lost probe.
    if (empty() || summary_) return;
    summary_ = {line.transmitted + warm_ups_, line.received, number};
    if (line.elapsed_ms > 0 && line.transmitted > 1)
        interval_ms_ = *line.elapsed_ms / static_cast<double>(line.transmitted - 1);

    // Probes that left no line were lost, unless replies are missing too: then it is the log that has lost its lines.
    if (!first_ || line.received > replies()) return;
    if (line.received) prepend_losses(std::min(*first_ - origin_, line.transmitted - std::ssize(echoes_)), number);
    // One probe may have been in flight when ping was stopped. If more are missing, the link was down at the end.
    if ((started_ || line.received) && *first_ <= 1 && line.transmitted > std::ssize(echoes_) + 1)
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
            fmt::format("each other line among the replies, such as {} on line {}, is a lost probe",
                        excerpt(trim(sentence_->text)), sentence_->number));
    }
    if (stray_among_replies_) {
        draft.warnings.push_back({{},
                                  stray_->number,
                                  excerpt(stray_->text) +
                                      " was skipped. If it tells of a lost probe, replace each such "
                                      "line by \"Request timed out.\""});
    }
    if (started_ && first_ > 1 && !summary_) {
        draft.warnings.push_back({{},
                                  echoes_.front().line,
                                  fmt::format("the first probe here is number {}. Those before it were left out, since "
                                              "no summary says whether they were lost",
                                              *first_)});
    }
    check_against_summary(draft);
    return draft;
}

void PingRun::time_probes(Draft& draft, const TraceHints& hints, double resolution_ms) const {
    const bool coarse = resolution_ms >= coarse_resolution_ms;
    std::vector<std::optional<double>> sent;
    std::size_t timed = 0, backward = 0;
    std::optional<double> last;
    bool warned = false;
    for (const Echo& echo : echoes_) {
        sent.push_back(echo.printed_ms);
        if (!echo.printed_ms) continue;
        if (!coarse) *sent.back() -= *echo.round_trip_ms;
        if (!(std::abs(*sent.back()) <= 1e15)) fail(echo.line, "the timestamp is too large to be a time");
        ++timed;
        constexpr double longest_wait_ms = 60'000;
        if (*sent.back() + longest_wait_ms < last && !std::exchange(warned, true)) {
            draft.warnings.push_back(
                {{},
                 echo.line,
                 "the timestamps go back here by over a minute. If the clock was set, split the log here"});
        }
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
    const std::int64_t shown = replies(), received = *summary_->received;
    const bool replies_agree = received <= shown + answered_losses_ && shown <= received + warm_ups_;
    // The last probe may have been in flight when ping was stopped.
    const std::int64_t unseen = summary_->transmitted - std::ssize(echoes_);
    if (replies_agree && (unseen == 0 || unseen == 1)) return;
    draft.warnings.push_back(
        {{},
         summary_->line,
         fmt::format("the replies and the summary disagree: it counts {} probes and {} replies, and the lines above it "
                     "show {} and {}. The lines were used; if some are missing, the loss is wrong",
                     summary_->transmitted, received, size(), shown)});
}

void BarePingLoop::take(PingLine line, const Line& source, Timeline& timeline) {
    if (!sequence_) sequence_ = line.sequence;
    const bool divides = line.kind == Kind::start || line.kind == Kind::heading || line.kind == Kind::summary;
    if (divides || (line.sequence && (line.sequence != sequence_ || *line.sequence > 1))) possible_ = false;
    if (!possible_ || line.duplicate) return;

    if (line.kind == Kind::reply) replies_are_stamped_ = line.printed.has_value();
    const bool only_a_stamp = line.kind == Kind::nothing && line.printed && !line.sequence && replies_are_stamped_;
    if (only_a_stamp || (line.kind == Kind::unknown && tells_of_failure(source.text))) line.kind = Kind::sentence;
    line.sequence.reset();
    run_.take(line, source, timeline);
}

void PingLog::take(const PingLine& line, const Line& source) {
    bare_.take(line, source, timeline_);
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
    const PingRun* const bare = bare_.run();
    const bool looped = bare != nullptr ? bare_.numbered() : runs_ > 1 && longest_.size() == 1;
    const PingRun& run = bare != nullptr ? *bare : looped ? singles_ : longest_;
    Draft draft = run.draft(hints, timeline_.resolution());
    if (looped) {
        draft.assumptions.push_back(fmt::format(
            "the {} runs of one probe each are one recording, and every lost probe left a line", run.size()));
    } else if (runs_ > 1) {
        draft.warnings.push_back(
            {{},
             draft.probes.front().line,
             fmt::format("the file holds {} runs of ping; only the longest, which starts here, was used", runs_)});
    }
    return draft;
}

} // namespace legato::formats
