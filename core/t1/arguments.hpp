// A kernel's arguments and their expected values, as a problem file describes them.
#pragma once

#include "t1/field.hpp"
#include "t1/formula.hpp"

#include <yoke/dtype.hpp>
#include <yoke/program.hpp>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace yoke::t1 {

/// A float4 is four lanes of float32. A custom type is as many lanes of uint8 as it has bytes.
struct ElementType {
    DType lane{};
    std::size_t lanes = 1;
    bool is_custom = false;

    [[nodiscard]] std::size_t bytes() const noexcept { return lane.size * lanes; }
};

/// Where an argument's values come from.
struct Fill {
    enum class Kind : std::uint8_t { constant, random, generator, binary };

    Kind kind = Kind::constant;
    std::string place{};
    Datum value{};  ///< The constant, or the bound of random values.
    std::uint64_t seed = 0;
    LocatedExpression generator{};
    std::filesystem::path file{};
};

struct KernelArgument {
    enum class Kind : std::uint8_t { scalar, vector, local, symbol };
    enum class AccessType : std::uint8_t { read_only, write_only, read_write };

    std::string name{};
    std::string place{};
    Kind kind = Kind::scalar;
    ElementType type{};
    std::int64_t size = 1;  ///< In elements.
    LocatedExpression
        local_size{};  ///< Takes the place of `size` for local memory, which may depend on the configuration.
    AccessType access = AccessType::read_only;
    bool is_output = false;
    bool is_also_symbol = false;
    Fill fill{};
};

struct Reference {
    enum class Method : std::uint8_t { side_by_side, side_by_side_relative, absolute_difference };

    std::size_t target = 0;  ///< The argument's position.
    Fill fill{};
    Method method = Method::side_by_side;
    double threshold = 1e-4;
};

/// What names mean in the kernel's section. Each has ProblemSize, if the file does.
struct Scopes {
    Scope constants;  ///< The parameters that have one value.
    Scope lists;      ///< Each parameter's list of values.
    Scope sample;     ///< Each parameter's first value, to check names against.
};

/// These throw InvalidArgument.
std::vector<KernelArgument> read_arguments(const Field& kernel, Language language, const Scopes& scopes);
std::vector<Reference> read_references(const Field& kernel, const std::vector<KernelArgument>& arguments,
                                       const Scopes& scopes);

}  // namespace yoke::t1
