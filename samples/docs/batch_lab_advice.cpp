// What legato lab advises for a motion that straight lines follow well.

// [advice]
#include <legato/batch.hpp>
#include <legato/remote.hpp>

constexpr std::chrono::milliseconds smoothness{13};
legato::RenderClock render_clock{{.smoothness = smoothness}};
legato::PoseBatch crowd{{.max_entities = 1000, .capacity = 16}};
// [/advice]

#include <cstdio>
#include <vector>

namespace {

void log_arrival(std::FILE* file, double stamp_ms, double now_ms) {
    // [log]
    std::fprintf(file, "%.3f,%.3f\n", stamp_ms, now_ms);
    // [/log]
}

} // namespace

int main() {
    std::puts("stamp_ms,arrival_ms");
    log_arrival(stdout, 0, 31.5);

    const std::vector<legato::Pose> sent(crowd.size(), {.position = {1, 2, 3}});
    std::vector<legato::Pose> drawn(crowd.size());
    if (const auto stamp = render_clock.observe({}, {})) crowd.push(*stamp, sent);
    crowd.sample(render_clock.advance({}), drawn);
    return drawn.back().position == sent.back().position ? 0 : 1;
}
