#include "scene.hpp"

#include <legato/rollback/predicted_scene.hpp>

using namespace legato;
using namespace legato::c;

struct legato_predicted_scene : StoreHandle {
    /// Beside one for each tick, an entity has states for what is drawn, its glides and its changes.
    static constexpr std::size_t cells_per_entity = 16;

    static void check(Check& check, const legato_predicted_scene_options& options) {
        Layout::check(check, options.state);
        check.rate(options.rate);
        check.count(options.max_entities, "max_entities", 1);
        check.count(options.capacity, "capacity", 2, 65'536);
        check.room(options.max_entities, options.capacity, options.state.size);
        check_smoothing(check, &options.smoothing, Layout::is_measured(check, options.state));
        check.number(options.slew, "slew", 0, 1);
        check.that(options.slew > 0, "slew must be above 0");
    }

    explicit legato_predicted_scene(const legato_predicted_scene_options& options)
        : StoreHandle{options.allocator, options.state, options.max_entities * (options.capacity + cells_per_entity)},
          self{{.rate = from_c(options.rate),
                .max_entities = options.max_entities,
                .capacity = options.capacity,
                .smoothing = from_c(options.smoothing),
                .slew = options.slew},
               &memory} {
        entities.resize(options.max_entities);
        changes.reserve(2 * options.max_entities);
    }

    PredictedScene<legato_id, State> self;
};

namespace legato::c {

/// A scene as a PredictedScene reads it, with each state in a cell of the reader's own pool. Otherwise the reader would
/// keep cells of the scene's, which the game may destroy first.
class SceneBeside {
public:
    SceneBeside(const legato_scene& scene, Pool& pool) : scene_{scene}, pool_{pool} {}

    /// The last few results stay valid: an entity's, and those of its parents.
    [[nodiscard]] const Drawn<State>* find(legato_id id) const {
        Drawn<State>& found = found_[next_++ % found_.size()];
        return scene_.find(id, found, pool_) ? &found : nullptr;
    }
    [[nodiscard]] std::optional<Drawn<State>> sample(legato_id id, GameTime time) const {
        Drawn<State> found;
        return scene_.sample(id, time, found, pool_) ? std::optional{std::move(found)} : std::nullopt;
    }
    template <class Visit>
    void for_each(const Visit& visit) const {
        const legato_entities shown = legato_scene_get_entities(&scene_);
        for (const auto& [id, state] : std::span{shown.items, shown.count}) visit(id, *Borrowed{pool_, state});
    }

private:
    const legato_scene& scene_;
    Pool& pool_;
    mutable std::array<Drawn<State>, 4 * std::size_t{max_parent_depth}> found_;
    mutable std::size_t next_ = 0;
};

} // namespace legato::c

legato_predicted_scene_options legato_default_predicted_scene_options() {
    const PredictedSceneOptions defaults;
    static_assert(PredictedSceneOptions{}.rate == from_c(default_rate));
    return {.rate = default_rate,
            .max_entities = defaults.max_entities,
            .capacity = defaults.capacity,
            .smoothing = legato_default_smoothing(),
            .slew = defaults.slew,
            .internal = made_from_defaults};
}

legato_predicted_scene* legato_predicted_scene_create(const legato_predicted_scene_options* options,
                                                      legato_error* error) {
    return create<legato_predicted_scene>(options, error);
}

void legato_predicted_scene_destroy(legato_predicted_scene* present) { destroy(present); }

legato_outcome legato_predicted_scene_push(legato_predicted_scene* present, int64_t tick, legato_id id,
                                           const void* state) {
    return state == nullptr ? LEGATO_INVALID : to_c(present->self.push(tick, id, *Borrowed{present->states, state}));
}

legato_outcome legato_predicted_scene_link(legato_predicted_scene* present, legato_id key, legato_id server_id) {
    return to_c(present->self.link(key, server_id));
}

legato_outcome legato_predicted_scene_set_predicted(legato_predicted_scene* present, legato_id id, bool predicted) {
    return to_c(present->self.set_predicted(id, predicted));
}

bool legato_predicted_scene_set_smoothing(legato_predicted_scene* present, const legato_smoothing* smoothing,
                                          legato_error* error) {
    return change_smoothing(smoothing, present->states.layout().measures(), error,
                            [&](const SmoothingOptions& options) { return present->self.set_smoothing(options); });
}

bool legato_predicted_scene_advance(legato_predicted_scene* present, const legato_rollback_plan* plan,
                                    const legato_scene* scene, const legato_render_time* time) {
    if (plan == nullptr) return false;
    const TickRange ticks{plan->first_tick, plan->tick_count};
    Pool& own = present->states;
    if (scene == nullptr)
        present->self.advance(ticks, Duration{plan->elapsed}, plan->alpha);
    else if (scene->states.size() == own.size() && scene->states.layout().matches(own.layout()))
        present->self.advance(ticks, Duration{plan->elapsed}, plan->alpha, SceneBeside{*scene, own}, from_c(time));
    else
        return false;
    return true;
}

legato_entities legato_predicted_scene_get_entities(const legato_predicted_scene* present) {
    return present->list_entities(present->self);
}

legato_changes legato_predicted_scene_get_changes(const legato_predicted_scene* present) {
    present->changes.clear();
    for (const auto& change : present->self.changes())
        present->changes.emplace_back(present->describe(change)).withdrawn = change.withdrawn;
    return {present->changes.data(), present->changes.size()};
}

bool legato_predicted_scene_find(const legato_predicted_scene* present, legato_id id, legato_drawn* drawn) {
    return present->give(present->self.find(id), drawn);
}

legato_predicted_scene_stats legato_predicted_scene_get_stats(const legato_predicted_scene* present) {
    const PredictedSceneStats stats = present->self.stats();
    return {.entities = stats.entities,
            .predicted = stats.predicted,
            .slewing = stats.slewing,
            .easing = stats.easing,
            .corrections = stats.corrections,
            .max_distance = stats.max_distance,
            .withdrawn = stats.withdrawn,
            .invalid = stats.invalid,
            .full = stats.full};
}

void legato_predicted_scene_reset(legato_predicted_scene* present) { present->self.reset(); }
