#include "formats/result.hpp"

namespace legato::formats {

std::string to_string(const Message& message) {
    std::string place = message.file;
    if (message.line != 0) place += (place.empty() ? "line " : ":") + std::to_string(message.line);
    return place.empty() ? message.cause : place + ": " + message.cause;
}

std::string excerpt(std::string_view text) {
    std::size_t length = 60;
    if (text.size() <= length) return '"' + std::string{text} + '"';
    while (length > 0 && (static_cast<unsigned char>(text[length]) & 0xC0U) == 0x80U) --length;
    return '"' + std::string{text.substr(0, length)} + "...\"";
}

void fail(std::size_t line, std::string cause) { throw Failure{{.file = {}, .line = line, .cause = std::move(cause)}}; }

void fail(std::string cause) { fail(0, std::move(cause)); }

} // namespace legato::formats
