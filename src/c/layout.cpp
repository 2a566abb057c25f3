// From the game's description to a Layout.

#include "layout.hpp"

#include <legato/core/rules.hpp>

#include <array>

namespace legato::c {
namespace {

constexpr std::uint32_t known_flags = LEGATO_MEASURED | LEGATO_RELATIVE | LEGATO_UNGUESSED;
constexpr std::size_t most_fields = 1024;

bool is_type(legato_type type) { return type >= LEGATO_FLOAT && type <= LEGATO_UINT64; }
bool is_real(legato_type type) { return type == LEGATO_FLOAT || type == LEGATO_DOUBLE; }
bool is_quaternion(const legato_field& field) {
    return field.rule == LEGATO_ROTATION || field.rule == LEGATO_ROTATION_WXYZ;
}
bool has_blend(const legato_field& field) { return field.rule >= LEGATO_LINEAR && field.rule <= LEGATO_ROTATION_WXYZ; }
bool is_turn(const legato_field& field) { return is_quaternion(field) || field.rule == LEGATO_ANGLE; }

std::uint32_t width_of(legato_type type) {
    return with_type(type, [](auto number) { return static_cast<std::uint32_t>(sizeof number); });
}
std::uint32_t count_of(const legato_field& field) {
    return field.count > 0 ? field.count : is_quaternion(field) ? 4 : 1;
}

Numbers value_of(const legato_field& field) {
    return {field.type, static_cast<std::uint32_t>(field.offset), count_of(field), width_of(field.type)};
}
Numbers velocity_of(const legato_field& field) {
    if (field.velocity_type == 0) return {};
    return {field.velocity_type, static_cast<std::uint32_t>(field.velocity_offset),
            is_quaternion(field) ? 3 : count_of(field), width_of(field.velocity_type)};
}

bool overlap(const Numbers& a, const Numbers& b) {
    return a.offset < b.offset + b.size() && b.offset < a.offset + a.size();
}
bool lies_within(std::size_t offset, const Numbers& numbers, std::size_t size) {
    return offset <= size && numbers.count <= (size - offset) / numbers.width;
}
bool is_amount(double value) { return detail::within(value) && value >= 0; }

/// What is wrong with a field by itself, or null.
const char* fault_of(const legato_field& field, std::size_t size) {
    if (!is_type(field.type)) return "type is not a legato_type, such as LEGATO_FLOAT";
    if (field.rule < LEGATO_STEP || field.rule > LEGATO_PARENT) return "rule is not a legato_rule";
    if ((field.flags & ~known_flags) != 0) return "flags has an unknown bit";
    if (!is_unused(field.reserved)) return "reserved is not zero";
    if (!lies_within(field.offset, value_of(field), size))
        return "its offset and count reach past the end of the struct";
    if (is_quaternion(field) && (!is_real(field.type) || count_of(field) != 4))
        return "a rotation is four floats or doubles. For one angle use LEGATO_ANGLE";
    if (field.rule >= LEGATO_TELEPORT_COUNTER && is_real(field.type))
        return "a teleport counter or a parent must be an integer";
    if (field.rule == LEGATO_PARENT && count_of(field) != 1) return "a parent is one integer";
    if (field.rule >= LEGATO_TELEPORT_COUNTER && (field.flags != 0 || field.teleport_distance != 0))
        return "a teleport counter or a parent takes no flags and no teleport_distance";
    if (!is_amount(field.period)) return "period is negative or not finite";
    if (field.period != 0 && field.rule != LEGATO_ANGLE && field.rule != LEGATO_CYCLIC)
        return "only LEGATO_ANGLE and LEGATO_CYCLIC have a period";
    if (field.period == 0 && field.rule == LEGATO_CYCLIC && !is_real(field.type))
        return "an integer phase needs a period";
    if (field.period == 0 && field.rule == LEGATO_ANGLE && !is_real(field.type))
        return "an integer angle needs a period: the number of units in a full turn, such as 65536";
    if (!is_amount(field.teleport_distance)) return "teleport_distance is negative or not finite";
    if (!detail::within(field.velocity_scale)) return "velocity_scale is not finite";
    if (field.velocity_type == 0)
        return field.velocity_offset == 0 && field.velocity_scale == 0 ? nullptr : "its velocity has no velocity_type";
    if (!is_type(field.velocity_type)) return "velocity_type is not a legato_type";
    if (!has_blend(field)) return "only a field that blends can have a velocity. Give it a rule such as LEGATO_LINEAR";
    if (!lies_within(field.velocity_offset, velocity_of(field), size))
        return "its velocity reaches past the end of the struct";
    return overlap(value_of(field), velocity_of(field)) ? "it overlaps its own velocity" : nullptr;
}

/// What keeps two sound fields from being in one layout, or null.
const char* conflict_of(const legato_field& a, const legato_field& b) {
    const auto misfits = [](const legato_field& mover, const legato_field& other) {
        return overlap(velocity_of(mover), value_of(other)) && velocity_of(mover) != value_of(other);
    };
    if (overlap(value_of(a), value_of(b))) return "they overlap";
    if (misfits(a, b) || misfits(b, a)) return "one overlaps the velocity of the other, with another type or count";
    if (overlap(velocity_of(a), velocity_of(b)) && velocity_of(a) != velocity_of(b))
        return "their velocities overlap, but are not the same numbers";
    if ((a.flags & b.flags & LEGATO_MEASURED) != 0) return "both are LEGATO_MEASURED";
    if (a.rule == LEGATO_PARENT && b.rule == LEGATO_PARENT) return "both are parents";
    if ((a.flags & b.flags & LEGATO_RELATIVE) != 0 && is_turn(a) == is_turn(b))
        return "both are LEGATO_RELATIVE, but they are not one position and one rotation";
    return nullptr;
}

bool check_parent(Check& check, std::span<const legato_field> fields) {
    const legato_field *parent = nullptr, *position = nullptr, *turn = nullptr;
    for (const legato_field& field : fields) {
        if (field.rule == LEGATO_PARENT) parent = &field;
        if ((field.flags & LEGATO_RELATIVE) != 0) (is_turn(field) ? turn : position) = &field;
    }
    if (parent == nullptr)
        return check.that(position == nullptr && turn == nullptr, "state: LEGATO_RELATIVE needs a LEGATO_PARENT field");
    if (position == nullptr) return check.that(false, "state: LEGATO_PARENT needs a position that is LEGATO_RELATIVE");

    const bool holds_none = with_type(parent->type, [&]<class T>(T) {
        return static_cast<legato_id>(static_cast<T>(parent->no_parent)) == parent->no_parent;
    });
    check.that(holds_none, "state: no_parent does not fit the type of the parent field");
    if (turn == nullptr) return check.passed();
    if (is_quaternion(*turn))
        return check.that(count_of(*position) == 3, "state: a relative quaternion needs a position of 3 numbers");
    return check.that(count_of(*position) == 2 && count_of(*turn) == 1 && is_real(turn->type) && turn->period == 0,
                      "state: a relative angle is one float or double in radians, and needs a position of 2 numbers");
}

Field compile(const legato_field& given) {
    using enum Field::Kind;
    constexpr std::array kinds{step, newer, linear, periodic, periodic, periodic, rotation, rotation, counter, parent};
    Field field{.kind = kinds[static_cast<std::size_t>(given.rule)],
                .w_first = given.rule == LEGATO_ROTATION_WXYZ,
                .flags = given.flags,
                .value = value_of(given),
                .velocity = velocity_of(given),
                .scale = given.velocity_scale != 0 ? given.velocity_scale : 1,
                .teleport_distance = given.teleport_distance};
    if (given.rule == LEGATO_ANGLE) field.periodic = given.period > 0 ? angle(given.period) : angle();
    if (given.rule == LEGATO_ANGLE_DEGREES) field.periodic = angle_degrees();
    if (given.rule == LEGATO_CYCLIC) field.periodic = given.period > 0 ? cyclic(given.period) : cyclic();
    return field;
}

} // namespace

bool Layout::check(Check& check, const legato_layout& layout) noexcept {
    check.reserved(layout.reserved, "state");
    check.size(layout.size, "state.size");
    check.count(layout.field_count, "state.field_count", 0, most_fields);
    if (layout.field_count > 0) check.given(layout.fields, "state.fields");
    check.that(layout.field_count > 0 || layout.fields == nullptr,
               "state.fields is set, but field_count is 0. LEGATO_LAYOUT needs an array, and not a pointer");
    if (!check.passed()) return false;

    const std::span fields{layout.fields, layout.field_count};
    for (unsigned i = 0; i < fields.size(); ++i) {
        if (const char* fault = fault_of(fields[i], layout.size))
            return check.that(false, "state.fields[%u]: %s", i, fault);
        for (unsigned earlier = 0; earlier < i; ++earlier)
            if (const char* conflict = conflict_of(fields[earlier], fields[i]))
                return check.that(false, "state.fields[%u] and [%u]: %s", earlier, i, conflict);
    }
    return check.that(has_velocity(check, layout) || !layout.hermite, "state.hermite needs a field with a velocity") &&
           check_parent(check, fields);
}

bool Layout::is_measured(const Check& check, const legato_layout& layout) noexcept {
    return check.passed() &&
           std::ranges::any_of(std::span{layout.fields, layout.field_count},
                               [](const legato_field& f) { return (f.flags & LEGATO_MEASURED) != 0; });
}

bool Layout::has_velocity(const Check& check, const legato_layout& layout) noexcept {
    return check.passed() && std::ranges::any_of(std::span{layout.fields, layout.field_count},
                                                 [](const legato_field& f) { return f.velocity_type != 0; });
}

Layout::Layout(const legato_layout& layout, std::pmr::memory_resource* memory)
    : fields_{memory}, movers_{memory}, vectors_{memory}, quaternions_{memory}, others_{memory}, all_{memory},
      other_reals_{memory}, teleporters_{memory}, hermite_{layout.hermite} {
    fields_.reserve(layout.field_count); // So that the pointers below stay good.
    for (const legato_field& given : std::span{layout.fields, layout.field_count}) {
        const Field& field = fields_.emplace_back(compile(given));
        if ((field.flags & LEGATO_MEASURED) != 0) measured_ = &field;
        if ((field.flags & LEGATO_RELATIVE) != 0) (is_turn(given) ? turn_ : position_) = &field;
        if (field.kind == Field::Kind::parent) {
            parent_ = &field;
            no_parent_ = static_cast<std::uint64_t>(given.no_parent) & (UINT64_MAX >> (64 - 8 * field.value.width));
        }
        if (field.kind == Field::Kind::counter || field.teleport_distance > 0) teleporters_.push_back(&field);
    }

    for (const Field& field : fields_) sort_by_speed(field);
    blends_every_byte_ = !hermite_ && 12 * vectors_.size() + 16 * quaternions_.size() == layout.size;
    for (Field& field : fields_)
        for (const Field& other : fields_)
            if (other.moves() && field.velocity == other.value) field.acceleration = &other;
    for (const bool velocities : {false, true})
        for (const Field& field : fields_)
            if (field.moves() &&
                (std::ranges::find(fields_, &field, &Field::acceleration) != fields_.end()) == velocities)
                movers_.push_back(&field);
}

void Layout::sort_by_speed(const Field& field) {
    const auto is_vector = [](const Numbers& numbers) { return numbers.type == LEGATO_FLOAT && numbers.count == 3; };
    const auto add_vector = [this](const Numbers& numbers) {
        if (std::ranges::find(vectors_, numbers.offset) == vectors_.end()) vectors_.push_back(numbers.offset);
    };
    // A velocity that is also listed with another rule is written twice, and then the order of the list decides.
    const bool plain_velocity = is_vector(field.velocity) && std::ranges::none_of(fields_, [&](const Field& other) {
                                    return other.value == field.velocity && other.kind != Field::Kind::linear;
                                });
    const bool vector = field.kind == Field::Kind::linear && is_vector(field.value);
    const bool quaternion = field.kind == Field::Kind::rotation && field.value.type == LEGATO_FLOAT;

    all_.push_back(&field);
    if (!(vector || quaternion) || (field.moves() && !plain_velocity)) {
        if (is_real(field.value.type) || is_real(field.velocity.type)) other_reals_.push_back(&field);
        return others_.push_back(&field);
    }
    vector ? add_vector(field.value) : quaternions_.push_back(field.value.offset);
    if (field.moves()) add_vector(field.velocity);
}

bool Layout::matches(const Layout& other) const noexcept {
    return no_parent_ == other.no_parent_ &&
           std::ranges::equal(fields_, other.fields_, [](const Field& a, const Field& b) {
               return a.kind == b.kind && a.flags == b.flags && a.value == b.value && a.velocity == b.velocity;
           });
}

} // namespace legato::c

legato_layout legato_make_layout(size_t size, const legato_field* fields, size_t field_count) {
    return {.size = size, .fields = fields, .field_count = field_count};
}

legato_field legato_make_field(size_t offset, legato_type type, uint32_t count, legato_rule rule) {
    return {.offset = offset, .type = type, .count = count, .rule = rule};
}
