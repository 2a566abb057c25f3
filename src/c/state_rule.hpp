#pragma once

// The blend rule of every State. It holds nothing, and asks the layout that it finds in the states.

#include "state.hpp"

#include <legato/core/blend.hpp>

#include <functional>

namespace legato::c {

/// Calls `use(layout, bytes...)`, with the bytes of each state: writable for those that are not const. If all are
/// empty then all are zeros, and the result is `otherwise`.
template <class Result, class Use, class... States>
Result with_layout(Result otherwise, Use use, States&... states) {
    Pool* pool = nullptr;
    ((pool = pool != nullptr ? pool : states.pool()), ...);
    if (pool == nullptr) [[unlikely]]
        return otherwise;
    const auto bytes_of = [pool]<class S>(S& state) {
        if constexpr (std::is_const_v<S>)
            return state.read(*pool);
        else
            return state.write(*pool);
    };
    return use(pool->layout(), bytes_of(states)...);
}

/// The same, for an operation with no result.
template <class Use, class... States>
void change_with_layout(Use use, States&... states) {
    with_layout(0, [&use](const Layout& layout, auto... bytes) { return use(layout, bytes...), 0; }, states...);
}

struct StateParents {
    [[nodiscard]] const Cell* parent_of(const State& state) const noexcept {
        return !state.empty() && state.pool()->layout().rides(state.cell().bytes) ? &state.cell() : nullptr;
    }
    [[nodiscard]] bool same_parent(const State& a, const State& b) const noexcept {
        return with_layout(true, std::mem_fn(&Layout::same_parent), a, b);
    }
    void to_world(State& child, const State& frame) const {
        change_with_layout(std::mem_fn(&Layout::to_world), child, frame);
    }
    void to_local(State& child, const State& frame) const {
        change_with_layout(std::mem_fn(&Layout::to_local), child, frame);
    }
    void copy_pose(State& to, const State& from) const {
        change_with_layout(std::mem_fn(&Layout::copy_pose), to, from);
    }
};

/// Shows one field to a visitor of `for_each_guessed`, and gives the number of quads that it takes. Numbers are shown
/// as doubles that are relative to their value in `out`, so that one instance of the visitor serves every type exactly.
template <class Visit>
std::size_t show_guessed(const Field& field, Bytes out, ConstBytes a, ConstBytes b, std::size_t quad,
                         const Visit& visit) {
    const auto show = [&](std::size_t first, const auto& rule, auto& value, const auto& from, const auto& to) {
        const detail::FieldPlace place{.quad = quad + first / 4,
                                       .whole = field.value.type != LEGATO_FLOAT && field.value.type != LEGATO_DOUBLE};
        if (field.moves())
            visit(place, rule, value, from, to, field.rates(b, first));
        else
            visit(place, rule, value, from, to, detail::NoRates{});
    };
    const auto show_quaternion = [&]<class T>(T) {
        auto value = field.load_quaternion<T>(out);
        show(0, detail::Rotation{}, value, field.load_quaternion<T>(a), field.load_quaternion<T>(b));
        field.store_quaternion(out, value);
    };
    if (field.kind == Field::Kind::rotation) {
        field.value.type == LEGATO_FLOAT ? show_quaternion(float{}) : show_quaternion(double{});
        return 1;
    }
    for (std::size_t first = 0; first < field.value.count; first += 4) {
        const Field::Lanes from = field.gaps(out, a, first), to = field.gaps(out, b, first);
        Field::Lanes offsets{};
        if (field.kind == Field::Kind::periodic)
            show(first, detail::Periodic{{}, field.periodic.period, field.periodic.lean}, offsets, from, to);
        else if (field.value.count == 1) // Bridging looks for a position among the vectors first.
            show(first, detail::Linear{}, offsets[0], from[0], to[0]);
        else
            show(first, detail::Linear{}, offsets, from, to);
        if (offsets != Field::Lanes{}) field.add(out, first, offsets);
    }
    return (field.value.count + 3) / 4;
}

inline const Layout& layout_in(const std::pmr::memory_resource& memory) noexcept {
    return *static_cast<const Memory&>(memory).layout;
}

/// Gathers the blends of a scene's frame, and hands them to the layout a block at a time. See detail::Mixer.
template <class State>
class BlockMixer {
public:
    BlockMixer() = default;
    BlockMixer(const BlockMixer&) = delete;
    BlockMixer& operator=(const BlockMixer&) = delete;

    /// All three have been written before, so they have their bytes and their pool.
    void add(State& out, const State& a, const State& b, const detail::Between& at) noexcept {
        pool_ = a.pool();
        *next_ = Blend::of(out.bytes(), a.bytes(), b.bytes(), at);
        if (++next_ == blends_.data() + blends_.size()) finish();
    }

