#pragma once

// ReadMode::bridge for any number of entities. It follows a read that holds: it carries that state on by a guess, and
// adds the glide from where the entity was drawn before the last snapshot came. It learns from a ring of snapshots,
// and keeps none itself.

#include <legato/core/detail/bridge/offsets.hpp>
#include <legato/core/detail/store/stamp_guard.hpp>
#include <legato/remote/detail/bridge/bridge_frame.hpp>
#include <legato/remote/detail/bridge/custom_bridge.hpp>

#include <memory_resource>
#include <span>
#include <vector>

namespace legato::detail {

template <class State, const auto& Rules>
class SteadyBridges;

template <class State, const auto& Rules>
class Bridges {
public:
    explicit Bridges(std::pmr::memory_resource* memory)
        : entities_{memory}, guesses_{memory}, courses_{memory}, customs_{memory} {
        if constexpr (counts_at_run_time) counted_ = rule<State, Rules>.census_in(*memory);
    }

    [[nodiscard]] std::size_t size() const noexcept { return entities_.size(); }

    /// After this, `open` allocates nothing for so many entities.
    void reserve(std::size_t count) {
        entities_.reserve(count);
        guesses_.reserve(count * quads());
        courses_.reserve(count * quads());
        if (census().custom) customs_.reserve(count);
    }

    /// Makes an entity that knows nothing, and any before it that are missing.
    LEGATO_NOINLINE void open(std::size_t index) {
        if (index >= size()) {
            entities_.resize(index + 1);
            guesses_.resize((index + 1) * quads());
            courses_.resize((index + 1) * quads());
            if (census().custom) customs_.resize(index + 1);
        }
        entities_[index] = {};
        std::ranges::fill(guesses_of(index), FieldGuess{});
        std::ranges::fill(courses_of(index), Course{});
    }

    /// The entity's ring has changed in some other way than by a newer snapshot.
    void note_rewrite(std::size_t index) noexcept {
        if (index >= size()) return;
        entities_[index].path_changed = entities_[index].rewritten = true;
        entities_[index].steady = false;
    }

    /// Learns from the snapshots that are newer than any before. `rates`, if any, is the velocity of the newest.
    /// Stamps far ahead of `present` may be false, and to learn from one would shut out the true ones behind it.
    template <class Ring>
    void learn(std::size_t index, const Ring& ring, GameTime present, const State* rates = nullptr) {
        Entity& entity = entities_[index];
        if (entity.rewritten) [[unlikely]]
            heed_late_cut(index, ring);
        const GameTime limit = add(present, StampGuard::longest_gap);
        if (entity.learned > limit) [[unlikely]]
            open(index);
        if (ring.back().time == entity.learned) return;
        const std::size_t count =
            ring.back().time > limit ? ring.count_until(limit) : ring.size() - (ends_later(entity, ring) ? 1 : 0);
        if (count == 0) return;
        if (ring.back().time > limit) rates = nullptr;
        const GameTime newest = ring[count - 1].time;
        if (newest == entity.learned) return;
        const bool follows = count > 1 && ring[count - 2].time == entity.learned;
        if (follows) [[likely]]
            learn_from(index, &ring[count - 2], ring[count - 1], rates);
        else
            catch_up(index, ring, count, rates);
        const bool stands = follows && !entity.was_guessed && rates == nullptr && !RuleType<State, Rules>::moves &&
                            rule<State, Rules>.same(ring[count - 2].state, ring[count - 1].state);
        entity.path_changed = entity.path_changed || !(entity.was_blended || stands);
        entity.learned = newest;
        entity.fresh = true;
    }

    /// Carries a `sample` of `time` on past the newest snapshot, for at most `cap`. It must have been read by holding.
    template <class Ring>
    void guess(std::size_t index, Sample<State>& sample, GameTime time, const Ring& ring, Duration cap) const {
        if (wants_guess(entities_[index], sample)) apply<false>(index, sample, time, ring, cap, nullptr, nullptr);
    }

