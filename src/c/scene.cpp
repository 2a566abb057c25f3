#include "scene.hpp"

#include "item_range.hpp"

using namespace legato;
using namespace legato::c;

static_assert(same_number(ReadMode::bridge, LEGATO_READ_BRIDGE) && max_delay_groups == LEGATO_MAX_DELAY_GROUPS);

static SceneOptions scene_options_from(const legato_scene_options& options) {
    SceneOptions result{.max_entities = options.max_entities,
                        .capacity = options.capacity,
                        .max_events = options.event_size > 0 ? options.max_events : 1,
                        .mode = static_cast<ReadMode>(options.mode),
                        .max_extrapolation = Duration{options.max_extrapolation},
                        .max_group_delay = Duration{options.max_group_delay},
                        .max_guess = Duration{options.max_guess}};
    if (options.smoothing.fade != LEGATO_FADE_NONE) result.smoothing = from_c(options.smoothing);
    std::ranges::transform(options.group_delays, result.group_delays.begin(), unless_unset);
    std::ranges::transform(options.group_max_guess, result.group_max_guess.begin(), unless_unset);
    return result;
}

static bool has_small_states(const legato_layout& layout) {
    const std::span fields{layout.fields, layout.field_count};
    return SmallState::holds(layout.size) &&
           std::ranges::find(fields, LEGATO_PARENT, &legato_field::rule) == fields.end();
}

static decltype(legato_scene::self) make_scene(const legato_scene_options& options, Memory* memory) {
    using Either = decltype(legato_scene::self);
    if (has_small_states(options.state)) return Either{std::in_place_index<0>, scene_options_from(options), memory};
    return Either{std::in_place_index<1>, scene_options_from(options), memory};
}

/// Gives `use(self)`, for whichever kind of Scene the handle has.
template <class AnyHandle, class Use>
static auto with_scene(AnyHandle* scene, Use use) {
    return scene->self.index() == 0 ? use(*std::get_if<0>(&scene->self)) : use(*std::get_if<1>(&scene->self));
}

void legato_scene::check(Check& check, const legato_scene_options& options) {
    constexpr std::chrono::hours hour{1};
    Layout::check(check, options.state);
    check.size(options.event_size, "event_size", 0);
    check.count(options.max_entities, "max_entities", 1);
    check.count(options.capacity, "capacity", 2);
    check.count(options.max_events, "max_events", 1);
    check.room(options.max_entities, options.capacity, options.state.size);
    check.room(1, 2 * options.max_events, options.event_size);
    check.choice(options.mode, "mode", LEGATO_READ_BRIDGE);
    check.that(options.mode != LEGATO_READ_EXTRAPOLATE || Layout::has_velocity(check, options.state),
               "LEGATO_READ_EXTRAPOLATE needs a field with a velocity. LEGATO_READ_BRIDGE needs none");
    check.duration(options.max_extrapolation, "max_extrapolation");
    check.duration(options.max_guess, "max_guess");
    check_smoothing(check, &options.smoothing, Layout::is_measured(check, options.state));
    check.duration(options.max_group_delay, "max_group_delay", {}, hour);
    for (const legato_duration delay : options.group_delays)
        if (delay != LEGATO_UNSET) check.duration(delay, "one of group_delays", {}, hour);
    for (const legato_duration guess : options.group_max_guess)
        check.optional_duration(guess, "one of group_max_guess");
}

/// Beside its snapshots, an entity has states for what is drawn, its glides, its change of parent, and its changes.
constexpr std::size_t scene_cells_per_entity = 16;

legato_scene::legato_scene(const legato_scene_options& options)
    : StoreHandle{options.allocator, options.state,
                  has_small_states(options.state) ? 0
                                                  : options.max_entities * (options.capacity + scene_cells_per_entity),
                  options.event_size, options.event_size > 0 ? 2 * options.max_events : 0},
      smooths{options.smoothing.fade != LEGATO_FADE_NONE}, self{make_scene(options, &memory)} {
    entities.resize(options.max_entities);
    changes.reserve(4 * options.max_entities);
    events.reserve(options.event_size > 0 ? options.max_events : 0);
}

