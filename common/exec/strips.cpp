#include "common/exec/strips.hpp"

#include <cstring>
#include <vector>

namespace hipcv {
namespace {

class StripRunner {
 public:
  StripRunner(std::span<const Link> links, int last, const Driver& driver)
      : links_(links), last_(last), driver_(driver), rooms_(last + 1) {
    const int height = links_[last_].output[0].height;
    job_ = {.rows = {0, height}, .row_multiple = links_[last_].stage->traits().row_multiple};
    std::size_t strip_frame_bytes = 1;
    int overlap = 0;
    for_each_member(last_, [&](int index) {
      const Link& link = links_[index];
      job_.bytes += link.stage->traits().cost * static_cast<double>(dense_bytes(link.output));
      if (index == last_) return;
      strip_frame_bytes += dense_bytes(link.output);
      overlap = std::max(overlap, link.overlap);
    });
    const auto rows_in_cache = static_cast<int>(
        std::min<std::size_t>(driver_.executor().strip_bytes * height / strip_frame_bytes, height));
    strip_rows_ = round_up(std::max({rows_in_cache, overlap, 1}), job_.row_multiple);
    job_.fewest_rows = 4 * overlap;

    for_each_strip(job_.rows, [&](Rows rows) { measure(last_, rows); });
    job_.scratch_bytes = lay_out_scratch();
  }

  const Driver::Job& job() const { return job_; }

  /// Fills a band of the last link. `band.in` is the output of link 0.
  void fill_band(const Band& band) const {
    if (band.rows_done == 0) {
      for_each_member(last_, [&](int index) { new (band.scratch + rooms_[index].progress) Progress(); });
    }
    for_each_strip(band.rows, [&](Rows rows) { fill(last_, band.in, band.out, rows, band.scratch); });
  }

  /// Returns the rows of link 0 that link `index` needs for `rows`, by way of the links in strips.
  Rows source_rows(int index, Rows rows) const {
    Rows all;
    for (const int input : links_[index].inputs) {
      if (input == Link::kNone || rows.empty()) continue;
      all = all.including(input == 0 ? links_[index].stage->input_rows(rows, links_[0].output[0].height)
                                     : source_rows(input, rows_needed(input, index, rows)));
    }
    return all;
  }

 private:
  /// Where a link's things lie in each thread's scratch.
  struct Room {
    int rows = 0;  ///< The strip holds this many.
    std::size_t progress = 0;
    std::size_t scratch = 0;
    std::array<std::size_t, kMaxPlanes> planes{};
  };

  /// How far one thread has come with one link.
  struct Progress {
    Rows held;  ///< The first of these rows lies at the start of the strip.
    int rows_done = 0;
  };

  /// An odd number of cache lines keeps a column from crowding into a few sets of the cache.
  static int stride_of(const View& plane) {
    return round_up<int>(plane.row_bytes(), kCacheLine) | int{kCacheLine};
  }

  bool is_in_strips(int index) const { return index != Link::kNone && !links_[index].is_whole; }

  /// Visits a link, and all the links that feed it through strips.
  template <class Visit>
  void for_each_member(int index, const Visit& visit) const {
    visit(index);
    for (const int input : links_[index].inputs) {
      if (is_in_strips(input)) for_each_member(input, visit);
    }
  }

  /// Strips end at the same rows wherever a band starts, so each lies within one that was measured.
  template <class Visit>
  void for_each_strip(Rows rows, const Visit& visit) const {
    for (int end = 0; !rows.empty(); rows.begin = end) {
      end = std::min((rows.begin / strip_rows_ + 1) * strip_rows_, rows.end);
      visit(Rows{rows.begin, end});
    }
  }

  /// Returns the rows that link `input` must fill, so that link `reader` can fill `rows`.
  Rows rows_needed(int input, int reader, Rows rows) const {
    const int height = links_[input].output[0].height;
    const int multiple = links_[input].stage->traits().row_multiple;
    const Rows read = rows.empty() ? rows : links_[reader].stage->input_rows(rows, height);
    if (read.empty()) return {};
    return {read.begin / multiple * multiple, std::min(round_up(read.end, multiple), height)};
  }

  void measure(int index, Rows rows) {
    rooms_[index].rows = std::max(rooms_[index].rows, rows.size());
    for (const int input : links_[index].inputs) {
      if (is_in_strips(input)) measure(input, rows_needed(input, index, rows));
    }
  }