    /// The same for a frame, with the glide. `read(time, sample)` reads by holding, from what the ring has now.
    template <class Ring, class Read>
    void advance(std::size_t index, Sample<State>& sample, GameTime time, const Ring& ring, Duration cap,
                 const BridgeFrame& frame, const Read& read) {
        Entity& entity = entities_[index];
        if (entity.fresh) {
            entity.fresh = entity.withdrawn = false;
            entity.waited = frame.waited();
        } else if (!entity.withdrawn && time > entity.learned && is_abandoned(entity, time, cap, frame)) [[unlikely]] {
            entity.withdrawn = entity.path_changed = true;
        }

        if (entity.frame + 1 != frame.number() || crosses_cut(entity, sample, ring)) [[unlikely]]
            stop_glides(index);
        else if (entity.path_changed)
            begin_glides(index, sample, ring, cap, read);
        entity.path_changed = entity.rewritten = false;
        entity.frame = frame.number();
        entity.last_time = time;
        entity.last_from = sample.from;
        entity.was_blended = sample.from != sample.to && sample.source == Source::interpolated;

        apply<true>(index, sample, time, ring, cap, &frame.step(), courses_of(index).data());
        if (census().custom) customs_[index].glide(sample.state, frame.step());
        entity.was_guessed = sample.from != entity.last_from;
        entity.ahead = seconds(entity.learned, time);
        entity.steady = entity.was_guessed && sub(time, entity.learned) <= cap &&
                        entity.ahead <= entity.pace.interval() && entity.waited == frame.waited();
        entity.drawn = sample.state;
        if (!entity.steady) return;
        entity.base = &ring.back().state;
        for (std::size_t quad = 0; quad < quads(); ++quad)
            courses_of(index)[quad].next = guesses_of(index)[quad].next();
    }

    /// Adds the entity's risk.
    void pool(std::size_t index, RiskPool& risks) const noexcept {
        risks.add(entities_[index].risk, weight_of(entities_[index]));
    }

    /// The same as a whole frame, for a view of one entity. While it rests, its horizon stays what it was.
    [[nodiscard]] Foresight foresight(std::size_t index, Duration cap) const noexcept {
        if (index >= size() || entities_[index].risk == 0) return RiskPool{}.foresight(cap);
        return foresight_for(entities_[index].risk, weight_of(entities_[index]), cap);
    }

private:
    friend SteadyBridges<State, Rules>;

    /// Of older snapshots, a newcomer learns from so many.
    static constexpr std::size_t most_at_once = 64;

    /// What a steady frame needs comes first.
    struct Entity {
        GameTime learned = earliest_time; ///< The stamp of the newest snapshot that it has learned from.
        GameTime last_time{};             ///< Of the last frame,
        float ahead = 0;                  ///< which lay so far past `learned`,
        std::uint32_t frame = 0;          ///< and had this number.
        const State* base = nullptr;      ///< The snapshot at `learned`, if `steady`.
        float risk = 0, weight = 0;       ///< Of the field that sets the delay.
        bool steady = false;              ///< The last frame guessed it, by less than an interval.
        bool fresh = false;               ///< `learned` has changed since that frame.
        bool path_changed = false;        ///< So may have what that frame drew.
        bool rewritten = false;
        bool was_blended = false; ///< That frame lay between two snapshots.
        bool was_guessed = false; ///< It lay past the newest, and something was guessed.
        bool withdrawn = false;   ///< It is no longer sent, and is not guessed.
        bool doomed = false;      ///< Its despawn was announced ahead.
        bool at_rest = false;     ///< In the newest snapshot.
        SendPace pace;
        GameTime last_from{};              ///< Of the last frame's read.
        GameTime last_cut = earliest_time; ///< The newest stamp that does not blend with the one before.
        Duration waited{};                 ///< The clock's, when `learned` came.
        State drawn{};
    };

    /// What a steady frame needs of a field, apart from what only a snapshot needs.
    struct Course {
        Quad next; ///< The guess's, if the entity is `steady`.
        FieldGlide glide;
    };

