#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

namespace legato::formats {

/// Something about an input that its owner should be told.
struct Message {
    std::string file;
    std::size_t line = 0; ///< From 1. 0 if it concerns the whole file.
    std::string cause;
};
using Error = Message;   ///< Why an input could not be read.
using Warning = Message; ///< What is doubtful in an input that was read.

/// "file:line: cause". It holds the user's text, so escape it for where it goes.
[[nodiscard]] std::string to_string(const Message& message);

/// A piece of the input for use in a message: in quotes, and cut short if long.
[[nodiscard]] std::string excerpt(std::string_view text);

/// Carries an Error up through a reader or a command. No reader lets one escape.
class Failure : public std::runtime_error {
public:
    explicit Failure(Error error) : std::runtime_error{to_string(error)}, error_{std::move(error)} {}
    [[nodiscard]] const Error& error() const noexcept { return error_; }

private:
    Error error_;
};

/// Throws a Failure that `reading` completes with the name of the file.
[[noreturn]] void fail(std::size_t line, std::string cause);
[[noreturn]] void fail(std::string cause);

/// A value, or why there is none.
template <class T>
class [[nodiscard]] Result {
public:
    Result(T value) : held_{std::move(value)} {}
    Result(Error error) : held_{std::move(error)} {}

    explicit operator bool() const noexcept { return held_.index() == 0; }
    [[nodiscard]] const Error& error() const { return std::get<Error>(held_); }

    /// The value. Throws the error as a Failure if there is none.
    [[nodiscard]] const T& value() const& {
        if (!*this) throw Failure{error()};
        return std::get<T>(held_);
    }
    [[nodiscard]] T value() && {
        if (!*this) throw Failure{error()};
        return std::get<T>(std::move(held_));
    }
    const T* operator->() const { return &value(); }

private:
    std::variant<T, Error> held_;
};

/// Runs a reader's body, and turns a Failure within it into an Error about the file `name`.
template <class Body>
auto reading(std::string_view name, Body&& body) -> Result<decltype(body())> {
    try {
        return body();
    } catch (const Failure& failure) {
        Error error = failure.error();
        if (error.file.empty()) error.file = name;
        return error;
    }
}

} // namespace legato::formats
