#pragma once

// A legato_layout, checked and made ready to run. Each operation walks the fields, and hands their numbers to the
// same rules for values that C++ uses.

#include "handle.hpp"

#include <legato/core/detail/rules/value_rules.hpp>

#include <cstring>
#include <vector>

namespace legato::c {

using Bytes = std::byte*;
using ConstBytes = const std::byte*;

/// A field may lie at any offset, as in a packed struct.
template <class T>
T load(ConstBytes from) noexcept {
    T value;
    std::memcpy(static_cast<void*>(&value), from, sizeof value);
    return value;
}
template <class T>
void store(Bytes to, const T& value) noexcept {
    std::memcpy(to, static_cast<const void*>(&value), sizeof value);
}

/// Calls `use(T{})` with the type that `type` names.
template <class Use>
decltype(auto) with_type(legato_type type, Use use) {
    switch (type) {
    case LEGATO_FLOAT: return use(float{});
    case LEGATO_DOUBLE: return use(double{});
    case LEGATO_INT8: return use(std::int8_t{});
    case LEGATO_UINT8: return use(std::uint8_t{});
    case LEGATO_INT16: return use(std::int16_t{});
    case LEGATO_UINT16: return use(std::uint16_t{});
    case LEGATO_INT32: return use(std::int32_t{});
    case LEGATO_UINT32: return use(std::uint32_t{});
    case LEGATO_INT64: return use(std::int64_t{});
    default: return use(std::uint64_t{});
    }
}

/// An integer of any type, as an id.
inline legato_id load_id(legato_type type, ConstBytes from) noexcept {
    return with_type(type, [from]<class T>(T) { return static_cast<legato_id>(load<T>(from)); });
}

/// Numbers of one type in a row.
struct Numbers {
    legato_type type = 0;
    std::uint32_t offset = 0, count = 0, width = 0;

    [[nodiscard]] std::uint32_t at(std::size_t index) const noexcept {
        return offset + static_cast<std::uint32_t>(index) * width;
    }
    [[nodiscard]] std::uint32_t size() const noexcept { return count * width; }
    /// The bits of the first number, to compare them.
    [[nodiscard]] std::uint64_t bits(ConstBytes state) const noexcept {
        if (width == 4) return load<std::uint32_t>(state + offset);
        if (width == 1) return load<std::uint8_t>(state + offset);
        return width == 2 ? load<std::uint16_t>(state + offset) : load<std::uint64_t>(state + offset);
    }
    friend bool operator==(const Numbers&, const Numbers&) = default;
};

/// One blend to do. Where no field blends, `out` must already hold what `a` does.
struct Blend {
    Bytes out;
    ConstBytes a, b;
    double t;
    legato_duration span; ///< Zero unless a Hermite curve may be used.

    static Blend of(Bytes out, ConstBytes a, ConstBytes b, const detail::Between& at) noexcept {
        return {out, a, b, at.t, at.at_rest ? 0 : at.span.count()};
    }
    [[nodiscard]] detail::Between at() const noexcept { return {.t = t, .span = Duration{span}}; }
};

struct Field {
    enum class Kind : std::uint8_t { step, newer, linear, periodic, rotation, counter, parent };

    Kind kind = Kind::step;
    bool w_first = false;
    std::uint32_t flags = 0;
    Numbers value, velocity; ///< The velocity's count is 0 if there is none.
    double scale = 1;
    double teleport_distance = 0;
    detail::Periodic periodic{};
    const Field* acceleration = nullptr; ///< The field that is this one's velocity, if that has a velocity too.

    [[nodiscard]] bool blends() const noexcept { return kind >= Kind::linear && kind <= Kind::rotation; }
    [[nodiscard]] bool moves() const noexcept { return velocity.count > 0; }
    /// Number `index` of the velocity, in the field's units per second.
    [[nodiscard]] double rate(ConstBytes state, std::size_t index) const noexcept;

    [[nodiscard]] bool is_guessed() const noexcept { return blends() && (flags & LEGATO_UNGUESSED) == 0; }

    // Bridging takes up to four numbers at a time, from number `first` on. Lanes past the last number are zero.
    using Lanes = std::array<double, 4>;
    [[nodiscard]] LEGATO_NOINLINE Lanes rates(ConstBytes state, std::size_t first) const noexcept;
    [[nodiscard]] LEGATO_NOINLINE Lanes gaps(ConstBytes from, ConstBytes to, std::size_t first) const noexcept;
    LEGATO_NOINLINE void add(Bytes state, std::size_t first, const Lanes& offsets) const noexcept;

    /// A quaternion, in the order x, y, z, w.
    template <class T>
    [[nodiscard]] detail::Q<T> load_quaternion(ConstBytes state) const noexcept {
        const auto q = load<detail::Q<T>>(state + value.offset);
        return w_first ? detail::Q<T>{q[1], q[2], q[3], q[0]} : q;
    }
    template <class T>
    void store_quaternion(Bytes state, const detail::Q<T>& q) const noexcept {
        store(state + value.offset, w_first ? detail::Q<T>{q[3], q[0], q[1], q[2]} : q);
    }
};

/// The operations mean what they do in core/detail/rules/rule.hpp. The stores inline all that they can reach, so the
/// long ones forbid that, or a build as one file would compile them many times over.
class Layout {
public:
    /// Tells what is wrong with the member `state` of some options.
    static bool check(Check& check, const legato_layout& layout) noexcept;
    /// Some field has the flag LEGATO_MEASURED. False if the check has failed.
    static bool is_measured(const Check& check, const legato_layout& layout) noexcept;
    /// Some field has a velocity. False if the check has failed.
    static bool has_velocity(const Check& check, const legato_layout& layout) noexcept;

