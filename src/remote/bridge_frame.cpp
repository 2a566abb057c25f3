#include <legato/remote/detail/bridge/bridge_frame.hpp>

namespace legato::detail {

void BridgeFrame::advance(const RenderTime& time, GameTime heard) noexcept {
    number_ += time.jumped || time.time < time_ ? 2U : 1U;
    step_ = GlideStep{add(sub(time.time, time_), sub(time.waited, waited_))};
    time_ = time.time;
    has_waited_ = waited_ != time.waited;
    waited_ = time.waited;
    // A despawn may be announced ahead, so where the clock knows, its word counts.
    heard_ = heard_by_clock(time);
    if (time.outlook.horizon <= 0) heard_ = std::max(heard_, std::min(heard, time.time));
}

} // namespace legato::detail
