#include "kernels/inference/runtime/session.hpp"

#include "common/files/input_file.hpp"
#include "common/unwinder.hpp"

namespace hipcv::inference {
namespace {

/// Calls an entry that allocates a string, and returns a copy of that.
template <class Call>
Result<std::string> text_from(const Call& call) {
  OrtAllocator* allocator = nullptr;
  char* text = nullptr;
  HIPCV_TRY(ort::checked(ort::kGetAllocatorWithDefaultOptions(&allocator)));
  HIPCV_TRY(ort::checked(call(allocator, &text)));
  if (text == nullptr) return std::string();
  std::string copy = text;
  HIPCV_TRY(ort::checked(ort::kAllocatorFree(allocator, text)));
  return copy;
}

/// `facts` is null for a value that is no tensor, which then has a type that we do not read.
Result<Port> port_from(const std::string& name, const OrtTensorTypeAndShapeInfo* facts) {
  int type = 0;
  std::size_t rank = 0;
  if (facts == nullptr) return Port{name, {}, {}};
  HIPCV_TRY(ort::checked(ort::kGetTensorElementType(facts, &type)));
  HIPCV_TRY(ort::checked(ort::kGetDimensionsCount(facts, &rank)));
  Port port{name, static_cast<DataType>(type), Shape(rank)};
  HIPCV_TRY(ort::checked(ort::kGetDimensions(facts, port.shape.data(), rank)));
  return port;
}

template <class GetCount, class GetName, class GetType>
Status read_ports(const OrtSession* session, GetCount get_count, GetName get_name, GetType get_type,
                  std::vector<Port>& ports) {
  std::size_t count = 0;
  HIPCV_TRY(ort::checked(get_count(session, &count)));
  for (std::size_t i = 0; i < count; ++i) {
    const Result<std::string> name = text_from(
        [&](OrtAllocator* allocator, char** text) { return get_name(session, i, allocator, text); });
    HIPCV_TRY(name);
    const auto type = ort::make(ort::kReleaseTypeInfo, get_type, session, i);
    HIPCV_TRY(type);
    const OrtTensorTypeAndShapeInfo* facts = nullptr;
    HIPCV_TRY(ort::checked(ort::kCastTypeInfoToTensorInfo(type->get(), &facts)));
    const Result<Port> port = port_from(*name, facts);
    HIPCV_TRY(port);
    ports.push_back(*port);
  }
  return {};
}

Status read_info(const OrtSession* session, ModelInfo& info) {
  HIPCV_TRY(read_ports(session, ort::kSessionGetInputCount, ort::kSessionGetInputName,
                       ort::kSessionGetInputTypeInfo, info.inputs));
  HIPCV_TRY(read_ports(session, ort::kSessionGetOutputCount, ort::kSessionGetOutputName,
                       ort::kSessionGetOutputTypeInfo, info.outputs));
  // An output that we cannot read, such as a list of texts, is never asked for.
  const std::string all_outputs = describe(info.outputs);
  std::erase_if(info.outputs, [](const Port& port) { return bytes_of(port.type) == 0; });
  if (info.outputs.empty()) return fail("none of the model's outputs is a tensor of numbers: ", all_outputs);

  const auto metadata = ort::make(ort::kReleaseModelMetadata, ort::kSessionGetModelMetadata, session);
  HIPCV_TRY(metadata);
  for (const char* key : {"names", "task", "imgsz", "stride", "kpt_shape", "description"}) {
    const Result<std::string> value = text_from([&](OrtAllocator* allocator, char** text) {
      return ort::kModelMetadataLookupCustomMetadataMap(metadata->get(), allocator, key, text);
    });
    HIPCV_TRY(value);
    if (!value->empty()) info.metadata[key] = *value;
  }
  return {};
}

Result<std::shared_ptr<OrtSession>> create_session(const OrtEnv* environment, const std::string& path,
                                                   const ProviderChoice& choice, int threads) {
  const auto options = ort::make(ort::kReleaseSessionOptions, ort::kCreateSessionOptions);
  HIPCV_TRY(options);
  HIPCV_TRY(ort::checked(ort::kSetIntraOpNumThreads(options->get(), threads)));
  // On a processor, planning a run's memory saves no time, and keeps nearly twice as much for each run.
  if (choice.provider == Provider::cpu) HIPCV_TRY(ort::checked(ort::kDisableMemPattern(options->get())));
  // The pool's threads spin between a run's nodes, and would otherwise go on spinning between frames.
  HIPCV_TRY(ort::checked(ort::kAddSessionConfigEntry(options->get(), "session.force_spinning_stop", "1")));
  const void* runtime = ort::exported("OrtGetApiBase");
  use_cxx_unwinder_from(runtime);
  if (const Status used = use_provider(choice, options->get()); !used) {
    return fail("provider=", name_of(choice.provider), " does not start (", used.error().message, ")");
  }
  use_cxx_unwinder_from(runtime);  // The provider has loaded libraries of its own
  auto session =
      ort::make(ort::kReleaseSession, ort::kCreateSession, environment, path.c_str(), options->get());
  if (session) return session;
  return fail("the file cannot be loaded as an ONNX model for provider=", name_of(choice.provider), " (",
              session.error().message, ")");
}

Status check_model_file(const std::string& path) {
  Result<InputFile> file = open_limited_input(path, kMaxModelBytes);
  HIPCV_TRY(file);
  // These are what people most often have in place of a model.
  std::string start(16, '\0');
  file->stream.read(start.data(), std::ssize(start));
  if (start.starts_with("version https:")) {
    return fail("the file is a Git LFS pointer, not an ONNX model. Fetch the model with `git lfs pull`");
  }
  if (start.starts_with("PK\3\4")) {
    return fail(
        "the file is a zip archive, such as a PyTorch checkpoint, not an ONNX model. Export it to ONNX");
  }
  return {};
}

Result<Tensor> tensor_from(const std::string& name, const std::shared_ptr<OrtValue>& value) {
  const auto facts = ort::make(ort::kReleaseTensorTypeAndShapeInfo, ort::kGetTensorTypeAndShape, value.get());
  HIPCV_TRY(facts);
  const Result<Port> port = port_from(name, facts->get());
  HIPCV_TRY(port);
  void* data = nullptr;
  HIPCV_TRY(ort::checked(ort::kGetTensorMutableData(value.get(), &data)));
  return Tensor{*port, {value, static_cast<const std::byte*>(data)}};
}

std::vector<const char*> names_of(const std::vector<Port>& ports) {
  std::vector<const char*> names;
  names.reserve(ports.size());
  for (const Port& port : ports) names.push_back(port.name.c_str());
  return names;
}

}  // namespace

Result<RunControl> RunControl::make() {
  auto options = ort::make(ort::kReleaseRunOptions, ort::kCreateRunOptions);
  HIPCV_TRY(options);
  RunControl control;
  control.options_ = std::move(*options);
  return control;
}

void RunControl::cancel() const { ort::kReleaseStatus(ort::kRunOptionsSetTerminate(options_.get())); }

Result<std::shared_ptr<const Session>> Session::open(const std::string& path, const ProviderChoice& choice,
                                                     int threads) {
  HIPCV_TRY(check_model_file(path));
  const Result<const OrtEnv*> environment = ort::load();
  HIPCV_TRY(environment);
  const Result<std::vector<Provider>> providers = providers_to_try(choice.provider);
  HIPCV_TRY(providers);

  auto made = std::make_shared<Session>();
  made->threads_ = threads;
  for (const Provider provider : *providers) {
    const auto session =
        create_session(*environment, path, {provider, choice.options, choice.device}, threads);
    if (session) {
      made->session_ = *session;
      made->provider_ = provider;
      break;
    }
    if (provider == providers->back()) return session.error();
    made->passed_over_ += (made->passed_over_.empty() ? "" : "; ") + session.error().message;
  }
  const auto memory = ort::make(ort::kReleaseMemoryInfo, ort::kCreateCpuMemoryInfo, ort::kDeviceAllocator,
                                ort::kDefaultMemory);
  HIPCV_TRY(memory);
  made->host_memory_ = *memory;
  HIPCV_TRY(read_info(made->session_.get(), made->info_));
  return made;
}

Result<Outputs> Session::run(std::span<const Tensor> inputs, const RunControl& control) const {
  std::vector<std::shared_ptr<OrtValue>> owners;
  std::vector<const OrtValue*> given;
  for (const Tensor& input : inputs) {
    const auto value = ort::make(ort::kReleaseValue, ort::kCreateTensorWithDataAsOrtValue, host_memory_.get(),
                                 const_cast<std::byte*>(input.data.get()), input.bytes().size(),
                                 input.shape.data(), input.shape.size(), static_cast<int>(input.type));
    HIPCV_TRY(value);
    given.push_back(owners.emplace_back(*value).get());
  }
  std::vector<OrtValue*> made(info_.outputs.size());
  HIPCV_TRY(
      ort::checked(ort::kRun(session_.get(), control.options(), names_of(info_.inputs).data(), given.data(),
                             given.size(), names_of(info_.outputs).data(), made.size(), made.data())));
  owners.clear();
  for (OrtValue* value : made) owners.emplace_back(value, ort::kReleaseValue);
  Outputs outputs;
  for (std::size_t i = 0; i < owners.size(); ++i) {
    Result<Tensor> tensor = tensor_from(info_.outputs[i].name, owners[i]);
    HIPCV_TRY(tensor);
    for (const Tensor& input : inputs) {  // An output that is an input has that input's own memory
      if (tensor->data == input.data) tensor->data = input.data;
    }
    outputs.push_back(std::move(*tensor));
  }
  return outputs;
}

}  // namespace hipcv::inference
