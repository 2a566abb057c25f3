#pragma once

// Between the game's input type and the bytes that the logic works on.

#include <legato/core/detail/base/identical.hpp>
#include <legato/rollback/detail/input_streams.hpp>

#include <bit>
#include <type_traits>

namespace legato::detail {

template <class Input>
constexpr bool check_input() {
    static_assert(std::is_trivially_copyable_v<Input> && std::is_default_constructible_v<Input>,
                  "legato: an input must be trivially copyable, and Input{} must be the neutral one");
    static_assert(alignof(Input) <= alignof(std::max_align_t), "legato: an input must not be over-aligned");
    return true;
}

template <class Input>
Input input_at(const std::byte* bytes) noexcept {
    std::array<std::byte, sizeof(Input)> copy;
    std::memcpy(copy.data(), bytes, sizeof(Input));
    return std::bit_cast<Input>(copy);
}

/// `==` sees past padding. It also takes -0.0 for 0.0, which a simulation and its checksum may not.
template <class Input>
bool equivalent_inputs(const std::byte* a, const std::byte* b) {
    if constexpr (comparable<Input>()) {
        constexpr std::byte sign{0x80};
        for (std::size_t i = 0; i < sizeof(Input); ++i)
            if (a[i] != b[i] && (a[i] | b[i]) == sign) return false;
        return input_at<Input>(a) == input_at<Input>(b);
    } else {
        return false;
    }
}

template <class Input>
std::span<const std::byte> bytes_of(const Input& input) noexcept {
    return std::as_bytes(std::span{&input, 1});
}

template <class Input>
ConfirmedInputs<Input> typed(const ConfirmedInputs<std::byte>& rows) noexcept {
    return {rows.first_tick, view_as<Input>(rows.inputs), rows.status};
}

/// `steps` is where the result keeps its steps.
template <class Input>
RollbackPlan<Input> typed(const RollbackPlan<std::byte>& plan, std::pmr::vector<RollbackStep<Input>>& steps) {
    steps.clear();
    for (const RollbackStep<std::byte>& step : plan.steps)
        steps.push_back({step.tick, step.load, step.run, step.save, step.checksum, step.replay,
                         view_as<Input>(step.inputs), step.status});
    return {steps, plan.ticks, plan.replayed, plan.confirmed, plan.elapsed, plan.alpha, plan.stalled};
}

} // namespace legato::detail
