#include "processors/model_export/glb_writer.h"

#include "documents/json.h"

#include <galley/core/byte_stream.h>
#include <galley/core/text.h>
#include <galley/data/type.h>

#include <algorithm>

namespace galley {
namespace {

enum GlCode : std::uint32_t {
    gl_unsigned_short = 5123,
    gl_unsigned_int = 5125,
    gl_float = 5126,
    gl_array_buffer = 34962,
    gl_element_array_buffer = 34963,
};

} // namespace

GlbWriter::GlbWriter() {
    root_.set("asset", DataNode::object({{"version", "2.0"}, {"generator", "Galley"}}));
}

DataNode& GlbWriter::member(DataNode& object, std::string_view path) {
    DataNode* found = &object;
    for (std::string_view parent; !path.empty();) {
        const std::string_view key = path.substr(0, path.find('/'));
        path.remove_prefix(std::min(key.size() + 1, path.size()));
        if (parent == "extensions" && std::ranges::find(extensions_, key) == extensions_.end()) {
            extensions_.emplace_back(key);
        }
        DataNode* next = found->find(key);
        found = next != nullptr ? next : &found->set(std::string(key), {});
        parent = key;
    }
    return *found;
}

DataNode& GlbWriter::put(DataNode& object, std::string_view path, DataNode value) {
    return member(object, path) = std::move(value);
}

std::uint32_t GlbWriter::add(std::string_view path, DataNode item) {
    DataNode& list = member(root_, path);
    list.push_back(std::move(item));
    return static_cast<std::uint32_t>(list.items().size() - 1);
}

std::uint32_t GlbWriter::add_once(std::string_view path, DataNode item) {
    const std::span<const DataNode> items = member(root_, path).items();
    const auto found = std::ranges::find(items, item);
    if (found == items.end()) return add(path, std::move(item));
    return static_cast<std::uint32_t>(found - items.begin());
}

std::uint32_t GlbWriter::add_view(Bytes bytes, Use use) {
    DataNode view = DataNode::object(
        {{"buffer", 0}, {"byteOffset", binary_.size()}, {"byteLength", bytes.size()}});
    if (use == Use::positions || use == Use::attribute) view.set("target", +gl_array_buffer);
    if (use == Use::indices) view.set("target", +gl_element_array_buffer);
    ByteWriter(binary_).raw(bytes);
    ByteWriter(binary_).align(4);
    return add("bufferViews", std::move(view));
}

DataNode GlbWriter::accessor(Bytes bytes, std::uint32_t component_type, std::size_t numbers,
                             std::uint32_t width, Use use) {
    const std::string type = width == 1 ? "SCALAR" : width == 16 ? "MAT4" : concat("VEC", width);
    return DataNode::object({{"bufferView", add_view(bytes, use)},
                             {"componentType", component_type},
                             {"count", numbers / width},
                             {"type", type}});
}

std::uint32_t GlbWriter::add_floats(std::span<const float> numbers, std::uint32_t width, Use use) {
    DataNode made = accessor(bytes_of(numbers), gl_float, numbers.size(), width, use);
    if (use == Use::positions || use == Use::times) {
        std::vector<float> low(numbers.begin(), numbers.begin() + width);
        std::vector<float> high = low;
        for (std::size_t i = 0; i < numbers.size(); ++i) {
            low[i % width] = std::min(low[i % width], numbers[i]);
            high[i % width] = std::max(high[i % width], numbers[i]);
        }
        made.set("min", json_numbers(low));
        made.set("max", json_numbers(high));
    }
    return add("accessors", std::move(made));
}

std::uint32_t GlbWriter::add_integers(std::span<const std::uint32_t> numbers, std::uint32_t width,
                                      Use use) {
    constexpr std::uint32_t restart = 0xFFFF;
    const std::size_t count = numbers.size();
    if (use == Use::indices && std::ranges::max(numbers) >= restart) {
        return add("accessors", accessor(bytes_of(numbers), gl_unsigned_int, count, width, use));
    }
    const std::vector<std::uint16_t> narrow(numbers.begin(), numbers.end());
    const Bytes bytes = bytes_of(std::span(narrow));
    return add("accessors", accessor(bytes, gl_unsigned_short, count, width, use));
}

Result<Buffer> GlbWriter::finish() && {
    if (root_.find("scenes") != nullptr) root_.set("scene", 0);
    if (!binary_.empty()) add("buffers", DataNode::object({{"byteLength", binary_.size()}}));
    if (!extensions_.empty()) root_.set("extensionsUsed", to_node(extensions_));
    std::string json = write_json(root_);
    json.append((4 - json.size() % 4) % 4, ' ');

    constexpr std::size_t file_head = 12;
    constexpr std::size_t chunk_head = 8;
    const std::uint64_t size =
        file_head + chunk_head + json.size() + (binary_.empty() ? 0 : chunk_head + binary_.size());
    if (size > UINT32_MAX) {
        return Error{ErrorCode::limit, concat("this takes ", size_text(size),
                                              ", and a .glb file holds 4 GiB; export its meshes")};
    }
    Buffer file;
    file.reserve(size);
    ByteWriter out(file);
    out.raw(bytes_of("glTF"));
    out.value(std::uint32_t{2});
    out.value(static_cast<std::uint32_t>(size));
    const auto append_chunk = [&](std::array<char, 4> tag, Bytes content) {
        out.value(static_cast<std::uint32_t>(content.size()));
        out.value(tag);
        out.raw(content);
    };
    append_chunk({'J', 'S', 'O', 'N'}, bytes_of(json));
    if (!binary_.empty()) append_chunk({'B', 'I', 'N', 0}, binary_);
    return file;
}

DataNode json_numbers(std::span<const float> numbers) {
    DataNode array = DataNode::array();
    for (const float number : numbers) array.push_back(to_node(number));
    return array;
}

DataNode named(std::string_view name) {
    return name.empty() ? DataNode::object() : DataNode::object({{"name", name}});
}

std::string_view name_in(std::string_view address) {
    if (address.ends_with("#instance")) address = address.substr(0, address.rfind('#'));
    return address.substr(address.find_last_of("/#") + 1);
}

} // namespace galley
