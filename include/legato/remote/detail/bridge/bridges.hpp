#pragma once

// ReadMode::bridge for any number of entities. It follows a read that holds: it carries that state on by a guess, and
// adds the glide from where the entity was drawn before the last snapshot came. It learns from a ring of snapshots,
// and keeps none itself.

#include <legato/core/detail/bridge/offsets.hpp>
#include <legato/core/detail/store/stamp_guard.hpp>
#include <legato/remote/detail/bridge/bridge_frame.hpp>
#include <legato/remote/detail/bridge/custom_bridge.hpp>

#include <memory_resource>
#include <vector>

namespace legato::detail {

template <class State, const auto& Rules>
class SteadyBridges;

template <class State, const auto& Rules>
class Bridges {
public:
    explicit Bridges(std::pmr::memory_resource* memory) : entities_{memory}, fields_{memory}, customs_{memory} {
        if constexpr (counts_at_run_time) quads_ = rule<State, Rules>.census_in(*memory).quads;
    }

    [[nodiscard]] std::size_t size() const noexcept { return entities_.size(); }

    /// After this, `open` allocates nothing for so many entities.
    void reserve(std::size_t count) {
        entities_.reserve(count);
        fields_.reserve(count * quads());
        if (census().custom) customs_.reserve(count);
    }

    /// Makes an entity that knows nothing, and any before it that are missing.
    LEGATO_NOINLINE void open(std::size_t index) {
        if (index >= size()) {
            entities_.resize(index + 1);
            fields_.resize((index + 1) * quads());
            if (census().custom) customs_.resize(index + 1);
        }
        entities_[index] = {};
        std::fill_n(fields_.data() + index * quads(), quads(), Field{});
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
            learn_from<false>(index, &ring[count - 2], ring[count - 1], rates);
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

        apply<true>(index, sample, time, ring, cap, &frame.step(), fields_.data() + index * quads());
        if (census().custom) customs_[index].glide(sample.state, frame.step());
        entity.was_guessed = sample.from != entity.last_from;
        entity.steady = entity.was_guessed && sub(time, entity.learned) <= cap &&
                        seconds(entity.learned, time) <= entity.pace.interval();
        entity.drawn = sample.state;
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

    struct Entity {
        GameTime learned = earliest_time;  ///< The stamp of the newest snapshot that it has learned from.
        GameTime last_cut = earliest_time; ///< That of the newest which does not blend with the one before.
        GameTime last_time{}, last_from{}; ///< Of the last frame's read.
        Duration waited{};                 ///< The clock's, when `learned` came.
        SendPace pace;
        float risk = 0, weight = 0; ///< Of the field that sets the delay.
        std::uint32_t frame = 0;    ///< In which it was last drawn.
        bool fresh = false;         ///< `learned` has changed since that frame.
        bool path_changed = false;  ///< So may have what that frame drew.
        bool rewritten = false;
        bool was_blended = false; ///< That frame lay between two snapshots.
        bool was_guessed = false; ///< It lay past the newest, and something was guessed.
        bool steady = false;      ///< And by less than an interval.
        bool withdrawn = false;   ///< It is no longer sent, and is not guessed.
        bool doomed = false;      ///< Its despawn was announced ahead.
        bool at_rest = false;     ///< In the newest snapshot.
        State drawn{};
    };

    struct Field {
        FieldGuess guess;
        FieldGlide glide;
    };

    static constexpr Census census() { return rule<State, Rules>.template census<State>(); }
    /// So it is for the rule of the C interface.
    static constexpr bool counts_at_run_time =
        requires(std::pmr::memory_resource& memory) { rule<State, Rules>.census_in(memory); };
    [[nodiscard]] std::size_t quads() const noexcept { return counts_at_run_time ? quads_ : census().quads; }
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
            for (std::size_t quad = 0; quad < quads(); ++quad) fields_[index * quads() + quad].guess.forget_velocity();
        }
    }

    template <class Ring>
    LEGATO_NOINLINE void catch_up(std::size_t index, const Ring& ring, std::size_t count, const State* rates) {
        const std::size_t first =
            std::clamp(ring.count_until(entities_[index].learned), count - (std::min)(count, most_at_once), count - 1);
        for (std::size_t i = first; i < count; ++i)
            learn_from<false>(index, i > 0 ? &ring[i - 1] : nullptr, ring[i], i + 1 == count ? rates : nullptr);
    }

