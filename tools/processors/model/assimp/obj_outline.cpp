#include "processors/model/assimp/obj_outline.h"

#include "processors/model/wavefront_text.h"

#include <galley/core/text.h>
#include <galley_internal/core/text_file.h>

#include <algorithm>
#include <charconv>
#include <set>

namespace galley {
namespace {

/// What the three numbers of a corner count.
constexpr std::string_view list_names[] = {"vertex", "texture coordinate", "normal"};

using Corner = std::array<std::uint64_t, 3>; ///< zero for one that is absent

/// As C libraries print NaN and infinity. Of `1.#QNAN`, the number has been taken.
bool starts_with_no_number(std::string_view rest) {
    const std::string text = ascii_lower(rest.substr(rest.starts_with('-') ? 1 : 0));
    return std::ranges::any_of(std::array{"nan", "inf", "#qnan", "#ind0", "#inf0"},
                               [&](const char* word) { return text.starts_with(word); });
}

class Outliner {
public:
    Outliner(std::string_view text, Warnings& warnings) : text_(text), warnings_(&warnings) {}

    Result<ObjOutline> run() &&;

private:
    Result<void> read(Statement statement);
    Result<void> read_values(Statement statement, std::size_t list);
    Result<void> read_element(Statement statement);
    Result<Corner> read_corner(std::string_view word);
    void write_element(char keyword);
    void warn(std::string_view kind, std::string_view at);
    [[nodiscard]] Error fault(std::string_view at, std::string message) const;

    template <class Number>
    static void write(std::string& out, char before, Number number) {
        char digits[32] = {before};
        out.append(digits, std::to_chars(digits + 1, std::end(digits), number).ptr);
    }