    static constexpr Census census() { return rule<State, Rules>.template census<State>(); }
    /// So it is for the rule of the C interface.
    static constexpr bool counts_at_run_time =
        requires(std::pmr::memory_resource& memory) { rule<State, Rules>.census_in(memory); };
    [[nodiscard]] std::size_t quads() const noexcept { return counts_at_run_time ? counted_.quads : census().quads; }
    [[nodiscard]] bool cubic() const noexcept { return census().cubic || counted_.cubic; }
    std::span<FieldGuess> guesses_of(std::size_t index) noexcept {
        return {guesses_.data() + index * quads(), quads()};
    }
    std::span<Course> courses_of(std::size_t index) noexcept { return {courses_.data() + index * quads(), quads()}; }
    static float seconds(GameTime from, GameTime to) noexcept {
        return static_cast<float>(sub(to, from).count()) * 1e-9F;
    }

    template <class Record>
    static bool has_state(const Record& record) noexcept {
        if constexpr (requires { record.has_state(); })
            return record.has_state();
        else
            return true;
    }
    /// The two are of one life, and blend.
    template <class Record>
    static bool flows(const Record& a, const Record& b) {
        if constexpr (requires { a.ends(); })
            if (a.ends() || !b.has_state()) return false;
        return joined<Rules, State>(a, b);
    }

    /// The last record is a despawn that was announced well ahead, so the entity is still to be guessed until then.
    template <class Ring>
    static bool ends_later(Entity& entity, const Ring& ring) noexcept {
        if (has_state(ring.back()) || ring.size() < 2) [[likely]]
            return false;
        entity.doomed = entity.doomed || seconds(ring[ring.size() - 2].time, ring.back().time) > entity.pace.patience();
        return entity.doomed;
    }

    /// Calls `visit(place, rule, out, a, b, rates)` for the fields that are numbers.
    template <class Visit>
    LEGATO_INLINE static void for_each_numeric(State& out, const State& a, const State& b, const Visit& visit) {
        rule<State, Rules>.for_each_guessed(out, a, b, {},
                                            [&]<class R>(FieldPlace place, const R& own, auto&&... values) {
                                                if constexpr (!is_custom<R>) visit(place, own, values...);
                                            });
    }

    /// A late packet may show that the last velocity was measured across a teleport or a despawn.
    template <class Ring>
    LEGATO_NOINLINE void heed_late_cut(std::size_t index, const Ring& ring) {
        Entity& entity = entities_[index];
        for (std::size_t count = ring.count_until(entity.learned); count > 1; --count) {
            const GameTime time = ring[count - 1].time;
            if (time <= entity.last_cut || seconds(time, entity.learned) >= entity.pace.gap()) return;
            if (flows(ring[count - 2], ring[count - 1])) continue;
            entity.last_cut = time;
            for (FieldGuess& guess : guesses_of(index)) guess.forget_velocity();
        }
    }

    template <class Ring>
    LEGATO_NOINLINE void catch_up(std::size_t index, const Ring& ring, std::size_t count, const State* rates) {
        const std::size_t first =
            std::clamp(ring.count_until(entities_[index].learned), count - (std::min)(count, most_at_once), count - 1);
        for (std::size_t i = first; i < count; ++i)
            learn_from(index, i > 0 ? &ring[i - 1] : nullptr, ring[i], i + 1 == count ? rates : nullptr);
    }

