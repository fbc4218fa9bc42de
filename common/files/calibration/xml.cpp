#include "common/files/calibration/xml.hpp"

#include <expat.h>
#include <yaml-cpp/yaml.h>

#include <exception>
#include <iomanip>
#include <sstream>

namespace hipcv::remap {
namespace {

constexpr std::size_t kDeepestElement = 16;

struct Element {
  std::string name;
  int line = 0;
  bool is_base64 = false;
  std::string text{};
  std::vector<Element> children{};
};

/// Builds a tree of elements from Expat's callbacks.
class TreeBuilder {
 public:
  Result<Element> parse(std::string_view text) {
    if (!parser_) throw std::bad_alloc();
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(parser_.get(), callback<&TreeBuilder::open>, callback<&TreeBuilder::close>);
    XML_SetCharacterDataHandler(parser_.get(), callback<&TreeBuilder::append>);
    XML_SetStartDoctypeDeclHandler(parser_.get(), callback<&TreeBuilder::refuse_doctype>);
    if (XML_Parse(parser_.get(), text.data(), static_cast<int>(text.size()), XML_TRUE) == XML_STATUS_OK) {
      return std::move(open_.front().children.front());
    }
    if (thrown_) std::rethrow_exception(thrown_);
    HIPCV_TRY(status_);
    return fail("the file is not valid XML at line ", line(), " (",
                XML_ErrorString(XML_GetErrorCode(parser_.get())), ")");
  }

 private:
  /// Calls `Handler` for Expat. Stops the parser at the first failure, and keeps exceptions out of C code.
  template <auto Handler, class... Arguments>
  static void callback(void* builder, Arguments... arguments) {
    auto& self = *static_cast<TreeBuilder*>(builder);
    if (!self.status_ || self.thrown_) return;
    try {
      self.status_ = (self.*Handler)(arguments...);
    } catch (...) {
      self.thrown_ = std::current_exception();
    }
    if (!self.status_ || self.thrown_) XML_StopParser(self.parser_.get(), XML_FALSE);
  }

  int line() const {
#if XML_MAJOR_VERSION * 100 + XML_MINOR_VERSION >= 209
    return static_cast<int>(XML_GetCurrentLineNumber64(parser_.get()));
#else
    return static_cast<int>(XML_GetCurrentLineNumber(parser_.get()));
#endif
  }

  Status open(const char* name, const char** attributes) {
    if (open_.size() > kDeepestElement) return fail("the file is nested too deeply to be a calibration");
    open_.push_back({name, line(), attributes[0] != nullptr && attributes[1] == std::string_view("binary")});
    return {};
  }

  Status close(const char* /*name*/) {
    open_[open_.size() - 2].children.push_back(std::move(open_.back()));
    open_.pop_back();
    return {};
  }

  Status append(const char* text, int length) {
    open_.back().text.append(text, length);
    return {};
  }

  /// Without a DOCTYPE no entity can be declared, which rules out entity expansion and external files.
  Status refuse_doctype(const char* /*name*/, const char* /*system*/, const char* /*id*/,
                        int /*has_subset*/) {
    return fail("the file has a DOCTYPE at line ", line(), ", which OpenCV never writes; remove it");
  }

  std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser_{XML_ParserCreate(nullptr),
                                                                       XML_ParserFree};
  std::vector<Element> open_{Element{}};  ///< The document comes first, and then each element not yet closed.
  Status status_;
  std::exception_ptr thrown_;
};

/// Converts an element to a YAML value. OpenCV writes a list as space-separated words, or as elements named
/// "_", and quotes a string that has spaces.
YAML::Node value_of(const Element& element) {
  YAML::Node value;
  for (const Element& child : element.children) {
    element.children.front().name == "_" ? value.push_back(value_of(child))
                                         : value.force_insert(child.name, value_of(child));
  }
  if (!element.children.empty()) return value;
  if (element.is_base64) return YAML::Node("$base64$");
  std::istringstream text(element.text);
  // A longer list would only be refused, and the chessboard's corners may be most of the file.
  for (std::string word; value.size() <= kLongestList && text >> std::quoted(word);) value.push_back(word);
  return value.size() == 1 ? value[0] : value;
}

}  // namespace

Result<Entries> xml_entries(std::string_view text) {
  const Result<Element> root = TreeBuilder().parse(text);
  HIPCV_TRY(root);
  if (root->name != "opencv_storage") {
    return fail("the file is XML, but not OpenCV's, whose outermost element is opencv_storage");
  }
  Entries entries;
  for (const Element& element : root->children) {
    entries.emplace_back(element.name, element.line, value_of(element));
  }
  return entries;
}

}  // namespace hipcv::remap
