// A Mahimahi file lists the milliseconds at which a link could deliver a packet. It repeats after its last line.

#include "formats/trace/draft.hpp"

#include "formats/number.hpp"
#include "formats/trace.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace legato::formats {
namespace {

constexpr std::int64_t probe_every_ms = 10;
constexpr std::int64_t base_delay_ms = 20;
/// A link of constant speed is written as one short period, such as the single line "1".
constexpr std::int64_t min_length_ms = 1000;

std::optional<Line> next_entry(Lines& lines) {
    while (const auto line = lines.next()) {
        const std::string_view text = trim(line->text);
        if (!text.empty() && !text.starts_with('#')) return Line{text, line->number};
    }
    return std::nullopt;
}

/// The distinct moments of delivery, in order. The last is above zero.
std::vector<std::int32_t> read_moments(std::string_view text) {
    std::vector<std::int32_t> moments;
    Lines lines{text};
    while (const auto line = next_entry(lines)) {
        const std::int64_t moment = parse_integer(line->text).value_or(-1);
        if (moment < 0) {
            fail(line->number,
                 "a Mahimahi file has a whole number of milliseconds on each line, not " + excerpt(line->text));
        }
        if (moment > std::chrono::milliseconds{max_trace_duration}.count()) {
            fail(line->number, fmt::format("the trace is too long: the limit is {} hours", max_trace_duration.count()));
        }
        if (!moments.empty() && moment < moments.back()) {
            // mm-link would refuse it too. A last line that the recorder did not finish is forgiven.
            if (line->text.data() + line->text.size() == text.data() + text.size() && moments.size() > 100) break;
            fail(line->number, fmt::format("{} follows {}, but the times in a Mahimahi file never go back. A list of "
                                           "delays needs the columns send_ms,delay_ms",
                                           moment, moments.back()));
        }
        if (moments.empty() || moment > moments.back()) moments.push_back(static_cast<std::int32_t>(moment));
    }
    if (moments.empty() || moments.back() == 0) fail("a Mahimahi file must last at least 1 ms");
    return moments;
}

} // namespace

bool looks_like_mahimahi(std::string_view text) {
    Lines lines{text};
    const auto first = next_entry(lines);
    return first && parse_integer(first->text);
}

Draft read_mahimahi(std::string_view text) {
    const std::vector<std::int32_t> moments = read_moments(text);
    const std::int64_t period = moments.back();
    Draft draft;
    for (std::int64_t sent = 0; sent <= std::max(period, min_length_ms); sent += probe_every_ms) {
        const std::int64_t phase = sent == 0 ? 0 : (sent - 1) % period + 1;
        const std::int64_t wait = *std::ranges::lower_bound(moments, phase) - phase;
        draft.add({static_cast<double>(sent), static_cast<double>(wait + base_delay_ms)});
    }
    draft.assumptions.push_back(fmt::format("a small packet waits for the link's next delivery, then takes {} ms; "
                                            "nothing is lost, and no other traffic queues",
                                            base_delay_ms));
    return draft;
}

} // namespace legato::formats
