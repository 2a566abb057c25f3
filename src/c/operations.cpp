// What a Layout does to states. There is no arithmetic here: that is all in the rules for values.

#include "layout.hpp"

#include <legato/core/detail/rules/parent_rule.hpp>

namespace legato::c {
namespace {

using Kind = Field::Kind;

/// A value that a rule takes by itself: one number of a field, or a whole quaternion.
template <class V>
struct Part {
    const Field& field;
    std::size_t index;

    static constexpr bool is_quaternion = !std::is_arithmetic_v<V>;

    [[nodiscard]] V in(ConstBytes state) const noexcept {
        if constexpr (is_quaternion)
            return field.load_quaternion<detail::Scalar<V>>(state);
        else
            return load<V>(state + field.value.at(index));
    }
    /// Calls `change(V&)` on the value in `state`.
    template <class Change>
    void edit(Bytes state, Change change) const noexcept {
        V value = in(state);
        change(value);
        if constexpr (is_quaternion)
            field.store_quaternion(state, value);
        else
            store(state + field.value.at(index), value);
    }
    /// Its share of the velocity of `mover`.
    [[nodiscard]] auto rates(const Field& mover, ConstBytes state) const noexcept {
        return detail::generate<double, is_quaternion ? 3 : 1>(
            [&](std::size_t i) { return mover.rate(state, index + i); });
    }
};

/// Calls `visit(rule, part)` for each part of a field. One that does not blend is taken as linear, to be measured.
template <class Visit>
void for_each_part(const Field& field, Visit visit) {
    if (field.kind == Kind::rotation) {
        if (field.value.type == LEGATO_FLOAT) return visit(detail::Rotation{}, Part<detail::Q<float>>{field, 0});
        return visit(detail::Rotation{}, Part<detail::Q<double>>{field, 0});
    }
    with_type(field.value.type, [&]<class T>(T) {
        for (std::size_t i = 0; i < field.value.count; ++i) {
            if (field.kind == Kind::periodic)
                visit(field.periodic, Part<T>{field, i});
            else
                visit(detail::Linear{}, Part<T>{field, i});
        }
    });
}

bool equal_bytes(const Numbers& numbers, ConstBytes a, ConstBytes b) {
    if (numbers.count == 1) return numbers.bits(a) == numbers.bits(b);
    return std::memcmp(a + numbers.offset, b + numbers.offset, numbers.size()) == 0;
}

void copy_bytes(const Numbers& numbers, Bytes to, ConstBytes from) {
    std::memmove(to + numbers.offset, from + numbers.offset, numbers.size());
}

double load_number(const Numbers& numbers, ConstBytes state, std::size_t index) {
    return with_type(numbers.type, [&]<class T>(T) { return static_cast<double>(load<T>(state + numbers.at(index))); });
}

void mix_velocity(const Numbers& velocity, std::span<const Blend> blends) {
    with_type(velocity.type, [&]<class T>(T mixed) {
        for (std::size_t i = 0; i < velocity.count; ++i) {
            for (const std::size_t offset = velocity.at(i); const Blend& blend : blends) {
                detail::Linear{}.mix(mixed, load<T>(blend.a + offset), load<T>(blend.b + offset), blend.at());
                store(blend.out + offset, mixed);
            }
        }
    });
}

void mix_field(const Field& field, std::span<const Blend> blends, bool hermite) {
    if (field.kind == Kind::newer) {
        for (const Blend& blend : blends) {
            ConstBytes chosen = nullptr;
            detail::StepToNewer{}.mix(chosen, blend.a, blend.b, blend.at());
            copy_bytes(field.value, blend.out, chosen);
        }
    } else if (field.blends()) {
        for_each_part(field, [&, cubic = hermite && field.moves()](const auto rule, auto part) {
            for (const Blend& blend : blends) {
                const ConstBytes a = blend.a, b = blend.b;
                part.edit(blend.out, [&](auto& value) {
                    if (cubic && blend.span > 0)
                        rule.cubic(value, part.in(a), part.rates(field, a), part.in(b), part.rates(field, b),
                                   blend.at());
                    else
                        rule.mix(value, part.in(a), part.in(b), blend.at());
                });
            }
        });
    }
}

double distance_on(const Field& field, ConstBytes a, ConstBytes b) {
    double sum = 0;
    for_each_part(field, [&](const auto& rule, auto part) {
        const double apart = rule.distance(part.in(a), part.in(b));
        sum += apart * apart;
    });
    return std::sqrt(sum);
}

bool finite_numbers(const Numbers& numbers, ConstBytes state) {
    bool fine = true;
    for (std::size_t i = 0; i < numbers.count; ++i) {
        if (numbers.type == LEGATO_FLOAT) fine &= detail::within(load<float>(state + numbers.at(i)));
        if (numbers.type == LEGATO_DOUBLE) fine &= detail::within(load<double>(state + numbers.at(i)));
    }
    return fine;
}

} // namespace

double Field::rate(ConstBytes state, std::size_t index) const noexcept {
    return load_number(velocity, state, index) * scale;
}

Field::Lanes Field::rates(ConstBytes state, std::size_t first) const noexcept {
    return detail::generate<double, 4>(
        [&](std::size_t i) { return first + i < velocity.count ? rate(state, first + i) : 0; });
}

Field::Lanes Field::gaps(ConstBytes from, ConstBytes to, std::size_t first) const noexcept {
    Lanes lanes{};
    with_type(value.type, [&]<class T>(T) {
        for (std::size_t i = first; i < value.count && i - first < lanes.size(); ++i)
            lanes[i - first] = detail::gap_between(load<T>(from + value.at(i)), load<T>(to + value.at(i)));
    });
    return lanes;
}

void Field::add(Bytes state, std::size_t first, const Lanes& offsets) const noexcept {
    with_type(value.type, [&]<class T>(T) {
        for (std::size_t i = first; i < value.count && i - first < offsets.size(); ++i) {
            Part<T>{*this, i}.edit(state, [&, offset = offsets[i - first]](T& number) {
                kind == Kind::periodic ? periodic.displace(number, offset, 1)
                                       : detail::Linear{}.displace(number, offset, 1);
            });
        }
    });
}

template <std::size_t N, class Mix>
void Layout::mix_floats(std::span<const std::size_t> offsets, std::span<const Blend> blends, Mix mix) noexcept {
    for (const std::size_t offset : offsets) {
        for (const Blend& blend : blends) {
            const Bytes out = blend.out + offset;
            const std::array<float, N> mixed =
                mix(load_floats<N>(blend.a + offset), load_floats<N>(blend.b + offset), blend.t);
            for (std::size_t i = 0; i < N; ++i) store(out + i * sizeof(float), mixed[i]);
        }
    }
}

void Layout::mix_fields(std::span<const Field* const> fields, std::span<const Blend> blends) const noexcept {
    for (const Field* field : fields) {
        mix_field(*field, blends, hermite_);
        if (field->moves()) mix_velocity(field->velocity, blends);
    }
}

LEGATO_FLATTEN void Layout::mix(std::span<const Blend> blends) const noexcept {
    if (hermite_) return mix_fields(all_, blends);
    mix_floats<3>(vectors_, blends,
                  [](auto p, const auto& q, double t) { return detail::Linear{}.mix(p, p, q, {.t = t}), p; });
    // Slerp treats the four numbers alike, so w may be first or last.
    mix_floats<4>(quaternions_, blends,
                  [](const auto& p, const auto& q, double t) { return detail::slerp(p, q, static_cast<float>(t)); });
    if (!others_.empty()) mix_fields(others_, blends);
}

void Layout::extrapolate(Bytes state, double seconds) const noexcept {
    for (const Field* field : movers_) {
        for_each_part(*field, [&](const auto& rule, auto part) {
            auto rates = part.rates(*field, state);
            if (field->acceleration != nullptr)
                rates = detail::mean_rates(rates, part.rates(*field->acceleration, state), field->scale, seconds);
            part.edit(state, [&](auto& value) { rule.displace(value, rates, seconds); });
        });
    }
}

void Layout::shift(Bytes state, ConstBytes from, ConstBytes to, double share) const noexcept {
    for (const Field& field : fields_) {
        if (!field.blends()) continue;
        for_each_part(field, [&](const auto& rule, auto part) {
            part.edit(state, [&](auto& value) { rule.shift(value, part.in(from), part.in(to), share); });
        });
    }
}

double Layout::distance(ConstBytes a, ConstBytes b) const noexcept {
    return measures() ? distance_on(*measured_, a, b) : 0;
}

bool Layout::others_are_finite(ConstBytes state) const noexcept {
    return std::ranges::all_of(other_reals_, [state](const Field* field) {
        bool fine = finite_numbers(field->value, state) && finite_numbers(field->velocity, state);
        if (field->kind == Kind::rotation)
            for_each_part(*field, [&](const auto& rule, auto part) { fine &= rule.finite(part.in(state)); });
        return fine;
    });
}

bool Layout::teleports(ConstBytes a, ConstBytes b) const noexcept {
    return std::ranges::any_of(teleporters_, [&](const Field* field) {
        if (field->kind == Kind::counter) return !equal_bytes(field->value, a, b);
        return distance_on(*field, a, b) > field->teleport_distance;
    });
}

bool Layout::same(ConstBytes a, ConstBytes b) const noexcept {
    bool equal = true;
    for (const Field& field : fields_)
        if (equal && field.blends() && !equal_bytes(field.value, a, b)) // Other bytes may still be equal, as -0 and 0.
            for_each_part(field, [&](const auto& rule, auto part) { equal &= rule.same(part.in(a), part.in(b)); });
    return equal;
}

legato_id Layout::parent(ConstBytes state) const noexcept {
    return load_id(parent_->value.type, state + parent_->value.offset);
}

/// Calls `move` as the parent rule does: with the child's position and rotation, and then the frame's. The rotation
/// goes through doubles, which is what the parent rule computes in.
template <class Move>
void Layout::move_pose(Bytes child, ConstBytes frame, Move move) const noexcept {
    const auto move_position = [&]<std::size_t Count>(std::size_t first, auto& turn, const auto& frame_turn) {
        with_type(position_->value.type, [&]<class T>(T) {
            const std::uint32_t offset = position_->value.at(first);
            auto position = load<std::array<T, Count>>(child + offset);
            move(position, turn, load<std::array<T, Count>>(frame + offset), frame_turn);
            store(child + offset, position);
        });
    };
    if (turn_ == nullptr) {
        detail::Unturned unturned;
        for (std::size_t i = 0; i < position_->value.count; ++i)
            move_position.template operator()<1>(i, unturned, unturned);
        return;
    }
    const auto move_turned = [&]<class V>(Part<V> part) {
        part.edit(child, [&](V& value) {
            auto turn = detail::numbers_as<double>(value);
            move_position.template operator()<Part<V>::is_quaternion ? 3 : 2>(
                0, turn, detail::numbers_as<double>(part.in(frame)));
            detail::assign(value, [&turn](std::size_t i) { return turn[i]; });
        });
    };
    const bool single = turn_->value.type == LEGATO_FLOAT;
    if (turn_->kind == Kind::rotation)
        single ? move_turned(Part<detail::Q<float>>{*turn_, 0}) : move_turned(Part<detail::Q<double>>{*turn_, 0});
    else
        single ? move_turned(Part<float>{*turn_, 0}) : move_turned(Part<double>{*turn_, 0});
}

void Layout::to_world(Bytes child, ConstBytes frame) const noexcept {
    move_pose(child, frame, [](auto&&... parts) { detail::leave_frame(parts...); });
}

void Layout::to_local(Bytes child, ConstBytes frame) const noexcept {
    move_pose(child, frame, [](auto&&... parts) { detail::enter_frame(parts...); });
}

void Layout::copy_pose(Bytes to, ConstBytes from) const noexcept {
    for (const Field* field : {position_, turn_})
        if (field != nullptr) copy_bytes(field->value, to, from);
}

} // namespace legato::c