bool legato_scene::find(legato_id id, Drawn<State>& out, Pool& pool) const {
    return with_scene(this, [&](const auto& own) {
        const auto* found = own.find(id);
        if (found != nullptr) adopt(out, *found, pool);
        return found != nullptr;
    });
}

bool legato_scene::sample(legato_id id, GameTime time, Drawn<State>& out, Pool& pool) const {
    return with_scene(this, [&](const auto& own) {
        const auto found = own.sample(id, time);
        if (found) adopt(out, *found, pool);
        return found.has_value();
    });
}

legato_scene_options legato_default_scene_options() {
    const SceneOptions defaults;
    legato_scene_options options{.max_entities = defaults.max_entities,
                                 .capacity = defaults.capacity,
                                 .max_events = defaults.max_events,
                                 .mode = static_cast<legato_read_mode>(defaults.mode),
                                 .max_extrapolation = to_c(defaults.max_extrapolation),
                                 .max_guess = to_c(defaults.max_guess),
                                 .smoothing = legato_default_smoothing(),
                                 .max_group_delay = to_c(defaults.max_group_delay),
                                 .internal = made_from_defaults};
    options.smoothing.fade = LEGATO_FADE_NONE;
    std::ranges::fill(options.group_delays, LEGATO_UNSET);
    std::ranges::fill(options.group_max_guess, LEGATO_UNSET);
    return options;
}

legato_scene* legato_scene_create(const legato_scene_options* options, legato_error* error) {
    return create<legato_scene>(options, error);
}

void legato_scene_destroy(legato_scene* scene) { destroy(scene); }

legato_outcome legato_scene_push(legato_scene* scene, legato_stamp stamp, legato_id id, const void* state,
                                 const legato_marks* marks) {
    if (!can_push(state, marks)) return LEGATO_INVALID;
    return with_scene(scene, [&]<class S>(Scene<legato_id, S, State>& self) {
        return to_c(self.push(from_c(stamp), id, *take_in<S>(scene->states, state), from_c(marks)));
    });
}

legato_outcome legato_scene_push_all(legato_scene* scene, legato_stamp stamp, const legato_items* items) {
    if (items == nullptr || !ItemRange{*items}.holds(scene->states.size())) return LEGATO_INVALID;
    const auto id_of = [type = items->id_type, offset = items->id_offset](ConstBytes item) {
        return load_id(type, item + offset);
    };
    Borrowed borrowed{scene->states, nullptr};
    return with_scene(scene, [&]<class S>(Scene<legato_id, S, State>& self) {
        const auto state_of = [&, offset = items->state_offset,
                               end = *ItemRange{*items}.end()](ConstBytes item) -> decltype(auto) {
            if constexpr (std::is_same_v<S, State>)
                return borrowed.point_at(item + offset);
            else
                return S{scene->states, item + offset, end};
        };
        return to_c(self.push_all(from_c(stamp), ItemRange{*items}, id_of, state_of));
    });
}

legato_outcome legato_scene_despawn(legato_scene* scene, legato_stamp stamp, legato_id id) {
    return to_c(with_scene(scene, [&](auto& self) { return self.despawn(from_c(stamp), id); }));
}

legato_outcome legato_scene_end_snapshot(legato_scene* scene, legato_stamp stamp, legato_absent absent,
                                         legato_game_time baseline) {
    return with_scene(scene, [&](auto& self) { return end_snapshot(self, stamp, absent, baseline); });
}

legato_outcome legato_scene_push_event(legato_scene* scene, legato_stamp stamp, uint64_t id, const void* data,
                                       const legato_id* owner) {
    return with_scene(scene, [&](auto& self) { return push_event(self, scene->payloads, stamp, id, data, owner); });
}

legato_outcome legato_scene_set_group(legato_scene* scene, legato_id id, uint32_t group) {
    return group < max_delay_groups ? to_c(with_scene(
                                          scene, [&](auto& self) { return self.set_group(id, group); }))
                                    : LEGATO_INVALID;
}

