#pragma once

// glm's vectors and quaternions, of any precision and qualifier, as fields and as whole states.
// Include it wherever such a state is used. It takes the game's own glm.

#include <legato/core/rules.hpp>

#include <glm/gtc/quaternion.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

namespace legato {

/// glm's vectors, of any length and type of number.
template <glm::length_t Length, std::floating_point Number, glm::qualifier Qualifier>
struct Components<glm::vec<Length, Number, Qualifier>> {
    using Vector = glm::vec<Length, Number, Qualifier>;                   ///< glm's type.
    using Numbers = std::array<Number, static_cast<std::size_t>(Length)>; ///< Its components, in order.

    /// Reads the components.
    static constexpr Numbers get(const Vector& v) noexcept {
        if constexpr (Length == 1)
            return {v.x};
        else if constexpr (Length == 2)
            return {v.x, v.y};
        else if constexpr (Length == 3)
            return {v.x, v.y, v.z};
        else
            return {v.x, v.y, v.z, v.w};
    }
    /// Writes the components.
    static constexpr void set(Vector& v, const Numbers& numbers) noexcept {
        v = [&]<std::size_t... I>(std::index_sequence<I...>) {
            return Vector(numbers[I]...);
        }(std::make_index_sequence<std::tuple_size_v<Numbers>>{});
    }
};

/// By name, since glm can be set to store and to construct a quaternion in either order.
template <std::floating_point Number, glm::qualifier Qualifier>
struct Components<glm::qua<Number, Qualifier>> {
    static constexpr bool is_rotation = true; ///< So it needs no rule to be blended as one.

    /// With the scalar last, however glm stores it.
    static constexpr std::array<Number, 4> get(const glm::qua<Number, Qualifier>& q) noexcept {
        return {q.x, q.y, q.z, q.w};
    }
    /// From numbers with the scalar last.
    static constexpr void set(glm::qua<Number, Qualifier>& q, const std::array<Number, 4>& numbers) noexcept {
        q.x = numbers[0];
        q.y = numbers[1];
        q.z = numbers[2];
        q.w = numbers[3];
    }
};

} // namespace legato
