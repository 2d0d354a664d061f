#include "core/input/yaml.hpp"

#include <yaml.h>

#include <map>
#include <memory>

#include "core/error.hpp"

namespace hone {
namespace {

// Both count what aliases repeat, so that walking a document is always quick.
constexpr size_t kMaxYamlDepth = 64;
constexpr size_t kMaxYamlNodes = 4'000'000;

struct Subtree {
  YamlNode* node;
  std::string anchor;
  size_t nodes = 1;
  size_t depth = 0;
};

std::string text_of(const yaml_char_t* text) { return text != nullptr ? reinterpret_cast<const char*>(text) : ""; }

class TreeBuilder {
 public:
  explicit TreeBuilder(std::deque<YamlNode>& nodes) : nodes_(nodes) { open(YamlNode::Kind::sequence, nullptr); }

  void take(const yaml_event_t& event) {
    line_ = event.start_mark.line + 1;
    switch (event.type) {
      case YAML_SEQUENCE_START_EVENT: return open(YamlNode::Kind::sequence, event.data.sequence_start.anchor);
      case YAML_MAPPING_START_EVENT: return open(YamlNode::Kind::mapping, event.data.mapping_start.anchor);
      case YAML_SCALAR_EVENT:
        open(YamlNode::Kind::scalar, event.data.scalar.anchor);
        nodes_.back().text = text_of(event.data.scalar.value);
        // Text that was pasted from a web page has these, and YAML makes them part of a key.
        if (nodes_.back().text.starts_with("\u00a0") || nodes_.back().text.ends_with("\u00a0"))
          throw Error("line {}: has a no-break space; replace it with a plain one", line_);
        return close();
      case YAML_SEQUENCE_END_EVENT:
      case YAML_MAPPING_END_EVENT: return close();
      case YAML_ALIAS_EVENT: return repeat(text_of(event.data.alias.anchor));
      default: return;
    }
  }

 private:
  void open(YamlNode::Kind kind, const yaml_char_t* anchor) {
    open_.push_back({&nodes_.emplace_back(YamlNode{kind, line_}), text_of(anchor)});
    check_limits(open_.back());
  }

  void close() {
    const Subtree done = std::move(open_.back());
    open_.pop_back();
    if (!done.anchor.empty()) anchors_.insert_or_assign(done.anchor, done);
    attach(done);
  }

  void repeat(const std::string& anchor) {
    if (!anchors_.contains(anchor)) throw Error("line {}: the anchor '{}' is not defined", line_, excerpt(anchor));
    attach(anchors_.at(anchor));
  }

  void attach(const Subtree& child) {
    Subtree& parent = open_.back();
    parent.node->children.push_back(child.node);
    parent.nodes += child.nodes;
    parent.depth = std::max(parent.depth, child.depth + 1);
    check_limits(parent);
  }

  void check_limits(const Subtree& innermost) const {
    if (open_.size() + innermost.depth > kMaxYamlDepth + 2)
      throw Error("line {}: nested deeper than the limit of {}", line_, kMaxYamlDepth);
    if (std::max(innermost.nodes, nodes_.size()) > kMaxYamlNodes)
      throw Error("line {}: more values than the limit of {}", line_, kMaxYamlNodes);
  }

  std::deque<YamlNode>& nodes_;
  std::vector<Subtree> open_;
  std::map<std::string, Subtree> anchors_;
  size_t line_ = 0;
};

}  // namespace

Yaml::Yaml(std::string_view text) {
  if (text.size() > kMaxYamlBytes) throw Error("larger than the limit of 64 MiB for YAML");
  yaml_parser_t parser;
  yaml_parser_initialize(&parser);
  const std::unique_ptr<yaml_parser_t, decltype(&yaml_parser_delete)> owner(&parser, yaml_parser_delete);
  // LibYAML aborts on a null pointer, which an empty view may hold.
  const char* bytes = text.empty() ? "" : text.data();
  yaml_parser_set_input_string(&parser, reinterpret_cast<const unsigned char*>(bytes), text.size());
  TreeBuilder builder(nodes_);
  for (yaml_event_t event; parser.stream_end_produced == 0 || parser.state != YAML_PARSE_END_STATE;) {
    if (yaml_parser_parse(&parser, &event) == 0) {
      const std::string place = parser.error == YAML_READER_ERROR ? formatted("byte {}", parser.problem_offset)
                                                                  : formatted("line {}", parser.problem_mark.line + 1);
      throw Error("{}: not valid YAML: {}", place, parser.problem != nullptr ? parser.problem : "out of memory");
    }
    const std::unique_ptr<yaml_event_t, decltype(&yaml_event_delete)> held(&event, yaml_event_delete);
    builder.take(event);
  }
}

}  // namespace hone
