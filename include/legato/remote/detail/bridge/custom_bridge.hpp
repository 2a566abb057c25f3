#pragma once

// Bridging for fields that have only the game's own blend function. They have no arithmetic and no speed, so nothing
// is learned of them. They are guessed and moved by blending with t below zero, which keeps what steps from the first
// argument.

#include <legato/core/detail/bridge/field_bridge.hpp>
#include <legato/core/detail/store/read.hpp>

namespace legato::detail {

template <class R>
inline constexpr bool is_custom = false;
template <class Blend, class Extrapolate>
inline constexpr bool is_custom<Custom<Blend, Extrapolate>> = true;

template <class State, const auto& Rules>
class CustomBridge {
public:
    /// Carries `state`, a copy of `newest`, `ahead` seconds on, and tells whether any field moves.
    /// `before` is the snapshot before the newest, or null if the two do not blend.
    static bool guess(State& state, const Snapshot<State>* before, const Snapshot<State>& newest, float ahead) {
        bool moved = false;
        const Duration span = before != nullptr ? sub(newest.time, before->time) : Duration{};
        for_each_custom(state, before != nullptr ? before->state : newest.state, newest.state,
                        [&]<class R>(const R& custom, auto& out, const auto& a, const auto& b) {
                            if constexpr (R::moves) custom.extrapolate(out, static_cast<double>(ahead));
                            if (custom.same(out, b) && before != nullptr && !custom.same(a, b))
                                custom.mix(out, b, a,
                                           {.t = -static_cast<double>(ahead) / to_seconds(span), .span = span});
                            moved = moved || !custom.same(out, b);
                        });
        return moved;
    }

    /// `drawn` was on screen, where the path now has `path`.
    void begin(const State& path, const State& drawn) {
        path_ = path;
        drawn_ = drawn;
        share_ = 1;
    }
    void stop() noexcept { share_ = 0; }

    /// Adds what is left of the offset. It is the fourth corner of a parallelogram, found through its centre.
    void glide(State& state, const GlideStep& step) {
        share_ = (std::max)(share_ * (1 - 2 * step.fade) - 10 * step.least, 0.0F);
        if (share_ == 0) return;
        for_each_custom(
            state, path_, drawn_, [this](const auto& custom, auto& out, const auto& path, const auto& drawn) {
                if (custom.same(path, drawn)) return;
                auto off = path, centre = path;
                custom.mix(off, path, drawn, {.t = static_cast<double>(share_) * 0.51 / 0.49});
                custom.mix(centre, out, off, {.t = 0.49}); // Short of a half, where some functions change what steps.
                custom.mix(out, centre, path, {.t = -0.49 / 0.51});
            });
    }

private:
    template <class Visit>
    static void for_each_custom(State& out, const State& a, const State& b, const Visit& visit) {
        rule<State, Rules>.for_each_guessed(
            out, a, b, {},
            [&]<class R>(FieldPlace place, const R& own, auto& value, const auto& from, const auto& to, const auto&) {
                if constexpr (is_custom<R>)
                    if (place.blends) visit(own, value, from, to);
            });
    }

    State path_{}, drawn_{};
    float share_ = 0;
};

} // namespace legato::detail
