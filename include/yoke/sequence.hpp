// Operations that run one after another, and share arrays.
#pragma once

#include <yoke/api.hpp>
#include <yoke/operation.hpp>

#include <concepts>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace yoke {
inline namespace v2 {

/// Runs its children in the order in which they were added. Their slots are its own, as "child:slot".
/// Building one does not wait, and a call that throws InvalidArgument has changed nothing.
class YOKE_API Sequence : public Operation {
public:
    /// The name of a slot in a connection or an alias.
    class Member {
    public:
        template <std::convertible_to<std::string_view> Text>
        Member(const Text& slot) : name_{slot} {}

    private:
        friend Sequence;

        std::string name_;
        bool optional_ = false;
    };

    /// A member that is left out if there is no such slot.
    [[nodiscard]] static Member optional(std::string_view slot);

    explicit Sequence(const CommandQueue& queue) : Operation{queue} {}

    /// Adds `Child(queue(), arguments...)`, which lives as long as the sequence. Throws what that does, or
    /// InvalidArgument if the name is taken or would not do for a slot, or if sequences would nest more than 32 deep.
    template <std::derived_from<Operation> Child, typename... Arguments>
    Child& add(std::string_view name, Arguments&&... arguments) {
        return static_cast<Child&>(
            adopt(name, std::make_shared<Child>(queue(), std::forward<Arguments>(arguments)...)));
    }

    /// The same for a child that is made already, on this queue. Also throws if it is in a sequence, or holds this one.
    Operation& adopt(std::string_view name, std::shared_ptr<Operation> child);

    /// Joins slots into one, also known as `name`, and links their dimensions. Throws InvalidArgument if their shapes
    /// or dtypes differ, one is bound, or their dimensions cannot be linked.
    void connect(std::string_view name, const std::vector<Member>& members);

    /// Makes slots of any shape and dtype start at the same byte of one block, which is a slot of bytes called `name`.
    /// They get only the padding that they need, not what is hinted, so one can read another's elements as its own.
    /// Throws InvalidArgument if one is bound.
    void alias(std::string_view name, const std::vector<Member>& members);

    /// The children and their slots, in Graphviz's DOT language.
    [[nodiscard]] std::string to_graphviz() const;

protected:
    void enqueue() override;

private:
    [[nodiscard]] std::vector<std::string_view> present(std::string_view name,
                                                        const std::vector<Member>& members) const;
};

}  // namespace v2
}  // namespace yoke
