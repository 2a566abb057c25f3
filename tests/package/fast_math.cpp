// A game with -ffast-math in its global flags. consume.sh joins it with the library's sources, so that the optimiser
// sees through every call. NaN and infinity must still be refused, and good values must still give the right results.

#include <legato/core.hpp>
#include <legato/playback.hpp>
#include <legato/scroll.hpp>

#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdio>

namespace game {
namespace {

using namespace std::chrono_literals;
using legato::GameTime;
using legato::Outcome;

int failures = 0;

void check(bool holds, const char* what) {
    if (holds) return;
    std::printf("wrong: %s\n", what);
    ++failures;
}

/// Like a packet's numbers, it is unknown to the compiler.
template <class Number, class Bits>
Number received(Bits bits) {
    const volatile Bits copy = bits;
    return std::bit_cast<Number>(Bits{copy});
}

void refuse(float bad, double bad_double) {
    legato::History<legato::Vec3> history;
    check(history.push(GameTime{}, {0, bad, 0}) == Outcome::invalid, "a history refuses the state");

    legato::ErrorSmoother<legato::Vec3> smoother;
    check(smoother.correct({}, {bad, 0, 0}) == Outcome::invalid, "a smoother refuses the state");

    const legato::ScrollPoint points[]{{GameTime{0s}, 1}, {GameTime{1s}, bad_double}};
    check(!legato::make_scroll_map(points), "a scroll map refuses the multiplier");

    const double rate = legato::AudioClock{}.advance({}, {GameTime{}, bad_double, false}).rate;
    check(legato::detail::is_number(rate), "an audio clock replaces the rate");
}

void interpolate() {
    legato::History<legato::Vec3> history;
    history.push(GameTime{0ms}, {0, 0, 0});
    history.push(GameTime{50ms}, {8, 0, 0});
    const auto drawn = history.sample(GameTime{25ms});
    check(drawn && std::abs(drawn->state.x - 4) < 1e-5F, "a history interpolates");
}

/// This needs what each sum rounds away, which fast math takes to be zero.
void crawl_after_a_burst() {
    const legato::ScrollPoint points[]{{GameTime{0s}, 1e9}, {GameTime{600s}, 1e-4}, {GameTime{19'000s}, 2e-4}};
    const legato::Scroller scroller{legato::make_scroll_map(points).map};
    const double position = scroller.position_at(GameTime{19'000s + 15ms}, GameTime{19'000s - 15ms});
    check(std::abs(position - 0.003) < 1e-9, "a crawl after a burst keeps its precision");
}

} // namespace
} // namespace game

int main() {
    using game::received;
    const auto nan = received<double>(std::uint64_t{0x7FF8} << 48U);
    game::refuse(received<float>(0x7FC0'0000U), nan);
    game::refuse(received<float>(0x7F80'0000U), received<double>(std::uint64_t{0x7FF0} << 48U));
    game::check(legato::from_seconds(nan) == legato::Duration::zero(), "NaN seconds are no time");
    game::interpolate();
    game::crawl_after_a_burst();
    return game::failures == 0 ? 0 : 1;
}
