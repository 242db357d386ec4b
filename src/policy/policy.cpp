// The layout is described in docs/policy-file.md.
#include "policy/policy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>

#include "dejamip/model.hpp"
#include "files/files.hpp"
#include "policy/dtype.hpp"
#include "policy/hash.hpp"

namespace dejamip {
namespace {

using nlohmann::json;

constexpr int format_version = 1;
constexpr std::size_t length_width = sizeof(std::uint64_t);
/// Every header opens with these bytes and then the checksum, which covers all that follows it.
constexpr std::string_view opening = R"({"__metadata__":{"checksum":")";
constexpr std::size_t checksum_at = length_width + opening.size();
constexpr std::size_t checksum_width = 16;

std::string checksum(std::string_view bytes) {
  return fmt::format("{:016x}", hash_of(bytes.substr(checksum_at + checksum_width)));
}

std::string text(const json& value) { return value.dump(-1, ' ', false, json::error_handler_t::replace); }

/// Adds the part's tensors to `header` and `data`, and returns the rest of it.
json write_part(const Part& part, std::string_view prefix, json& header, std::string& data) {
  json names = json::array();
  for (const auto& [name, tensor] : part.tensors) {
    const Dtype& type = narrowest_dtype(tensor.values);
    const std::size_t begin = data.size();
    type.append(tensor.values, data);
    header[fmt::format("{}/{}", prefix, name)] = {
        {"dtype", type.name}, {"shape", tensor.shape}, {"data_offsets", {begin, data.size()}}};
    names.push_back(name);
  }
  return {{"name", part.name}, {"version", part.version}, {"fields", part.fields}, {"tensors", names}};
}

/// Takes the tensor's size off `unclaimed`, so that a header cannot ask for more memory than the file backs.
Tensor read_tensor(const json& entry, std::string_view data, std::size_t& unclaimed) {
  Tensor tensor{.shape = entry.at("shape").get<std::vector<std::size_t>>()};
  const Dtype* type = find_dtype(entry.at("dtype").get<std::string>());
  const auto [begin, end] = entry.at("data_offsets").get<std::pair<std::size_t, std::size_t>>();
  if (type == nullptr) throw InputError("a tensor has an unknown type");
  double size = type->width;  // A double cannot wrap around.
  for (const std::size_t extent : tensor.shape) size *= extent;
  if (begin > end || end > data.size() || size != end - begin || end - begin > unclaimed)
    throw InputError("a tensor's shape does not fit its data");
  unclaimed -= end - begin;
  tensor.values.resize((end - begin) / type->width);
  type->read(data.data() + begin, tensor.values);
  return tensor;
}

Policy read_policy(std::string_view bytes) {
  if (bytes.size() < checksum_at + checksum_width || !bytes.substr(length_width).starts_with(opening))
    throw InputError("it is not a policy file; `dejamip train` makes one");
  std::uint64_t length = 0;
  std::memcpy(&length, bytes.data(), length_width);
  if (length > bytes.size() - length_width || bytes.substr(checksum_at, checksum_width) != checksum(bytes))
    throw InputError("it is cut off or altered (its checksum does not match)");

  const json header = json::parse(bytes.substr(length_width, length));
  const auto metadata = [&](const char* key) {
    return json::parse(header.at("__metadata__").at(key).get_ref<const std::string&>());
  };
  if (const int version = metadata("format_version"); version > format_version)
    throw InputError(fmt::format("it has format version {}, and this release reads up to {}; upgrade dejamip",
                                 version, format_version));

  const std::string_view data = bytes.substr(length_width + length);
  std::size_t unclaimed = data.size();
  const auto read_part = [&](const json& entry, std::string_view prefix) {
    Part part{.name = entry.at("name"), .version = entry.at("version")};
    entry.at("fields").get_to(part.fields);
    for (const auto& name : entry.at("tensors").get<std::vector<std::string>>())
      part.tensors[name] = read_tensor(header.at(fmt::format("{}/{}", prefix, name)), data, unclaimed);
    return part;
  };
  Policy policy;
  for (const json& entry : metadata("parts"))
    policy.parts.push_back(read_part(entry, fmt::format("parts/{}", policy.parts.size())));
  policy.family = read_part(metadata("family"), "family");
  metadata("measured").get_to(policy.measured);
  return policy;
}

}  // namespace

std::string Policy::encode() const {
  json header;
  json listed = json::array();
  std::string data;
  for (const Part& part : parts)
    listed.push_back(write_part(part, fmt::format("parts/{}", listed.size()), header, data));
  const json described = write_part(family, "family", header, data);
  // Keys are written in sorted order, which puts the checksum first.
  header["__metadata__"] = {{"checksum", std::string(checksum_width, '0')},
                            {"format", "dejamip-policy"},
                            {"format_version", std::to_string(format_version)},
                            {"family", text(described)},
                            {"measured", text(measured)},
                            {"parts", text(listed)}};
  std::string head = text(header);
  head.append(-head.size() % length_width, ' ');

  const std::uint64_t length = head.size();
  std::string bytes = std::string(reinterpret_cast<const char*>(&length), length_width) + head + data;
  return bytes.replace(checksum_at, checksum_width, checksum(bytes));
}

Policy Policy::decode(std::string_view bytes, std::string_view source) {
  try {
    return read_policy(bytes);
  } catch (const InputError& error) {
    throw InputError(fmt::format("cannot load {}: {}", source, error.what()));
  } catch (const json::exception& error) {
    throw InputError(fmt::format("cannot load {}: its header is malformed ({})", source, error.what()));
  }
}

Policy Policy::load(const std::filesystem::path& file) { return decode(read_file(file), file.string()); }

void Policy::save(const std::filesystem::path& file) const { write_file(file, encode()); }

}  // namespace dejamip
