#pragma once

// What a PredictedScene reads of the Scene beside it. Riders' poses come out relative to their parents, as predicted
// ones are, since a parent may be drawn elsewhere than the Scene has it.

#include <legato/core/entities.hpp>
#include <legato/core/parent.hpp>
#include <legato/core/stamp.hpp>

#include <optional>

namespace legato::detail {

/// There is no Scene.
template <class Id, class State>
struct NoPast {
    std::optional<GameTime> time{};

    [[nodiscard]] const Drawn<State>* find(const Id&) const noexcept { return nullptr; }
    [[nodiscard]] State relative(const Drawn<State>& drawn) const { return drawn.state; }
    [[nodiscard]] std::optional<Sample<State>> sample(const Id&, GameTime) const { return std::nullopt; }
    template <class Visit>
    void for_each(Visit&&) const {}
};

template <class Id, class State, const auto& Rules, class Remote>
struct ScenePast {
    const Remote& scene;
    std::optional<GameTime> time; ///< The clock's.

    [[nodiscard]] const Drawn<State>* find(const Id& id) const { return scene.find(id); }

    /// An orphan stays in the world.
    [[nodiscard]] State relative(const Drawn<State>& drawn) const {
        if constexpr (RuleType<State, Rules>::has_parent) {
            const auto* id = rule<State, Rules>.parent_rule().parent_of(drawn.state);
            const Drawn<State>* parent = id != nullptr && !drawn.orphaned ? scene.find(*id) : nullptr;
            if (parent != nullptr) return to_local<State, Rules>(drawn.state, parent->state);
        }
        return drawn.state;
    }

    /// Past the entity's newest snapshot it gives that one, `held`. A Scene that bridges gives its guess instead,
    /// stamped `at`.
    [[nodiscard]] std::optional<Sample<State>> sample(const Id& id, GameTime at) const {
        auto found = scene.sample(id, at);
        if (found && found->source == Source::extrapolated) {
            at = found->to;
            found = scene.sample(id, at);
            if (found) found->source = Source::held;
        }
        if constexpr (RuleType<State, Rules>::has_parent) {
            const auto* parent_id = found ? rule<State, Rules>.parent_rule().parent_of(found->state) : nullptr;
            if (parent_id != nullptr) {
                const auto parent = scene.sample(*parent_id, at);
                if (!parent || found->orphaned) return std::nullopt;
                found->state = to_local<State, Rules>(found->state, parent->state);
            }
        }
        return found;
    }

    template <class Visit>
    void for_each(Visit&& visit) const {
        scene.for_each([&](const Id& id, const State&) { visit(id); });
    }
};

} // namespace legato::detail
