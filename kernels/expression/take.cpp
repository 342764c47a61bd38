// `take` gathers from the arrays of an element-wise expression, and so computes only the elements that it names.
#include <yoke/take.hpp>

#include "base/access.hpp"
#include "expression/indexer.hpp"
#include "layout/views.hpp"

#include <map>

namespace yoke::kernels {
namespace {

class Taker {
public:
    Taker(const Indexer& indexer, const Shape& indexed) : indexer_{indexer}, indexed_{indexed} {}

    Expression operator()(const Expression& expression) {
        if (const auto known = done_.find(&Node::of(expression)); known != done_.end()) return known->second;
        return done_.emplace(&Node::of(expression), taken(expression)).first->second;
    }

private:
    Expression taken(const Expression& expression) {
        Node node = Node::of(expression);
        const auto places_in = [&](const detail::Layout& layout) {
            return indexer_.places_in(detail::broadcast(layout, indexed_));
        };
        if (const auto* const array = node.as<Array>())
            return Node::wrap(
                {node.dtype, indexer_.shape(), 0, Node::Gather{*array}, {places_in(detail::Access::layout(*array))}});
        if (const auto* const places = node.as<Node::Places>()) return places_in(places->layout);
        if (node.as<Node::RolledPlaces>() != nullptr) return (*this)(node.operands.front());
        if (node.shape.rank() == 0) return expression;
        // A reduction is worth doing only once.
        if (node.as<Fold>() != nullptr)
            return detail::look_up(expression, places_in({node.shape, detail::row_major_strides(node.shape)}));

        node.shape = indexer_.shape();
        for (Expression& operand : node.walked_operands()) operand = (*this)(operand);
        return Node::wrap(std::move(node));
    }

    const Indexer& indexer_;
    Shape indexed_;
    std::map<const Node*, Expression> done_;
};

Expression take_as(const char* name, const Expression& src, const Expression& indices, std::int64_t axis,
                   Indexer::Naming naming) {
    const Indexer indexer{name, src.shape(), indices, axis, naming};
    const Expression taken = detail::with_terms(Taker{indexer, src.shape()}(src), 0);
    return detail::with_terms(where(indexer.in_range(), taken, cast(0, src.dtype())),
                              Node::of(src).terms + Node::of(indices).terms + 1);
}

}  // namespace
}  // namespace yoke::kernels

namespace yoke {
inline namespace v2 {

Expression take(const Expression& src, const Expression& indices, std::int64_t axis) {
    return kernels::take_as("take", src, indices, axis, kernels::Indexer::Naming::slices);
}

Expression take_along_axis(const Expression& src, const Expression& indices, std::int64_t axis) {
    return kernels::take_as("take_along_axis", src, indices, axis, kernels::Indexer::Naming::elements);
}

}  // namespace v2
}  // namespace yoke
