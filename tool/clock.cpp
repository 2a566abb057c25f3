#include "tool/clock.hpp"

#include "tool/events.hpp"

#include <legato/remote/render_clock.hpp>

#include <fmt/format.h>

#include <ostream>
#include <string>

namespace legato::tool {
namespace {

using std::chrono::microseconds;

RenderClockOptions settings(const ClockOptions& given) {
    const RenderClockOptions defaults;
    const RenderClockOptions options{
        .smoothness = time_setting("--smoothness", given.smoothness).value_or(defaults.smoothness),
        .min_delay = time_setting("--min-delay", given.min_delay).value_or(defaults.min_delay),
        .max_delay = time_setting("--max-delay", given.max_delay),
        .fixed_delay = time_setting("--fixed-delay", given.fixed_delay),
        .extrapolation = time_setting("--extrapolation", given.extrapolation).value_or(defaults.extrapolation)};
    if (options.max_delay && *options.max_delay < options.min_delay) formats::fail("--max-delay is below --min-delay");
    if (given.fixed_delay && (given.smoothness || given.min_delay || given.max_delay))
        formats::fail("--fixed-delay leaves nothing for --smoothness, --min-delay or --max-delay to set");
    return options;
}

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
        events.expect_end("three");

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
