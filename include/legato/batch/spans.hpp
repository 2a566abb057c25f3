#pragma once

// Views of the game's own arrays. Like std::span they own nothing, and are made where they are passed.

#include <legato/core/assert.hpp>
#include <legato/core/components.hpp>
#include <legato/core/pose.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <ranges>
#include <span>
#include <type_traits>
#include <utility>

namespace legato {

/// Where a quaternion keeps its scalar in memory.
enum class QuatOrder : std::uint8_t {
    xyzw, ///< Last.
    wxyz, ///< First.
};

namespace detail {

template <class Range>
concept Array = std::ranges::contiguous_range<Range> && std::ranges::sized_range<Range>;

template <class Range>
using RangeValue = std::ranges::range_value_t<Range>;

/// Whether the array's elements can be reached as `Float`, which is const for reading.
template <class Range, class Float>
concept ArrayFor = Array<Range> && (std::is_const_v<Float> ||
                                    !std::is_const_v<std::remove_reference_t<std::ranges::range_reference_t<Range>>>);

template <class T>
concept Whole = std::integral<T> || std::is_enum_v<T>;

template <class T, std::size_t Count>
concept NamedFloats = (LowerCase<T> || UpperCase<T>) && std::same_as<Numbers<T>, std::array<float, Count>>;

template <class T, std::size_t Count>
concept IndexedFloats = !LowerCase<T> && !UpperCase<T> && sizeof(T) >= Count * sizeof(float) && requires(T& value) {
    { value[0] } -> std::same_as<float&>;
};

/// Where the floats of a vector or a quaternion begin, and whether w comes first.
template <class T>
auto floats_in(T& value) {
    if constexpr (LowerCase<std::remove_const_t<T>> || UpperCase<std::remove_const_t<T>>) {
        return with_members(value, [](auto& x, auto& y, auto& z, auto&... w) {
            const bool w_first = ((&w < &x) || ...);
            LEGATO_ASSERT(&x < &y && &y < &z && ((w_first || &z < &w) && ...),
                          "a batch needs members in the order x, y, z, with w first or last");
            auto* first = &x;
            ((first = w_first ? &w : first), ...);
            return std::pair{first, w_first ? QuatOrder::wxyz : QuatOrder::xyzw};
        });
    } else {
        return std::pair{&const_cast<std::remove_const_t<T>&>(value)[0], QuatOrder::xyzw};
    }
}

/// Elements that lie `stride` bytes apart.
template <class T>
struct Strided {
    T* first = nullptr;
    std::size_t stride = 0;

    T* operator[](std::size_t index) const noexcept {
        using Byte = std::conditional_t<std::is_const_v<T>, const std::byte, std::byte>;
        using Void = std::conditional_t<std::is_const_v<T>, const void, void>;
        return static_cast<T*>(static_cast<Void*>(reinterpret_cast<Byte*>(first) + index * stride));
    }
};

template <class Float>
Strided<Float> strided_floats(Float* first, std::size_t stride, std::size_t floats) {
    LEGATO_ASSERT(stride >= floats * sizeof(float) && stride % sizeof(float) == 0,
                  "a stride is in bytes: a multiple of 4, and at least the size of what it steps over");
    return {first, stride};
}

/// Lets the library, and not the game, see inside the spans.
struct SpanAccess;

} // namespace detail

/// The positions and rotations in an array of the game's. Use it as PoseSpan or ConstPoseSpan.
template <class Float>
class BasicPoseSpan {
public:
    /// Empty.
    BasicPoseSpan() = default;

    /// Two members of each struct: `{units, &Unit::position, &Unit::rotation}`.
    /// Each is floats in a row, named x, y, z (and w, first or last) or indexed (with the scalar last).
    template <detail::ArrayFor<Float> Range, class Position, class A, class Rotation, class B>
    BasicPoseSpan(Range&& structs, Position A::* position, Rotation B::* rotation) : size_{std::ranges::size(structs)} {
        static_assert((detail::NamedFloats<Position, 3> || detail::NamedFloats<Position, 4> ||
                       detail::IndexedFloats<Position, 3>) &&
                          (detail::NamedFloats<Rotation, 4> || detail::IndexedFloats<Rotation, 4>),
                      "legato: a batch takes a position of three floats and a rotation of four. For a type with "
                      "neither x, y, z nor [], pass pointers and strides");
        if (size_ == 0) return;
        auto& first = *std::ranges::data(structs);
        const auto [rotation_floats, order] = detail::floats_in(first.*rotation);
        positions_ = {detail::floats_in(first.*position).first, sizeof(first)};
        rotations_ = {rotation_floats, sizeof(first)};
        order_ = order;
    }

    /// An array of legato::Pose.
    template <detail::ArrayFor<Float> Range>
        requires std::same_as<detail::RangeValue<Range>, Pose>
    BasicPoseSpan(Range&& poses) : BasicPoseSpan{poses, &Pose::position, &Pose::rotation} {}

    /// Any other layout, such as two arrays or a mapped buffer. Strides are in bytes.
    BasicPoseSpan(std::size_t size, Float* positions, std::size_t position_stride, Float* rotations,
                  std::size_t rotation_stride, QuatOrder order = QuatOrder::xyzw)
        : positions_{detail::strided_floats(positions, position_stride, 3)},
          rotations_{detail::strided_floats(rotations, rotation_stride, 4)}, size_{size}, order_{order} {}

