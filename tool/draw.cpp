#include "tool/draw.hpp"

#include "sim/viewer.hpp"
#include "tool/events.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ostream>

namespace legato::tool {
namespace {

sim::ViewerOptions viewer_options(const DrawOptions& given) {
    if (given.hold && given.max_guess) formats::fail("--hold leaves nothing for --max-guess to set");
    sim::ViewerOptions options{.mode = given.hold ? ReadMode::hold : ReadMode::bridge};
    options.clock.smoothness = time_setting("--smoothness", given.smoothness).value_or(options.clock.smoothness);
    options.max_guess = time_setting("--max-guess", given.max_guess).value_or(options.max_guess);
    return options;
}

} // namespace

void run_draw(const DrawOptions& options, const Console& console) {
    using std::chrono::microseconds;
    sim::SceneViewer viewer{viewer_options(options)};
    for (Events events{console}; console.out && events.next();) {
        const bool snapshot = events.is('S', 's');
        if (!snapshot && !events.is('F', 'f'))
            events.fail(fmt::format(R"(expected "S local_us stamp_us x y z" or "F local_us frame_index", not {})",
                                    formats::excerpt(events.line())));
        const LocalTime now{microseconds{events.integer("local_us")}};
        if (snapshot) {
            const GameTime stamp{microseconds{events.integer("stamp_us")}};
            const sim::Point position{events.coordinate("x"), events.coordinate("y"), events.coordinate("z")};
            events.expect_end("six");
            viewer.receive(now, stamp, position);
            continue;
        }

        events.integer("frame_index");
        events.expect_end("three");
        if (const std::optional<sim::Shown> shown = viewer.draw(now))
            console.out << fmt::format("{} {:.6f}\n",
                                       std::chrono::floor<microseconds>(shown->time).time_since_epoch().count(),
                                       fmt::join(shown->position, " "));
        else
            console.out << "-\n";
    }
}

} // namespace legato::tool