    std::string_view text_;
    Warnings* warnings_;
    ObjOutline outline_;
    std::string elements_; ///< apart, since an element may come before its vertices
    Corner counts_ = {};
    std::array<std::pair<std::uint64_t, std::string_view>, 3> highest_ = {}; ///< with its corner
    std::vector<Corner> corners_;
    ObjRun state_;
    std::tuple<std::string_view, std::string_view, std::string_view, std::string_view, char, bool,
               bool>
        run_key_;
    bool has_colors_ = false;
    std::set<std::string_view> warned_;
};

Error Outliner::fault(std::string_view at, std::string message) const {
    return {ErrorCode::invalid, std::move(message), position_in(text_, at)};
}

/// Once a kind, since finding a line takes a pass over the text.
void Outliner::warn(std::string_view kind, std::string_view at) {
    if (warned_.insert(kind).second) warnings_->add(kind, at.substr(0, 40), position_in(text_, at));
}

/// A vertex may have a weight, which only curves use, or a colour with or without alpha.
Result<void> Outliner::read_values(Statement statement, std::size_t list) {
    std::array<float, 7> values = {0, 0, 0, 1, 1, 1, 1};
    std::size_t count = 0;
    for (; count < values.size(); ++count) {
        const std::optional<float> number = statement.take_number();
        if (!number) break;
        values[count] = *number;
    }
    if (list > 0 && count < (list == 1 ? 2U : 3U) && starts_with_no_number(statement.rest)) {
        warn("normals and texture coordinates that are not finite are replaced", statement.keyword);
        values = {};
        count = 3;
    } else if (const std::string_view word = statement.take_word(); !word.empty()) {
        return fault(word, count == values.size()
                               ? concat("a ", list_names[list], " has too many numbers")
                               : concat('\'', word, "' is no finite number"));
    }
    if (count < (list == 1 ? 1U : 3U)) {
        return fault(statement.keyword, concat("a ", list_names[list], " has too few numbers"));
    }
    has_colors_ = has_colors_ || (list == 0 && count >= 6);
    if (count < 6) values[3] = values[4] = 1;
    outline_.geometry += statement.keyword;
    for (const float value : std::span(values).first(list == 1                  ? 2
                                                     : list == 0 && has_colors_ ? 6
                                                                                : 3)) {
        write(outline_.geometry, ' ', value);
    }
    outline_.geometry += '\n';
    ++counts_[list];
    return {};
}

Result<Corner> Outliner::read_corner(std::string_view word) {
    Corner corner = {};
    const char* at = word.data();
    const char* const end = at + word.size();
    for (std::size_t list = 0; list < 3 && at != end; ++list) {
        if (list > 0) {
            if (*at != '/') break;
            ++at;
            if (at == end || *at == '/') continue;
        }
        std::int32_t number = 0;
        const auto parsed = std::from_chars(at, end, number);
        if (parsed.ec != std::errc()) break;
        at = parsed.ptr;
        if (number == 0 && list > 0) continue; // some exporters say "none" so
        const std::int64_t index =
            number < 0 ? static_cast<std::int64_t>(counts_[list]) + number + 1 : number;
        if (index < 1) return fault(word, concat("there is no ", list_names[list], ' ', number));
        corner[list] = static_cast<std::uint64_t>(index);
        if (corner[list] > highest_[list].first) highest_[list] = {corner[list], word};
    }
    if (at == end) return corner;
    return fault(word,
                 concat('\'', word, "' is no corner: it should be like 7, 7/3, 7//2 or 7/3/2"));
}

Result<void> Outliner::read_element(Statement statement) {
    corners_.clear();
    for (auto word = statement.take_word(); !word.empty(); word = statement.take_word()) {
        GALLEY_LET(corners_.emplace_back(), read_corner(word));
    }
    char keyword = statement.keyword[0];
    // Old exporters write a loose edge so. At the very end, the file was rather cut short.
    const auto offset = static_cast<std::size_t>(statement.keyword.data() - text_.data());
    if (keyword == 'f' && corners_.size() == 2 && text_.find('\n', offset) != text_.npos) {
        warn("faces with two corners are taken for lines", statement.keyword);
        keyword = 'l';
    }
    if (corners_.size() < (keyword == 'f' ? 3U : keyword == 'l' ? 2U : 1U)) {
        return fault(statement.keyword, concat('\'', keyword, "' has too few corners"));
    }
    write_element(keyword);
    return {};
}

/// It keeps an attribute only if each of its corners has it.
void Outliner::write_element(char keyword) {
    const auto all_have = [&](std::size_t list) {
        return keyword == 'f' &&
               std::ranges::all_of(corners_, [&](const Corner& each) { return each[list] != 0; });
    };
    const bool has_uvs = all_have(1);
    const bool has_normals = all_have(2);
    ObjRun run = state_;
    if (has_normals || keyword != 'f') run.smoothing = {};
    const auto key = std::tuple(run.object, run.group, run.material, run.smoothing, keyword,
                                has_uvs, has_normals);
    if (key != std::exchange(run_key_, key)) {
        elements_ += concat("g ", outline_.runs.size(), '\n');
        outline_.runs.push_back(run);
    }
    elements_ += keyword;
    for (const Corner& corner : corners_) {
        write(elements_, ' ', corner[0]);
        if (has_uvs) write(elements_, '/', corner[1]);
        if (has_normals && !has_uvs) elements_ += '/';
        if (has_normals) write(elements_, '/', corner[2]);
    }
    elements_ += '\n';
}

Result<void> Outliner::read(Statement statement) {
    const std::string_view keyword = statement.keyword;
    if (keyword == "v") return read_values(statement, 0);
    if (keyword == "vt") return read_values(statement, 1);
    if (keyword == "vn") return read_values(statement, 2);
    if (keyword == "f" || keyword == "l" || keyword == "p") return read_element(statement);
    if (keyword == "o") {
        state_.object = statement.rest;
        state_.group = {};
    } else if (keyword == "g") {
        state_.group = statement.rest == "default" ? "" : statement.rest;
    } else if (keyword == "usemtl") {
        state_.material = statement.rest == "(null)" ? "" : statement.rest;
    } else if (keyword == "s") {
        const std::string_view group = statement.take_word();
        state_.smoothing = group == "off" || group == "0" ? "" : group;
    } else if (keyword == "mtllib") {
        std::ranges::copy(libraries_of(statement), std::back_inserter(outline_.libraries));
    } else {
        constexpr std::string_view kind = "curves, surfaces and unknown statements are left out";
        if (!warned_.contains(kind)) GALLEY_TRY(check_no_conflict_marker(text_));
        warn(kind, keyword);
    }
    return {};
}

Result<ObjOutline> Outliner::run() && {
    std::string_view rest = text_;
    while (const std::optional<Statement> statement = take_statement(rest)) {
        GALLEY_TRY(read(*statement));
    }
    if (counts_[0] == 0) {
        return Error{ErrorCode::invalid,
                     "this is no FBX or COLLADA file, and as OBJ it has no vertex"};
    }
    for (std::size_t list = 0; list < 3; ++list) {
        const auto [index, word] = highest_[list];
        if (index <= counts_[list]) continue;
        return fault(word, concat("there is no ", list_names[list], ' ', index, ": the file has ",
                                  counts_[list]));
    }
    if (outline_.runs.empty()) { // a cloud of points, as scanners write it
        for (std::uint64_t i = 1; i <= counts_[0]; ++i) {
            corners_ = {Corner{i}};
            write_element('p');
        }
    }
    outline_.geometry += elements_;
    return std::move(outline_);
}

} // namespace

Result<ObjOutline> outline_obj(std::string_view text, Warnings& warnings) {
    return Outliner(text, warnings).run();
}

Position position_in(std::string_view text, std::string_view part) {
    return position_after(text.substr(0, static_cast<std::size_t>(part.data() - text.data())));
}

} // namespace galley
