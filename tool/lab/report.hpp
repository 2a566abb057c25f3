#pragma once

#include "tool/lab/advice.hpp"

#include <string>

namespace legato::tool::lab {

/// For a terminal: the inputs, the table and the advice.
[[nodiscard]] std::string to_text(const Setup& setup, const Results& results, const Advice& advice);

/// A row for each network and policy. It holds no timing, so the same inputs give the same bytes.
[[nodiscard]] std::string to_csv(const Setup& setup, const Results& results);

/// The whole HTML page.
[[nodiscard]] std::string to_page(const Setup& setup, const Results& results, const Advice& advice);

} // namespace legato::tool::lab
