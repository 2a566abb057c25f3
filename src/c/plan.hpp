#pragma once

#include "convert.hpp"

#include <legato/rollback/plan.hpp>

#include <vector>

namespace legato::c {

static_assert(same_number(InputStatus::absent, LEGATO_INPUT_STATUS_ABSENT) &&
              sizeof(InputStatus) == sizeof(legato_input_status));

inline std::int32_t slot_or_unset(std::optional<std::size_t> slot) noexcept {
    return slot ? static_cast<std::int32_t>(*slot) : LEGATO_UNSET;
}

inline const legato_input_status* status_array(std::span<const InputStatus> status) noexcept {
    return reinterpret_cast<const legato_input_status*>(status.data());
}

/// Writes the plan's steps to `steps`, which has the capacity. `pack(inputs)` gives those of one step as an array.
template <class Input, class Pack>
legato_rollback_plan describe_plan(const RollbackPlan<Input>& plan, std::pmr::vector<legato_rollback_step>& steps,
                                   Pack pack) {
    steps.clear();
    for (const RollbackStep<Input>& step : plan.steps)
        steps.push_back({.tick = step.tick,
                         .load = slot_or_unset(step.load),
                         .run = step.run,
                         .save = slot_or_unset(step.save),
                         .checksum = step.checksum,
                         .replay = step.replay,
                         .inputs = pack(step.inputs),
                         .status = status_array(step.status)});
    return {.steps = steps.data(),
            .step_count = steps.size(),
            .first_tick = plan.ticks.first,
            .tick_count = plan.ticks.count,
            .replayed = plan.replayed,
            .confirmed = plan.confirmed,
            .elapsed = to_c(plan.elapsed),
            .alpha = plan.alpha,
            .stalled = plan.stalled};
}

} // namespace legato::c
