#pragma once

// Finds out whether a game's function takes a float or a double, so that calling it needs no implicit conversion.

#include <legato/core/detail/base/platform.hpp>

#include <cstddef>
#include <tuple>
#include <type_traits>

namespace legato::detail {

template <class Result, class... Args>
std::tuple<std::remove_cvref_t<Args>...>* parameters_of(Result (*)(Args...));
template <class Result, class Class, class... Args>
std::tuple<std::remove_cvref_t<Args>...>* parameters_of(Result (Class::*)(Args...) const);
template <class Function>
auto parameters_of(const Function&) -> decltype(detail::parameters_of(&Function::operator()));

template <class Function, std::size_t Index, class Fallback>
struct ParameterOf {
    using Type = Fallback;
};

template <class Function, std::size_t Index, class Fallback>
    requires requires(Function function) { detail::parameters_of(function); }
struct ParameterOf<Function, Index, Fallback> {
    using Type =
        std::tuple_element_t<Index, std::remove_pointer_t<decltype(detail::parameters_of(std::declval<Function>()))>>;
};

/// The type of a function's parameter, or `Fallback` if the function is generic.
template <class Function, std::size_t Index, class Fallback>
using Parameter = typename ParameterOf<Function, Index, Fallback>::Type;

} // namespace legato::detail