bool legato_scene_set_smoothing(legato_scene* scene, const legato_smoothing* smoothing, legato_error* error) {
    return Check{error}.that(scene->smooths, "the scene was made with LEGATO_FADE_NONE, and has no room to smooth") &&
           change_smoothing(smoothing, scene->states.layout().measures(), error, [&](const SmoothingOptions& options) {
               return with_scene(scene, [&](auto& self) { return self.set_smoothing(options); });
           });
}

void legato_scene_advance(legato_scene* scene, const legato_render_time* time) {
    with_scene(scene, [&](auto& self) {
        self.advance(from_c(time));
        if (!self.changes().empty()) scene->listed.reset();
    });
}

legato_entities legato_scene_get_entities(const legato_scene* scene) {
    return with_scene(scene, [&](const auto& self) {
        // A reset, or a push in a new epoch, empties the scene between two frames.
        if (!scene->listed || scene->listed->count != self.stats().entities) scene->listed = scene->list_entities(self);
        return *scene->listed;
    });
}

legato_changes legato_scene_get_changes(const legato_scene* scene) {
    scene->changes.clear();
    with_scene(scene, [&](const auto& self) {
        for (const auto& change : self.changes()) scene->changes.push_back(scene->describe(change));
    });
    return {scene->changes.data(), scene->changes.size()};
}

legato_timed_events legato_scene_get_events(const legato_scene* scene) {
    scene->events.clear();
    for (const auto& timed : with_scene(scene, [&](auto& self) { return self.events(); }))
        scene->events.push_back(scene->describe(timed));
    return {scene->events.data(), scene->events.size()};
}

bool legato_scene_find(const legato_scene* scene, legato_id id, legato_drawn* drawn) {
    return with_scene(scene, [&](const auto& self) { return scene->give(self.find(id), drawn); });
}

bool legato_scene_sample(const legato_scene* scene, legato_id id, legato_game_time time, legato_drawn* drawn) {
    return scene->sample(id, game_time(time), scene->sampled, scene->states) && scene->give(&scene->sampled, drawn);
}

bool legato_scene_get_snapshots(const legato_scene* scene, legato_id id, legato_snapshot_pair* pair) {
    const auto keep = [&pool = scene->states](const auto& snapshot, State& kept) {
        kept = *Borrowed{pool, snapshot.state.read(pool)};
        return legato_snapshot{to_c(snapshot.time), kept.read(pool), to_c(snapshot.marks)};
    };
    return with_scene(scene, [&](const auto& self) {
        const auto found = self.snapshots(id);
        if (found && pair != nullptr)
            *pair = {keep(found->from, scene->older), keep(found->to, scene->newer), found->t};
        return found.has_value();
    });
}

legato_foresight legato_scene_get_foresight(const legato_scene* scene) {
    return to_c(with_scene(scene, [&](auto& self) { return self.foresight(); }));
}

legato_scene_stats legato_scene_get_stats(const legato_scene* scene) {
    const SceneStats stats = with_scene(scene, [&](auto& self) { return self.stats(); });
    legato_scene_stats result{.entities = stats.entities,
                              .extrapolated = stats.extrapolated,
                              .held = stats.held,
                              .clamped = stats.clamped,
                              .orphaned = stats.orphaned,
                              .waiting_events = stats.waiting_events,
                              .reordered = stats.reordered,
                              .repeated = stats.repeated,
                              .stale = stats.stale,
                              .premature = stats.premature,
                              .invalid = stats.invalid,
                              .full = stats.full,
                              .late_events = stats.late_events,
                              .unknown_baselines = stats.unknown_baselines};
    std::ranges::transform(stats.group_delays, result.group_delays, [](Duration delay) { return to_c(delay); });
    return result;
}

void legato_scene_reset(legato_scene* scene) {
    with_scene(scene, [&](auto& self) { return self.reset(); });
}
