// Failures as values. An error's text is shown to users, so it names the setting and the cause.
#pragma once

#include <optional>
#include <sstream>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>

namespace hipcv {

struct Error {
  std::string message;
};

/// An error whose message is its parts, printed one after another.
template <class... Parts>
Error fail(const Parts&... parts) {
  std::ostringstream message;
  (message << ... << parts);
  return {message.str()};
}

/// Success (the default) or an error.
class [[nodiscard]] Status {
 public:
  Status() = default;
  Status(Error error) : error_(std::move(error)) {}

  explicit operator bool() const { return !error_; }
  const Error& error() const { return error_.value(); }  // NOLINT(bugprone-unchecked-optional-access)

 private:
  std::optional<Error> error_;
};

/// A value or an error.
template <class T>
class [[nodiscard]] Result {
 public:
  template <class From>
    requires std::is_convertible_v<From, T>
  Result(From&& value) : state_(std::in_place_index<0>, std::forward<From>(value)) {}
  Result(Error error) : state_(std::move(error)) {}

  explicit operator bool() const { return state_.index() == 0; }
  const Error& error() const { return std::get<Error>(state_); }
  T& operator*() { return std::get<0>(state_); }
  const T& operator*() const { return std::get<0>(state_); }
  T* operator->() { return &**this; }
  const T* operator->() const { return &**this; }

 private:
  std::variant<T, Error> state_;
};

}  // namespace hipcv

/// Returns from the calling function if a Status or Result holds an error.
#define HIPCV_TRY(...)                                     \
  do {                                                     \
    if (const auto& outcome_ = (__VA_ARGS__); !outcome_) { \
      return outcome_.error();                             \
    }                                                      \
  } while (false)
