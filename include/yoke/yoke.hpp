// The whole of Yoke.
#pragma once

#include <yoke/array.hpp>
#include <yoke/autotune.hpp>
#include <yoke/buffer.hpp>
#include <yoke/config.hpp>
#include <yoke/context.hpp>
#include <yoke/device.hpp>
#include <yoke/device_array.hpp>
#include <yoke/dtype.hpp>
#include <yoke/error.hpp>
#include <yoke/event.hpp>
#include <yoke/halo_array.hpp>
#include <yoke/host_array.hpp>
#include <yoke/interop.hpp>
#include <yoke/launch.hpp>
#include <yoke/mapped_array.hpp>
#include <yoke/memory.hpp>
#include <yoke/npy.hpp>
#include <yoke/program.hpp>
#include <yoke/queue.hpp>
#include <yoke/search.hpp>
#include <yoke/shape.hpp>
#include <yoke/texture.hpp>
#include <yoke/transpose.hpp>
#include <yoke/tuning_store.hpp>