    template <class Record>
    LEGATO_FLATTEN LEGATO_NOINLINE void learn_from(std::size_t index, const Record* before, const Record& newest,
                                                   const State* given) {
        Entity& entity = entities_[index];
        const bool flowing = before != nullptr && flows(*before, newest);
        if (flowing)
            observe(entity, *before, newest);
        else
            entity.last_cut = newest.time;
        entity.at_rest = newest.marks.at_rest || !has_state(newest);

        const float per_second = flowing ? 1 / entity.pace.gap() : 0;
        const std::span<FieldGuess> guesses = guesses_of(index);
        State rates = given != nullptr ? *given : newest.state;
        for_each_numeric(rates, flowing ? before->state : newest.state, newest.state,
                         [&]<class R, class V, class Rates>(FieldPlace place, const R& own, const V& rate, const V& a,
                                                            const V& b, const Rates& declared) {
                             const bool declares = given != nullptr || !std::is_same_v<Rates, NoRates>;
                             Quads<V> velocity{};
                             if (given != nullptr)
                                 velocity = rates_as_quads(own, rate);
                             else if constexpr (!std::is_same_v<Rates, NoRates>)
                                 velocity = rates_as_quads<V>(declared);

                             const Quads<V> way = offset_between(own, a, b, Offset::travel);
                             for (std::size_t quad = 0; quad < way.size(); ++quad) {
                                 FieldGuess& guess = guesses[place.quad + quad];
                                 if (!flowing || !place.blends)
                                     guess.start(place.blends ? velocity[quad] : Quad{});
                                 else if (declares)
                                     guess.learn(way[quad] * per_second, velocity[quad], entity.pace);
                                 else
                                     guess.learn(way[quad] * per_second, entity.pace);
                                 if constexpr (std::is_same_v<R, Linear> && dimension<V> > 1) guess.mark_vector();
                             }
                         });
        note_risk(entity, guesses);
    }

    /// The first vector that moves sets the delay, since that is the position. Failing one, any field does.
    static void note_risk(Entity& entity, std::span<const FieldGuess> guesses) noexcept {
        const FieldGuess* lead = nullptr;
        for (const FieldGuess& guess : guesses) {
            if (!guess.has_say()) continue;
            if (lead == nullptr || guess.is_vector()) lead = &guess;
            if (guess.is_vector()) break;
        }
        if (lead != nullptr) entity.risk = lead->risk(entity.pace);
        entity.weight = lead != nullptr ? lead->weight() : 0;
    }

    template <class Record>
    static void observe(Entity& entity, const Record& before, const Record& newest) {
        entity.pace.observe(seconds(before.time, newest.time),
                            [&] { return !rule<State, Rules>.same(before.state, newest.state); });
    }

    /// An entity that has not been sent for a long time has no say in the delay.
    static float weight_of(const Entity& entity) noexcept {
        return entity.withdrawn && seconds(entity.learned, entity.last_time) > bridging::longest_rest ? 0
                                                                                                      : entity.weight;
    }

    static bool wants_guess(const Entity& entity, const Sample<State>& sample) noexcept {
        return sample.source == Source::held && sample.from == entity.learned && !entity.withdrawn && !entity.at_rest;
    }

    /// The link has gone on without the entity, or has been silent for long.
    static bool is_abandoned(const Entity& entity, GameTime time, Duration cap, const BridgeFrame& frame) noexcept {
        return seconds(entity.learned, frame.heard()) > entity.pace.patience() ||
               sub(frame.waited(), entity.waited) > longest_silence ||
               sub(sub(time, entity.learned), cap) > longest_silence;
    }

    /// A teleport, or a change of parent, lies between the last frame and this one.
    template <class Ring>
    static bool crosses_cut(const Entity& entity, const Sample<State>& sample, const Ring& ring) {
        if (entity.last_cut <= entity.last_from && !entity.rewritten) [[likely]]
            return false;
        if constexpr (RuleType<State, Rules>::has_parent)
            if (!rule<State, Rules>.parent_rule().same_parent(entity.drawn, sample.state)) return true;
        for (std::size_t i = ring.count_until(entity.last_from); i < ring.size() && ring[i].time <= sample.from; ++i)
            if (i == 0 || !flows(ring[i - 1], ring[i])) return true;
        return false;
    }

    void stop_glides(std::size_t index) noexcept {
        for (Course& course : courses_of(index)) course.glide.stop();
        if (census().custom) customs_[index].stop();
    }

