#pragma once

// The pieces of a line of ping. All text is in lower case.

#include <optional>
#include <string_view>
#include <vector>

namespace legato::formats {

/// "ttl=56", "time=22.5 ms", "time<1ms" or "sent = 4".
struct PingField {
    std::string_view key; ///< The word before the sign.
    double value = 0;
    bool is_bound = false;  ///< The sign is "<".
    std::string_view after; ///< From the number to the next field's key.

    [[nodiscard]] bool is_hop_limit() const { return key.ends_with("ttl") || key.ends_with("hlim"); }
    [[nodiscard]] bool is_sequence() const { return key.ends_with("seq") || key.ends_with("icmp_req"); }
    /// The value in milliseconds, if a unit of time follows it.
    [[nodiscard]] std::optional<double> milliseconds() const;
};

[[nodiscard]] std::vector<PingField> find_fields(std::string_view text);

/// Takes a number off the front of `text`. Its decimal mark may be a comma.
std::optional<double> take_number(std::string_view& text);
[[nodiscard]] std::optional<double> number_after(std::string_view text, std::string_view key);
[[nodiscard]] std::optional<double> first_number(std::string_view text);
[[nodiscard]] std::optional<double> last_integer(std::string_view text);

} // namespace legato::formats
