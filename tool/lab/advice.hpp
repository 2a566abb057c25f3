#pragma once

#include "tool/lab/experiment.hpp"

#include <cstddef>
#include <string>
#include <vector>

namespace legato::tool::lab {

struct Advice {
    std::size_t policy = default_policy;    ///< An index of `policies`: the row that is marked, and that `code` builds.
    std::vector<std::string> reasons{};     ///< Sentences.
    std::string code{};                     ///< C++ to paste.
    std::size_t unbridged = default_policy; ///< The policy that bridging was weighed against.
};

/// Picks settings from a table, by the rules in docs/lab.md.
[[nodiscard]] Advice advise(const Table& table, TickRate send_rate, std::size_t entities);

} // namespace legato::tool::lab