    /// `layout` must have passed the check.
    Layout(const legato_layout& layout, std::pmr::memory_resource* memory);
    Layout(const Layout&) = delete;
    Layout& operator=(const Layout&) = delete;

    [[nodiscard]] std::span<const Field> fields() const noexcept { return fields_; }
    [[nodiscard]] bool measures() const noexcept { return measured_ != nullptr; }
    [[nodiscard]] bool moves() const noexcept { return !movers_.empty(); }
    [[nodiscard]] bool has_parent() const noexcept { return parent_ != nullptr; }
    [[nodiscard]] bool hermite() const noexcept { return hermite_; }
    [[nodiscard]] bool blends_every_byte() const noexcept { return blends_every_byte_; }

    /// The two describe the same struct in the same way.
    [[nodiscard]] bool matches(const Layout& other) const noexcept;

    /// Does each field for all the blends in turn, so that it is dispatched once. The classes that C wraps blend only
    /// between two states, so each `t` is from 0 to 1.
    LEGATO_NOINLINE void mix(std::span<const Blend> blends) const noexcept;
    LEGATO_NOINLINE void extrapolate(Bytes state, double seconds) const noexcept;
    LEGATO_NOINLINE void shift(Bytes state, ConstBytes from, ConstBytes to, double share) const noexcept;
    [[nodiscard]] LEGATO_NOINLINE double distance(ConstBytes a, ConstBytes b) const noexcept;
    [[nodiscard]] bool finite(ConstBytes state) const noexcept {
        bool fine = other_reals_.empty() || others_are_finite(state);
        for (const std::size_t offset : vectors_) fine &= detail::Linear{}.finite(load_floats<3>(state + offset));
        for (const std::size_t offset : quaternions_) fine &= detail::Rotation{}.finite(load_floats<4>(state + offset));
        return fine;
    }
    [[nodiscard]] bool breaks(ConstBytes a, ConstBytes b) const noexcept {
        return !teleporters_.empty() && teleports(a, b);
    }
    [[nodiscard]] LEGATO_NOINLINE bool same(ConstBytes a, ConstBytes b) const noexcept;

    // Those of the parent rule.
    [[nodiscard]] LEGATO_NOINLINE legato_id parent(ConstBytes state) const noexcept;
    [[nodiscard]] bool rides(ConstBytes state) const noexcept {
        return has_parent() && parent_->value.bits(state) != no_parent_;
    }
    [[nodiscard]] bool same_parent(ConstBytes a, ConstBytes b) const noexcept {
        return !has_parent() || parent_->value.bits(a) == parent_->value.bits(b);
    }
    LEGATO_NOINLINE void to_world(Bytes child, ConstBytes frame) const noexcept;
    LEGATO_NOINLINE void to_local(Bytes child, ConstBytes frame) const noexcept;
    LEGATO_NOINLINE void copy_pose(Bytes to, ConstBytes from) const noexcept;

private:
    /// One float at a time, which keeps them in registers. A copy of the whole array would go through the stack.
    template <std::size_t N>
    static std::array<float, N> load_floats(ConstBytes from) noexcept {
        return detail::generate<float, N>([from](std::size_t i) { return load<float>(from + i * sizeof(float)); });
    }

    template <std::size_t N, class Mix>
    static void mix_floats(std::span<const std::size_t> offsets, std::span<const Blend> blends, Mix mix) noexcept;

    void sort_by_speed(const Field& field);
    LEGATO_NOINLINE void mix_fields(std::span<const Field* const> fields, std::span<const Blend> blends) const noexcept;
    LEGATO_NOINLINE bool others_are_finite(ConstBytes state) const noexcept;
    [[nodiscard]] LEGATO_NOINLINE bool teleports(ConstBytes a, ConstBytes b) const noexcept;
    template <class Move>
    void move_pose(Bytes child, ConstBytes frame, Move move) const noexcept;

    std::pmr::vector<Field> fields_;
    std::pmr::vector<const Field*> movers_; ///< Positions come before the velocities that they read.
    // Most of a frame's work is on vectors and quaternions of floats. They are kept as offsets, and need no dispatch.
    std::pmr::vector<std::size_t> vectors_, quaternions_;
    std::pmr::vector<const Field*> others_, all_;
    std::pmr::vector<const Field*> other_reals_; ///< Those of `others_` that could hold a NaN.
    std::pmr::vector<const Field*> teleporters_;
    const Field *measured_ = nullptr, *parent_ = nullptr, *position_ = nullptr, *turn_ = nullptr;
    std::uint64_t no_parent_ = 0; ///< As `Numbers::bits` gives it.
    bool hermite_ = false, blends_every_byte_ = false;
};

} // namespace legato::c
