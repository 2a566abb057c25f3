#pragma once

// The constants of bridging. Times are seconds. docs/bridging.md explains the method, and bench/screen measures it.

#include <legato/core/detail/base/platform.hpp>

namespace legato::detail::bridging {

// Fitted to the recorded games and networks.
inline constexpr float motion_memory = 8;    ///< Of the fit and of the typical speed.
inline constexpr float surprise_memory = 45; ///< Long, since the delay follows it, and each change of delay shows.
/// A miss of one typical speed counts 1 / 13 in the fit, so bounces do not sway it.
inline constexpr float miss_damping = 12;
/// In typical speeds a second. More is a collision, which will not go on.
inline constexpr float most_acceleration = 5;
inline constexpr float worst_surprise = 2;
inline constexpr float least_surprise = 0.005F;
inline constexpr float declared_surprise = 1.3F; ///< Spends part of what a declared velocity gains on fewer glitches.
inline constexpr float reach_share = 0.8F;       ///< Of the horizon.
inline constexpr float least_reach = 0.1F;
inline constexpr float glide_time = 0.25F;  ///< The time constant of a glide,
inline constexpr float least_glide = 0.02F; ///< whose speed is this share of the typical speed more, so that it ends,
inline constexpr float most_glide = 0.35F;  ///< and at most this share, so that it does not show.
inline constexpr float rush_beyond = 0.1F;  ///< But what is further off than this much typical travel
inline constexpr float rush_time = 0.02F;   ///< goes with this time constant.

// Not fitted.
inline constexpr float rush_intervals = 2;    ///< So many send intervals count for `rush_beyond`, if that is more.
inline constexpr float first_surprise = 0.2F; ///< What is assumed of a newcomer, with the weight of five snapshots.
inline constexpr float wild_speed = 6;        ///< In typical speeds. A lone step this fast is a teleport with no mark.
inline constexpr float usual_interval = 0.033F; ///< At which surprise means the same as at any other.
inline constexpr float longest_rest = 5;        ///< After this, a field has no say in the delay.
inline constexpr float lapse = 4.5F;            ///< A gap of more intervals than this is a rest or an outage.
/// Squares between these neither vanish nor overflow.
inline constexpr float least_speed2 = 1e-20F, most_speed2 = 1e30F;

// Of the least squares.
inline constexpr float faintest_sum = 1e-12F; ///< Added at each step, it keeps slow denormal numbers out of the sums.
inline constexpr float prior_keep = 0.25F;    ///< With little to go by, `keep` stays near 1,
inline constexpr float prior_bend = 1e-5F;    ///< and `bend` near 0.

} // namespace legato::detail::bridging
