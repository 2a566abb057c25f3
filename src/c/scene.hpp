#pragma once

#include "store.hpp"

#include <legato/remote/scene.hpp>

#include <variant>

struct legato_scene : legato::c::StoreHandle {
    using State = legato::c::State;
    template <class S>
    using SceneOf = legato::Scene<legato_id, S, State>;

    static void check(legato::c::Check& check, const legato_scene_options& options);

    explicit legato_scene(const legato_scene_options& options);

    /// As `Scene::find` and `Scene::sample`, into a cell of `pool`. False if there is nothing.
    bool find(legato_id id, legato::Drawn<State>& out, legato::c::Pool& pool) const;
    bool sample(legato_id id, legato::GameTime time, legato::Drawn<State>& out, legato::c::Pool& pool) const;

    bool smooths;
    /// The last list of entities. Its states are drawn in place, so it holds until one comes or goes.
    mutable std::optional<legato_entities> listed;
    mutable State older, newer; ///< The last two snapshots that the game asked for.
    std::variant<SceneOf<legato::c::SmallState>, SceneOf<State>> self;
};