  std::size_t lay_out_scratch() {
    std::size_t size = 0;
    const auto take = [&](std::size_t bytes) {
      return std::exchange(size, size + round_up(bytes, kCacheLine));
    };
    for_each_member(last_, [&](int index) {
      rooms_[index].progress = take(sizeof(Progress));
      rooms_[index].scratch = take(links_[index].stage->traits().scratch_bytes);
    });
    for_each_member(last_, [&](int index) {
      const Frame& shape = links_[index].output;
      for (int p = 0; p < kMaxPlanes && index != last_; ++p) {
        const std::size_t rows = Rows{0, rooms_[index].rows}.in_plane(shape, p).size();
        rooms_[index].planes[p] = take(rows * stride_of(shape[p]));
      }
    });
    return size;
  }

  // NOLINTNEXTLINE(readability-non-const-parameter): callers write through the result.
  Progress& progress_of(int index, std::uint8_t* scratch) const {
    return *reinterpret_cast<Progress*>(scratch + rooms_[index].progress);
  }

  void fill(int index, const Frame& source, const Frame& out, Rows rows, std::uint8_t* scratch) const {
    const Link& link = links_[index];
    const Frame in = link.gather([&](int input) {
      if (is_in_strips(input)) return pull(input, source, rows_needed(input, index, rows), scratch);
      return input == 0 ? source : links_[input].output;
    });
    int& rows_done = progress_of(index, scratch).rows_done;
    driver_.fill(*link.stage, {in, out, rows, scratch + rooms_[index].scratch, rows_done});
    rows_done += rows.size();
  }

  /// Returns a view of a link's output in which `rows` are filled. It keeps those that the strip holds
  /// already.
  Frame pull(int index, const Frame& source, Rows rows, std::uint8_t* scratch) const {
    Progress& progress = progress_of(index, scratch);
    Rows& held = progress.held;
    if (rows.empty() || rows.begin < held.begin || rows.begin > held.end) {
      progress = {{rows.begin, rows.begin}};
    }
    const int first = rows.end - held.begin > rooms_[index].rows ? rows.begin : held.begin;

    Frame view = links_[index].output;
    for (int p = 0; p < kMaxPlanes && view[p].height != 0; ++p) {
      const auto top_of = [&](int y) { return Rows{y, y + 1}.in_plane(view, p).begin; };
      const std::ptrdiff_t stride = view[p].row_stride = stride_of(view[p]);
      std::uint8_t* strip = scratch + rooms_[index].planes[p];
      if (first != held.begin) {
        std::memmove(strip, strip + (top_of(first) - top_of(held.begin)) * stride,
                     Rows{first, held.end}.in_plane(view, p).size() * stride);
      }
      view[p].data = strip - top_of(first) * stride;
    }
    held.begin = first;
    if (rows.end > held.end) {
      fill(index, source, view, {std::exchange(held.end, rows.end), rows.end}, scratch);
    }
    return view;
  }

  std::span<const Link> links_;
  int last_;
  const Driver& driver_;
  std::vector<Room> rooms_;
  int strip_rows_ = 1;
  Driver::Job job_;
};

/// The parts of a StripStage that its traits are worked out from.
struct OwnedRunner {
  OwnedRunner(std::span<const Link> some, const Executor& executor)
      : links(some.begin(), some.end()),
        driver(executor),
        runner(links, static_cast<int>(links.size()) - 1, driver) {}

  std::vector<Link> links;
  Driver driver;
  StripRunner runner;
};

class StripStage final : private OwnedRunner, public Stage {
 public:
  StripStage(std::span<const Link> some, const Executor& executor)
      : OwnedRunner(some, executor),
        Stage({.cost = runner.job().bytes / static_cast<double>(dense_bytes(links.back().output)),
               .scratch_bytes = runner.job().scratch_bytes,
               .row_multiple = runner.job().row_multiple}) {
    const auto can_skip = [](const Link& link) { return link.stage->traits().can_skip_rows; };
    if (std::ranges::all_of(some.subspan(1), can_skip)) allow_skipping_rows();
  }

  Rows input_rows(Rows rows, int /*input_height*/) const override {
    return runner.source_rows(static_cast<int>(links.size()) - 1, rows);
  }
  void fill(const Band& band) const noexcept override { runner.fill_band(band); }
};

}  // namespace

void run_in_strips(std::span<const Link> links, int last, const Driver& driver) {
  const StripRunner runner(links, last, driver);
  driver.for_each_band(runner.job(), [&](Rows band, std::uint8_t* scratch) {
    runner.fill_band({links[0].output, links[last].output, band, scratch});
  });
}

SharedStage strip_stage(std::span<const Link> links, const Executor& executor) {
  return std::make_shared<StripStage>(links, executor);
}

}  // namespace hipcv
