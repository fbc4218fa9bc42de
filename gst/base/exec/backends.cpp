#include "gst/base/exec/backends.hpp"

#include <algorithm>

namespace hipcv::gst {
namespace {

constexpr int kMaxThreads = 1024;

GType backend_type() {
  return enum_type("GstHipCvBackend",
                   {{"auto", "On the GPU if the input frame is already there, and otherwise on the CPU"},
                    {"host", "On the CPU, with SIMD kernels"},
                    {"hip", "On the GPU, with HIP kernels"}});
}

}  // namespace

Properties Backends::properties() {
  return {choice("backend", &KernelSettings::backend, backend_type(), "Where the element processes frames"),
          number("device-id", &KernelSettings::device_id, 0, G_MAXINT,
                 "With backend=hip: the index of the GPU to use"),
          number("n-threads", &KernelSettings::threads, 0, kMaxThreads,
                 "Maximum number of CPU threads to use (0 = chosen from the frame's size)")};
}

void Backends::init_class(GObjectClass* klass) {
  g_object_class_install_property(
      klass, Element::kFirstReadOnlyId,
      g_param_spec_enum("active-backend", "active-backend",
                        "Where frames are actually being processed (auto = no frame has arrived yet)",
                        backend_type(), 0,
                        static_cast<GParamFlags>(G_PARAM_READABLE | G_PARAM_STATIC_STRINGS)));
}

Result<DeviceRunner*> Backends::runner_on(gpu::Device& device, const KernelSettings& settings) {
  auto runner = runners_.find(&device);
  if (runner == runners_.end()) {
    Result<std::unique_ptr<gpu::Stream>> stream = device.make_stream();
    HIPCV_TRY(stream);
    runner = runners_.try_emplace(&device, std::move(*stream)).first;
  }
  runner->second.set_copy_threads(settings.threads);
  return &runner->second;
}

Result<DeviceRunner*> Backends::runner_for(const KernelSettings& settings,
                                           std::span<const PadBuffer> inputs) {
  if (settings.backend == Backend::host) return nullptr;
  if (settings.backend == Backend::hip) {
    const Result<gpu::Device*> device = gpu::open_device(settings.device_id);
    if (!device) return fail("backend=hip cannot be used: ", device.error().message);
    return runner_on(**device, settings);
  }
  for (const PadBuffer& input : inputs) {
    if (input.buffer == nullptr) continue;
    const std::optional<SyncedBytes> bytes = synced_bytes_of(input.buffer);
    if (bytes && bytes->synced->is_on_device()) return runner_on(bytes->synced->device(), settings);
    if (gpu::Device* device = foreign_device_of(input.buffer)) return runner_on(*device, settings);
  }
  return nullptr;
}

gpu::Device* Backends::device_for(const KernelSettings& settings) {
  if (settings.backend != Backend::hip) return nullptr;
  const Result<gpu::Device*> device = gpu::open_device(settings.device_id);
  return device ? *device : nullptr;
}

bool Backends::share_context(const KernelSettings& settings, GstQuery* query) {
  const gchar* wanted = nullptr;
  gst_query_parse_context_type(query, &wanted);
  const std::span kinds = foreign_kinds();
  const auto kind = std::ranges::find_if(
      kinds, [&](const ForeignKind& one) { return g_strcmp0(one.context_type, wanted) == 0; });
  if (kind == kinds.end() || settings.backend == Backend::host) return false;
  const Result<gpu::Device*> device = gpu::open_device(settings.device_id);
  const Result<GstContext*> context = device ? kind->make_context(**device) : device.error();
  if (!context) return false;
  gst_query_set_context(query, *context);
  gst_context_unref(*context);
  return true;
}

void Backends::report(GstElement* element, const DeviceRunner* runner) {
  const Backend backend = runner != nullptr ? Backend::hip : Backend::host;
  if (active_.exchange(backend) == backend) return;
  const std::string where(runner != nullptr ? runner->stream().device().name()
                                            : name_of(simd::best_target()));
  GST_INFO_OBJECT(element, "running on %s", where.c_str());
  g_object_notify(G_OBJECT(element), "active-backend");
}

void Backends::keep_only_pads(std::span<const int> indices) {
  for (auto& [device, runner] : runners_) runner.keep_only_pads(indices);
}

void Backends::reset() {
  runners_.clear();
  active_ = Backend::automatic;
}

}  // namespace hipcv::gst