    /// The number of elements.
    [[nodiscard]] std::size_t size() const noexcept { return size_; }

private:
    friend detail::SpanAccess;

    detail::Strided<Float> positions_, rotations_;
    std::size_t size_ = 0;
    QuatOrder order_ = QuatOrder::xyzw;
};

/// Poses to write.
using PoseSpan = BasicPoseSpan<float>;
/// Poses to read.
using ConstPoseSpan = BasicPoseSpan<const float>;

/// Whole numbers of any width, enums or bools in an array of the game's.
class IntegerSpan {
public:
    /// Empty.
    IntegerSpan() = default;

    /// One member of each struct: `{units, &Unit::slot}`.
    template <detail::Array Range, detail::Whole Integer, class Struct>
    IntegerSpan(const Range& structs, Integer Struct::* member)
        : IntegerSpan{std::ranges::size(structs),
                      std::ranges::empty(structs) ? nullptr : &(std::ranges::data(structs)->*member),
                      sizeof(detail::RangeValue<Range>)} {}

    /// An array of their own.
    template <detail::Array Range>
        requires detail::Whole<detail::RangeValue<Range>>
    IntegerSpan(const Range& values)
        : IntegerSpan{std::ranges::size(values), std::ranges::data(values), sizeof(detail::RangeValue<Range>)} {}

    /// Any other layout. The stride is in bytes.
    template <detail::Whole Integer>
    IntegerSpan(std::size_t size, const Integer* first, std::size_t stride)
        : values_{reinterpret_cast<const std::byte*>(first), stride}, size_{size}, width_{sizeof(Integer)},
          signed_{std::is_signed_v<Integer>} {
        static_assert(sizeof(Integer) <= sizeof(std::uint64_t), "legato: a batch takes integers of up to 64 bits");
        if constexpr (std::is_enum_v<Integer>) signed_ = std::is_signed_v<std::underlying_type_t<Integer>>;
    }

    /// The number of elements.
    [[nodiscard]] std::size_t size() const noexcept { return size_; }

private:
    friend detail::SpanAccess;

    detail::Strided<const std::byte> values_;
    std::size_t size_ = 0;
    std::uint8_t width_ = 0;
    bool signed_ = false;
};

/// 4x4 float matrices in an array of the game's, stored as glm, OpenGL and DirectXMath store them:
/// the translation is in floats 12 to 14.
class MatrixSpan {
public:
    /// Empty.
    MatrixSpan() = default;

    /// One member of each struct: `{instances, &Instance::model}`.
    template <detail::ArrayFor<float> Range, class Matrix, class Struct>
    MatrixSpan(Range&& structs, Matrix Struct::* member)
        : MatrixSpan{std::ranges::size(structs),
                     std::ranges::empty(structs) ? nullptr : floats_of(std::ranges::data(structs)->*member),
                     sizeof(detail::RangeValue<Range>)} {}

    /// An array of their own, such as `std::vector<glm::mat4>`.
    template <detail::ArrayFor<float> Range>
    MatrixSpan(Range&& matrices)
        : MatrixSpan{std::ranges::size(matrices),
                     std::ranges::empty(matrices) ? nullptr : floats_of(*std::ranges::data(matrices)),
                     sizeof(detail::RangeValue<Range>)} {}

    /// Any other layout, such as a mapped buffer. The stride is in bytes.
    MatrixSpan(std::size_t size, float* first, std::size_t stride)
        : matrices_{detail::strided_floats(first, stride, 16)}, size_{size} {}

    /// The number of elements.
    [[nodiscard]] std::size_t size() const noexcept { return size_; }

private:
    friend detail::SpanAccess;

    template <class Matrix>
    static float* floats_of(Matrix& matrix) noexcept {
        static_assert(sizeof(Matrix) == 16 * sizeof(float), "legato: a matrix is 16 floats");
        return reinterpret_cast<float*>(&matrix);
    }

    detail::Strided<float> matrices_;
    std::size_t size_ = 0;
};

/// Poses as seven arrays of one length: the fastest output, and the one that vector code wants next.
struct PoseColumns {
    std::span<float> x;  ///< Of each position.
    std::span<float> y;  ///< Of each position.
    std::span<float> z;  ///< Of each position.
    std::span<float> qx; ///< Of each rotation.
    std::span<float> qy; ///< Of each rotation.
    std::span<float> qz; ///< Of each rotation.
    std::span<float> qw; ///< Of each rotation.

    /// Cuts one buffer, of 7 floats for each entity, into the seven columns in the order above.
    [[nodiscard]] static PoseColumns in(std::span<float> buffer) {
        LEGATO_ASSERT(buffer.size() % 7 == 0, "a buffer for columns holds 7 floats for each entity");
        const auto column = [&, size = buffer.size() / 7](std::size_t n) { return buffer.subspan(n * size, size); };
        return {column(0), column(1), column(2), column(3), column(4), column(5), column(6)};
    }

    /// The same part of each column, for one job.
    [[nodiscard]] PoseColumns subspan(std::size_t first, std::size_t count) const {
        const auto cut = [&](std::span<float> column) { return column.subspan(first, count); };
        return {cut(x), cut(y), cut(z), cut(qx), cut(qy), cut(qz), cut(qw)};
    }
};

} // namespace legato
