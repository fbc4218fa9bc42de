// The linker's --wrap sends the plugin's own calls of operator new here.
#include <cstddef>
#include <new>

#include "tests/support/standin/faults.hpp"

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier): the linker's names
extern "C" {

void* __real__Znwm(std::size_t bytes);
void* __real__ZnwmSt11align_val_t(std::size_t bytes, std::align_val_t alignment);
void* __real__ZnwmRKSt9nothrow_t(std::size_t bytes, const std::nothrow_t& tag);

void* __wrap__Znwm(std::size_t bytes) {
  if (standin::is_due(StandinFault::allocation)) throw std::bad_alloc();
  return __real__Znwm(bytes);
}

void* __wrap__ZnwmSt11align_val_t(std::size_t bytes, std::align_val_t alignment) {
  if (standin::is_due(StandinFault::allocation)) throw std::bad_alloc();
  return __real__ZnwmSt11align_val_t(bytes, alignment);
}

void* __wrap__ZnwmRKSt9nothrow_t(std::size_t bytes, const std::nothrow_t& tag) {
  return standin::is_due(StandinFault::allocation) ? nullptr : __real__ZnwmRKSt9nothrow_t(bytes, tag);
}
}
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)
