#include <galley/data/data_node.h>

#include <galley/core/text.h>
#include <galley_internal/data/nearest.h>

#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <random>

namespace galley {
namespace {

TEST(DataNode, GivesAValueOnlyAsItsOwnKind) {
    EXPECT_TRUE(DataNode().is_null());
    EXPECT_EQ(DataNode(true).as_boolean(), true);
    EXPECT_EQ(DataNode("text").as_string(), "text");
    EXPECT_EQ(DataNode(-3).as_integer(), -3);
    EXPECT_EQ(DataNode(-3).as_number(), -3.0);
    EXPECT_EQ(DataNode(UINT64_MAX).as_unsigned(), UINT64_MAX);
    EXPECT_EQ(DataNode(UINT64_MAX).kind(), DataNode::Kind::integer);

    EXPECT_FALSE(DataNode(-3).as_unsigned());
    EXPECT_FALSE(DataNode(UINT64_MAX).as_integer());
    EXPECT_FALSE(DataNode(1.0).as_integer());
    EXPECT_FALSE(DataNode(1).as_boolean());
    EXPECT_TRUE(DataNode("text").items().empty());
    EXPECT_EQ(DataNode::array({"key"}).find("key"), nullptr);
}

TEST(DataNode, EqualityIgnoresPositionsAndNothingElse) {
    DataNode placed = DataNode::object();
    placed.set("a", 1U, {3, 4}).set_position({3, 8});
    placed.set("b", {}).push_back(NAN);
    EXPECT_EQ(placed, DataNode::object({{"a", 1}, {"b", DataNode::array({NAN})}}));
    EXPECT_NE(placed, DataNode::object({{"b", DataNode::array({NAN})}, {"a", 1}}));
    EXPECT_NE(DataNode(1), DataNode(1.0));
    EXPECT_NE(DataNode(0.0), DataNode(-0.0));
    EXPECT_NE(DataNode(-1), DataNode(UINT64_MAX));
    EXPECT_NE(DataNode::array(), DataNode::object());
}

TEST(DataNode, CanBecomeItsOwnChild) {
    DataNode node = DataNode::object({{"a", DataNode::object({{"b", DataNode::array({1, 2})}})}});
    node = *node.find("a");
    node = std::move(*node.find("b"));
    EXPECT_EQ(node, DataNode::array({1, 2}));
}

TEST(DataNode, AnObjectOfAnySizeAgreesWithAMapAndKeepsItsOrder) {
    std::mt19937 random(1);
    DataNode object;
    std::map<std::string, int> expected;
    std::vector<std::string> order;
    for (int i = 0; i < 20'000; ++i) {
        const std::string key = concat("key", random() % static_cast<unsigned>(i + 1));
        ASSERT_EQ(object.find(key) != nullptr, expected.contains(key));
        if (expected.insert_or_assign(key, i).second) order.push_back(key);
        object.set(key, i);
    }
    const DataNode copy = object;
    ASSERT_EQ(copy.members().size(), order.size());
    for (std::size_t i = 0; i < order.size(); ++i) {
        ASSERT_EQ(copy.members()[i].key, order[i]);
        ASSERT_EQ(copy.find(order[i])->as_integer(), expected[order[i]]);
    }
}

TEST(Nearest, FindsSlipsButMakesNoWildGuess) {
    const std::vector<std::string_view> keys = {"role", "format", "mips", "max_size", "alpha"};
    EXPECT_EQ(nearest("fromat", keys), "format");
    EXPECT_EQ(nearest("rloe", keys), "role");
    EXPECT_EQ(nearest("MIPS", keys), "mips");
    EXPECT_EQ(nearest("mipmaps", keys), "mips");
    EXPECT_EQ(nearest("maxSize", keys), "max_size");
    EXPECT_EQ(nearest("size", keys), "max_size");
    EXPECT_FALSE(nearest("wrap", keys));
    EXPECT_FALSE(nearest("", keys));
    EXPECT_FALSE(nearest(std::string(100'000, 'a'), keys));
    EXPECT_FALSE(nearest("role", {}));
}

} // namespace
} // namespace galley
