// An endless pipeline round one element, and the things that an application may do to it at any moment.
#pragma once

#include <atomic>
#include <mutex>
#include <random>
#include <thread>

#include "tests/elements/support/specimens.hpp"

namespace elements {

/// Returns the bytes that the process has allocated and not freed, with a sanitiser or without.
std::int64_t heap_bytes();

/// Switches a property of a running element between a value and the one that it had.
class Switch {
 public:
  /// `assignment` is "property=value", or empty for no switch.
  Switch(GstElement* element, const std::string& assignment);
  Switch(const Switch&) = delete;
  Switch& operator=(const Switch&) = delete;
  ~Switch();

  void set(bool is_on) const;

 private:
  GObject* element_;
  std::string property_;
  std::string on_;
  GValue off_ = G_VALUE_INIT;
};

/// Keeps switching a property, and the back end, from another thread. So that both settings reach the output
/// however the threads are scheduled, it holds each one still for a few of the frames that the element sends.
class Flicker {
 public:
  /// `pause` is the microseconds between changes.
  Flicker(GstElement* element, const std::string& assignment, bool has_backend, gulong pause);
  Flicker(const Flicker&) = delete;
  Flicker& operator=(const Flicker&) = delete;
  ~Flicker();

 private:
  void count_frame();

  Switch change_;
  Switch backend_;
  std::mutex mutex_;
  int frames_ = 0;  ///< The mutex guards this and the next.
  bool is_held_ = false;
  Owned<GstPad> pad_;
  gulong probe_;
  std::jthread thread_;
};

class Meddler {
 public:
  Meddler(const Subject& it, unsigned seed);
  Meddler(const Meddler&) = delete;
  Meddler& operator=(const Meddler&) = delete;
  ~Meddler();

  /// Changes a property, the back end or the caps, or seeks; and if `may_stop`, may end or restart the
  /// stream. None of that may cause a complaint.
  void meddle(bool may_stop);

  /// Gives one property one of its extremes for a frame or so. It may be refused with a warning.
  void try_extreme();

  /// Waits for that many more frames to come out.
  void await_frames(int count);
  int frames() const { return frames_; }

  /// From 0 to just below `count`.
  int any(std::size_t count) { return static_cast<int>(random_() % count); }

  /// One change of back end in this many is to the GPU.
  int gpu_rarity = 2;

 private:
  void await(const std::function<bool()>& is_done);
  void change_caps();
  void await_preroll();
  void seek();
  void end_stream();
  void stop_at(GstState state);
  void restart_from(GstState state);
  void expect_no_error();

  Subject subject_;
  std::mt19937 random_;
  Owned<GstElement> pipeline_;
  Switch change_;
  Strings formats_;
  Owned<GstCaps> caps_{gst_caps_from_string(kSmall.c_str())};
  std::string history_;
  std::atomic<int> frames_ = 0;
};

}  // namespace elements
