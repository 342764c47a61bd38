// The configurations that built-ins have chosen, so that the store is read once for each device and class of shapes.
#pragma once

#include <yoke/config.hpp>
#include <yoke/device.hpp>

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

namespace yoke::kernels {

struct Choice {
    Config config;
    std::string text;  ///< Names the class of shapes and the configuration.
    std::int64_t largest_group;
    mutable std::atomic<bool> outdated = false;  ///< Its class has been tuned since.
};

class Choices {
public:
    /// Compared as it is, because writing it out as text would be a third of a small call's cost.
    struct Key {
        const DeviceInfo* device;
        std::string_view name;
        std::int64_t largest_group;
        Config shape_class;

        bool operator<(const Key& other) const;
    };

    static Choices& instance();

    /// What a Choice of this configuration has as its `text`.
    static std::string text_of(const Key& key, const Config& config);

    /// Null if there is none yet.
    [[nodiscard]] std::shared_ptr<const Choice> find(const Key& key);
    std::shared_ptr<const Choice> keep(const Key& key, const Config& config);
    void forget(const Key& key);

private:
    std::mutex mutex_;
    std::map<Key, std::shared_ptr<const Choice>> choices_;
};

}  // namespace yoke::kernels
