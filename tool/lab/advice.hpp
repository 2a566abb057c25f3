#pragma once

#include "tool/lab/experiment.hpp"

#include <cstddef>
#include <string>
#include <vector>

namespace legato::tool::lab {

struct Advice {
    std::size_t policy = default_policy; ///< The setting of the knob, as an index of `policies`.
    View view = View::linear;
    std::vector<std::string> reasons{}; ///< Sentences.
    std::string code{};                 ///< C++ to paste.
};

/// Picks settings from a table, by the rules in docs/lab.md.
[[nodiscard]] Advice advise(const Table& table, TickRate send_rate, std::size_t entities);

} // namespace legato::tool::lab