    /// Measures how far the last frame drew the entity from where its path now lies.
    template <class Ring, class Read>
    LEGATO_FLATTEN LEGATO_NOINLINE void begin_glides(std::size_t index, const Sample<State>& current, const Ring& ring,
                                                     Duration cap, const Read& read) {
        Entity& entity = entities_[index];
        Sample<State> path = current;
        read(entity.last_time, path);
        guess(index, path, entity.last_time, ring, cap);

        const std::span<Course> courses = courses_of(index);
        for_each_numeric(path.state, entity.drawn, path.state,
                         [&]<class V>(FieldPlace place, const auto& own, V& due, const auto& drawn, const auto&...) {
                             // An integer was drawn rounded. Measured from there, a slow glide would begin anew and
                             // never end.
                             Quads<V> running{};
                             if (Rounded<V> || place.whole) {
                                 for (std::size_t quad = 0; quad < running.size(); ++quad)
                                     running[quad] = courses[place.quad + quad].glide.offset();
                                 add_offset(own, due, whole_steps(running));
                             }
                             const auto offset = offset_between(own, due, drawn, Offset::error);
                             for (std::size_t quad = 0; quad < offset.size(); ++quad)
                                 courses[place.quad + quad].glide.begin(place.blends ? running[quad] + offset[quad]
                                                                                     : Quad{},
                                                                        guesses_of(index)[place.quad + quad].speed2());
                         });
        if (census().custom) customs_[index].begin(path.state, entity.drawn);
    }

    /// Adds the guess to a sample. If `Glides`, it moves the glides of `gliding` on by `step`, and adds them too.
    template <bool Glides, class Ring>
    LEGATO_INLINE void apply(std::size_t index, Sample<State>& sample, GameTime time, const Ring& ring, Duration cap,
                             const GlideStep* step, Course* gliding) const {
        const Entity& entity = entities_[index];
        const FieldGuess* const fields = guesses_.data() + index * quads();
        const bool guesses = wants_guess(entity, sample);
        const Duration past = sub(time, entity.learned);
        const float ahead = static_cast<float>((std::min)(past, cap).count()) * 1e-9F;
        bool guessed = false, moving = false;

        for_each_numeric(sample.state, Glides ? entity.drawn : sample.state, sample.state,
                         [&]<class V>(FieldPlace place, const auto& own, V& value, const auto&...) {
                             Quads<V> offset{};
                             bool moved = false;
                             for (std::size_t quad = 0; quad < offset.size(); ++quad) {
                                 if (const FieldGuess& guess = fields[place.quad + quad]; guesses && guess.moving()) {
                                     const float own_reach =
                                         ahead <= bridging::least_reach ? ahead : guess.reach(entity.pace);
                                     offset[quad] = guess.way((std::min)(ahead, own_reach), entity.pace);
                                     moving = moving || ahead <= own_reach;
                                     moved = guessed = true;
                                 }
                                 if constexpr (Glides) {
                                     if (FieldGlide& glide = gliding[place.quad + quad].glide; glide.running()) {
                                         place.blends ? glide.advance(*step, entity.pace.rush_beyond()) : glide.stop();
                                         offset[quad] = offset[quad] + glide.offset();
                                         moved = moved || glide.running();
                                     }
                                 }
                             }
                             if (moved) add_offset(own, value, offset);
                         });

        if (census().custom && guesses) {
            const std::size_t count = ring.count_until(entity.learned);
            const bool paired = count > 1 && flows(ring[count - 2], ring[count - 1]);
            const float reach = (std::max)(bridging::least_reach, entity.pace.interval());
            if (CustomBridge<State, Rules>::guess(sample.state, paired ? &ring[count - 2] : nullptr, ring[count - 1],
                                                  (std::min)(ahead, reach))) {
                guessed = true;
                moving = moving || ahead <= reach;
            }
        }
        if (guessed) {
            sample.source = moving && past <= cap ? Source::extrapolated : Source::held;
            sample.from = sample.to = time; // No snapshot stands for a guess, so a server rewinds to the truth.
        }
    }

    Census counted_; ///< Only if `counts_at_run_time`.
    std::pmr::vector<Entity> entities_;
    std::pmr::vector<FieldGuess> guesses_;                 ///< For each entity, one for each quad of the census.
    std::pmr::vector<Course> courses_;                     ///< Likewise.
    std::pmr::vector<CustomBridge<State, Rules>> customs_; ///< Empty if the rules have no custom function.
};

} // namespace legato::detail