    LEGATO_NOINLINE void finish() noexcept {
        const std::span<const Blend> blends{blends_.data(), std::exchange(next_, blends_.data())};
        if (blends.empty()) return;
        pool_->copy_older(blends);
        pool_->layout().mix(blends);
    }

private:
    std::array<Blend, 32> blends_; ///< Few enough that their states stay in the first cache. Not cleared, for speed.
    Blend* next_ = blends_.data();
    const Pool* pool_ = nullptr;
};

/// It claims a distance, which a layout may lack. The handles check their options against the layout.
template <class State>
struct LayoutRule : detail::Rule {
    template <class T>
    static constexpr bool fits = std::is_same_v<T, State>;
    static constexpr detail::Rank measures = detail::named;
    static constexpr detail::Rank has_parent = detail::lacks;
    static constexpr bool moves = true;
    using Mixer = BlockMixer<State>;

    void mix(State& out, const State& a, const State& b, const detail::Between& at) const {
        change_with_layout(
            [&at](const Layout& layout, auto... bytes) { layout.mix(std::array{Blend::of(bytes..., at)}); }, out, a, b);
    }
    void extrapolate(State& state, double seconds) const {
        change_with_layout([seconds](const Layout& layout, Bytes bytes) { layout.extrapolate(bytes, seconds); }, state);
    }
    /// Only a list of rules asks for this, and this is in none.
    template <class Visit>
    void for_each_mover(const State&, const Visit&) const {}
    /// C has no velocity beside a state.
    void displace(State& state, const State& /*rates*/, double seconds) const { extrapolate(state, seconds); }
    void shift(State& state, const State& from, const State& to, double share) const {
        change_with_layout([share](const Layout& layout, auto... bytes) { layout.shift(bytes..., share); }, state, from,
                           to);
    }
    [[nodiscard]] double distance(const State& a, const State& b) const {
        return with_layout(0.0, std::mem_fn(&Layout::distance), a, b);
    }
    [[nodiscard]] bool finite(const State& state) const {
        return with_layout(true, std::mem_fn(&Layout::finite), state);
    }
    [[nodiscard]] bool breaks(const State& a, const State& b) const {
        return with_layout(false, std::mem_fn(&Layout::breaks), a, b);
    }
    [[nodiscard]] bool cuts(const State& a, const State& b) const {
        return breaks(a, b) || !with_layout(true, std::mem_fn(&Layout::same_parent), a, b);
    }
    /// A layout has no parts that are cut by themselves.
    void copy_cut(State&, const State&, const State&, const State&) const {}
    [[nodiscard]] bool same(const State& a, const State& b) const {
        return with_layout(true, std::mem_fn(&Layout::same), a, b);
    }
    /// The layout of this state declares a velocity.
    [[nodiscard]] bool moves_in(const State& state) const {
        return state.pool() != nullptr && state.pool()->layout().moves();
    }
    template <class T>
    [[nodiscard]] constexpr detail::Census census() const {
        return {};
    }
    /// In place of `census`. Bridging needs it before any state is at hand, so it comes from the handle's memory.
    [[nodiscard]] detail::Census census_in(const std::pmr::memory_resource& memory) const {
        detail::Census census{.cubic = layout_in(memory).hermite()};
        for (const Field& field : layout_in(memory).fields())
            if (field.is_guessed()) census.quads += (field.value.count + 3) / 4;
        return census;
    }
    /// Likewise, in place of `has_parent`.
    [[nodiscard]] bool has_parent_in(const std::pmr::memory_resource& memory) const {
        return layout_in(memory).has_parent();
    }
    template <class Visit>
    LEGATO_NOINLINE void for_each_guessed(State& out, const State& a, const State& b, detail::FieldPlace place,
                                          const Visit& visit) const {
        const auto show = [&](const Layout& layout, auto... bytes) {
            for (const Field& field : layout.fields())
                if (field.is_guessed()) place.quad += show_guessed(field, bytes..., place.quad, visit);
        };
        change_with_layout(show, out, a, b);
    }
    [[nodiscard]] constexpr detail::NoParent parent_rule() const { return {}; }
};

/// A SmallState has no parent, so its scene does none of the work for riders.
constexpr LayoutRule<SmallState> legato_rules(const SmallState*) { return {}; }

/// Many classes hold a State, and would each compile the long operations again if those could be inlined.
struct StateRule : LayoutRule<State> {
    static constexpr detail::Rank has_parent = detail::named;

    LEGATO_NOINLINE void mix(State& out, const State& a, const State& b, const detail::Between& at) const;
    [[nodiscard]] LEGATO_NOINLINE bool finite(const State& state) const;
    [[nodiscard]] constexpr StateParents parent_rule() const { return {}; }
};

constexpr StateRule legato_rules(const State*) { return {}; }

} // namespace legato::c
