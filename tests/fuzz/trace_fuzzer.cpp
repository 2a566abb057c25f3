#include "tests/fuzz/fuzzer.hpp"

#include "formats/trace.hpp"

#include <legato/core/assert.hpp>

#include <algorithm>

// One target for all the formats, since the reader tells them apart by content. Each has a seed.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace legato;
    // The length chooses the flags, so that every seed stays a plain file.
    formats::TraceHints hints;
    if (size % 8 == 6) hints = {.probe_interval_ms = 20, .delay_column = "2"};
    if (size % 8 == 7) hints = {.time_unit = formats::TimeUnit::seconds, .round_trip = true};
    const auto file = formats::parse_trace(test::as_text(data, size), "input", hints);
    if (!file) {
        LEGATO_ASSERT(file.error().file == "input" && !file.error().cause.empty(), "an error names file and cause");
        return 0;
    }
    const sim::Trace& trace = file->trace;
    LEGATO_ASSERT(trace.probes.size() >= 2 && trace.probes.front().sent == Duration{}, "a trace starts at zero");
    LEGATO_ASSERT(trace.duration() > Duration{} && trace.duration() <= formats::max_trace_duration, "it has a length");
    LEGATO_ASSERT(std::ranges::is_sorted(trace.probes, {}, &sim::Probe::sent), "probes are in the order sent");
    LEGATO_ASSERT(trace.min_delay() >= Duration{}, "some probe arrived, and none before it was sent");
    return 0;
}