    /// If `Steady`, the last frame was guessed from `before`. Then the glides follow from the offsets, with no read,
    /// and are left to be measured.
    template <bool Steady, class Record>
    LEGATO_FLATTEN LEGATO_NOINLINE void learn_from(std::size_t index, const Record* before, const Record& newest,
                                                   const State* given) {
        Entity& entity = entities_[index];
        if constexpr (Steady) given = nullptr;
        const bool flowing = Steady || (before != nullptr && flows(*before, newest));
        const float was_ahead = Steady ? seconds(before->time, entity.last_time) : 0;
        if (flowing)
            entity.pace.observe(seconds(before->time, newest.time),
                                !rule<State, Rules>.same(before->state, newest.state));
        else
            entity.last_cut = newest.time;
        entity.at_rest = newest.marks.at_rest || !has_state(newest);

        // The first vector that moves sets the delay, since that is the position. Failing one, any field does.
        int lead = 0;
        entity.weight = 0;
        const float per_second = flowing ? 1 / entity.pace.gap() : 0;
        Field* const fields = fields_.data() + index * quads();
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
                                 auto& [guess, glide] = fields[place.quad + quad];
                                 const Quad drawn = guess.next() * was_ahead + glide.offset();
                                 if (!flowing || !place.blends)
                                     guess.start(place.blends ? velocity[quad] : Quad{});
                                 else if (declares)
                                     guess.learn(way[quad] * per_second, velocity[quad], entity.pace);
                                 else
                                     guess.learn(way[quad] * per_second, entity.pace);

                                 if constexpr (Steady) {
                                     const Quad due = way[quad] * (std::min)(was_ahead * per_second, 1.0F) +
                                                      guess.next() * (std::max)(was_ahead - entity.pace.gap(), 0.0F);
                                     glide.set_offset(place.blends ? offset_from(own, due, drawn) : Quad{});
                                 }

                                 constexpr int rank = std::is_same_v<R, Linear> && dimension<V> > 1 ? 2 : 1;
                                 if (rank > lead && guess.weight() > 0) {
                                     lead = rank;
                                     entity.risk = guess.risk(entity.pace);
                                     entity.weight = guess.weight();
                                 }
                             }
                         });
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
        for (std::size_t quad = 0; quad < quads(); ++quad) fields_[index * quads() + quad].glide.stop();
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

        Field* const fields = fields_.data() + index * quads();
        for_each_numeric(path.state, entity.drawn, path.state,
                         [&]<class V>(FieldPlace place, const auto& own, V& due, const auto& drawn, const auto&...) {
                             // An integer was drawn rounded. Measured from there, a slow glide would begin anew and
                             // never end.
                             Quads<V> running{};
                             if (Rounded<V> || place.whole) {
                                 for (std::size_t quad = 0; quad < running.size(); ++quad)
                                     running[quad] = fields[place.quad + quad].glide.offset();
                                 add_offset(own, due, whole_steps(running));
                             }
                             const auto offset = offset_between(own, due, drawn, Offset::error);
                             for (std::size_t quad = 0; quad < offset.size(); ++quad) {
                                 Field& field = fields[place.quad + quad];
                                 field.glide.begin(place.blends ? running[quad] + offset[quad] : Quad{},
                                                   field.guess.speed2());
                             }
                         });
        if (census().custom) customs_[index].begin(path.state, entity.drawn);
    }

    /// Adds the guess to a sample. If `Glides`, it moves the glides of `gliding` on by `step`, and adds them too.
    template <bool Glides, class Ring>
    LEGATO_INLINE void apply(std::size_t index, Sample<State>& sample, GameTime time, const Ring& ring, Duration cap,
                             const GlideStep* step, Field* gliding) const {
        const Entity& entity = entities_[index];
        const Field* const fields = fields_.data() + index * quads();
        const bool guesses = wants_guess(entity, sample);
        const Duration past = sub(time, entity.learned);
        const float ahead = static_cast<float>((std::min)(past, cap).count()) * 1e-9F;
        bool guessed = false, moving = false;

        for_each_numeric(
            sample.state, Glides ? entity.drawn : sample.state, sample.state,
            [&]<class V>(FieldPlace place, const auto& own, V& value, const auto&...) {
                Quads<V> offset{};
                bool moved = false;
                for (std::size_t quad = 0; quad < offset.size(); ++quad) {
                    if (const FieldGuess& guess = fields[place.quad + quad].guess; guesses && guess.moving()) {
                        const float own_reach = ahead <= bridging::least_reach ? ahead : guess.reach(entity.pace);
                        offset[quad] = guess.way((std::min)(ahead, own_reach), entity.pace);
                        moving = moving || ahead <= own_reach;
                        moved = guessed = true;
                    }
                    if constexpr (Glides) {
                        if (FieldGlide& glide = gliding[place.quad + quad].glide; glide.running()) {
                            place.blends ? glide.advance(*step) : glide.stop();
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

    std::size_t quads_ = 0; ///< Only if `counts_at_run_time`.
    std::pmr::vector<Entity> entities_;
    std::pmr::vector<Field> fields_;                       ///< For each entity, one for each quad of the census.
    std::pmr::vector<CustomBridge<State, Rules>> customs_; ///< Empty if the rules have no custom function.
};

} // namespace legato::detail
