#pragma once

// How the predictors call a game's move function and measure a correction.

#include <legato/core/blend.hpp>
#include <legato/predict/correction.hpp>

#include <type_traits>

namespace legato::detail {

/// A move function either changes the state in place or returns the next one.
template <auto Move, class State, class... Rest>
constexpr void call_move(State& state, const Rest&... rest) {
    if constexpr (std::is_same_v<std::remove_cvref_t<decltype(Move(state, rest...))>, State>) {
        state = Move(state, rest...);
    } else {
        if constexpr (!std::is_void_v<Parameter<decltype(Move), 0, void>>) // A generic one cannot be probed.
            static_assert(
                !std::is_invocable_v<decltype(Move), const State&, const Rest&...>,
                "legato: this move function cannot change the state. Take it as State&, or return the next one");
        Move(state, rest...);
    }
}

/// Calls the move function with those of the context and the step that it takes.
template <auto Move, class State, class Input, class Context, class Step>
constexpr void run_move(State& state, const Input& input, const Context& context, const Step& step) {
    using Function = decltype(Move);
    constexpr bool has_context = !std::is_same_v<Context, NoContext>;
    if constexpr (std::is_invocable_v<Function, State&, const Input&, const Context&, const Step&>) {
        call_move<Move>(state, input, context, step);
    } else if constexpr (has_context && std::is_invocable_v<Function, State&, const Input&, const Context&>) {
        call_move<Move>(state, input, context);
    } else if constexpr (std::is_invocable_v<Function, State&, const Input&, const Step&>) {
        call_move<Move>(state, input, step);
    } else {
        constexpr bool fits = std::is_invocable_v<Function, State&, const Input&>;
        static_assert(
            fits, "legato: a move function takes (State&, const Input&), then the context if the predictor names its "
                  "type, then the step if it wants it");
        if constexpr (fits) call_move<Move>(state, input);
    }
}

/// Fills in how the present state changed.
template <const auto& Rules, class State>
LEGATO_FLATTEN void measure(Correction& correction, const State& before, const State& after) {
    correction.moved = !rule<State, Rules>.same(before, after);
    if (correction.moved) correction.distance = rule<State, Rules>.distance(before, after);
}

} // namespace legato::detail
